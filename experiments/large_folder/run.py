"""Folders of 1,000 and 10,000 small pairs: time, memory, the use of the cores, and a rerun after `kill -9`."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from emberfuse.evaluation.text_files import write_csv
from experiments.processes import EMBERFUSE, measure, named_methods

RESULTS = Path(__file__).with_name("results.csv")
SIZE = (160, 120)
ONLY_HASH = """
import hashlib, threading
for _ in range(2):
    threading.Thread(target=hashlib.pbkdf2_hmac, args=("sha256", b"", b"", 10**7)).start()
"""


def make_pairs(folder: Path, count: int) -> list[object]:
    """Links to one pair, and the arguments that fuse them."""
    measure(EMBERFUSE, "demo", "-o", folder, "--method", "max")
    for band in ("ir", "vis"):
        Image.open(folder / f"{band}.png").resize(SIZE).save(folder / f"{band}.png")
        (folder / band).mkdir()
        for index in range(count):
            (folder / band / f"{index}.png").hardlink_to(folder / f"{band}.png")
    return [EMBERFUSE, "fuse", "--ir", folder / "ir", "--vis", folder / "vis"]


def kill_once_it_exists(picture: Path, command: list[object]) -> None:
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE) as process:
        while not picture.exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
        process.communicate()  # The pipe closes once its workers have ended too.


def record(job: str, command: list[object]) -> dict:
    cost = measure(*command)
    figures = {"seconds": round(cost.seconds, 1), "busy_cores": round(cost.busy_cores, 2), "peak_MiB": cost.peak_mib}
    return {"job": job, **figures, "outcome": cost.messages.strip().rpartition("\n")[2]}


def main() -> None:
    records = [record("two threads that only hash, for the cores on offer", [sys.executable, "-c", ONLY_HASH])]
    with tempfile.TemporaryDirectory() as name:
        fuse = {count: make_pairs(Path(name, str(count)), count) for count in (1000, 10000)}
        for method in named_methods("lite"):
            for count, arguments in fuse.items():
                command = [*arguments, "--method", method, "-o", Path(name, f"{method}_{count}")]
                records.append(record(f"{method}, {count} pairs", command))
            records.append(record(f"{method}, 10000 pairs again", command))
            output = Path(name, f"{method}_killed")
            command = [*fuse[10000], "--method", method, "-o", output]
            kill_once_it_exists(output / "5000.png", command)
            done = len(list(output.glob("[0-9]*.png")))
            records.append(record(f"{method}, 10000 pairs, rerun after kill -9 with {done} done", command))
        write_csv(RESULTS, records)
        print(RESULTS.read_text(), flush=True)


if __name__ == "__main__":
    main()
