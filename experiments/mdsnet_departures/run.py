"""What each of MDSNet's departures from the paper is worth, in short runs at ×4 that undo one at a time."""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path

from emberfuse.evaluation.text_files import write_csv

HERE = Path(__file__).parent
STEPS = 400
MAPS = "model.settings.relative=false"
PAPER_MIX = "max_noise=75 anisotropic=0.5 clean=0 blur_skew=1 noise_skew=1"
VARIANTS = {
    "as shipped": "",
    "degradation maps and biases": MAPS,
    "the paper's layers, 48 wide": f"{MAPS} model.settings.residual=false model.settings.batch_norm=true",
    "Adam": "optimizer=adam",
    "squared error": "loss=l2",
    "the paper's degradations": " ".join(f"data.degradations.{setting}" for setting in PAPER_MIX.split()),
}


def gain(overrides: str) -> float:
    """The last validation's PSNR over bicubic, in dB. Arguments of this script go to every run."""
    with tempfile.TemporaryDirectory() as folder:
        settings = ["experiment=mdsnet", f"trainer.max_steps={STEPS}", f"run_dir={folder}", *overrides.split()]
        subprocess.run([sys.executable, "-m", "src.train", *settings, *sys.argv[1:]], check=True)
        rows = csv.DictReader(Path(folder, "metrics.csv").read_text().splitlines())
        return round(float([row["val/gain"] for row in rows if row["val/gain"]][-1]), 2)


if __name__ == "__main__":
    records = [{"variant": name, "steps": STEPS, "gain": gain(overrides)} for name, overrides in VARIANTS.items()]
    write_csv(HERE / "results.csv", records)
    print((HERE / "results.csv").read_text())
