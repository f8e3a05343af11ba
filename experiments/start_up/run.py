"""Time from the start of a process to its exit, beside the time that importing PyTorch takes."""

import statistics
import sys
import tempfile
from pathlib import Path

from emberfuse.evaluation.text_files import write_csv
from experiments.processes import EMBERFUSE, measure, named_methods

RESULTS = Path(__file__).with_name("results.csv")
ROUNDS = 5


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        measure(EMBERFUSE, "demo", "-o", folder, "--method", "max")
        fuse = [EMBERFUSE, "fuse", "--ir", folder / "ir.png", "--vis", folder / "vis.png", "-o", folder / "out.png"]
        commands = {"import torch": [sys.executable, "-c", "import torch"], "emberfuse --help": [EMBERFUSE, "--help"]}
        for method in named_methods("lite", "mamba", "mrsvd", "max"):
            commands[f"one 640×480 colour pair, {method}"] = [*fuse, "--overwrite", "--method", method]
        rounds = [{job: measure(*command).seconds for job, command in commands.items()} for _ in range(ROUNDS)]
    seconds = {job: statistics.median(times[job] for times in rounds) for job in commands}
    torch = seconds["import torch"]
    write_csv(
        RESULTS,
        [
            {"job": job, "seconds": round(time, 3), "share_of_torch": round(time / torch, 2)}
            for job, time in seconds.items()
        ],
    )
    print(RESULTS.read_text())


if __name__ == "__main__":
    main()
