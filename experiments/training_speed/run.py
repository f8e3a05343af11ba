"""How much of a training step is spent waiting for data, with the cache off, so that every sample is decoded."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import lightning
from hydra import compose, initialize_config_module
from omegaconf import OmegaConf

from emberfuse.evaluation.text_files import write_csv
from emberfuse.training.data import cache
from emberfuse.training.stage import train_stage

LLVIP = Path(os.environ.get("EMBERFUSE_DATA", "data"), "llvip")
CASES = {
    "stage 1, COCO at 256×256": (6, ["experiment=stage1_coco"]),
    "stage 2, MSRS at 128×128": (12, ["experiment=stage2_msrs"]),
    "stage 2, synthetic": (12, ["experiment=stage2_synthetic"]),
    "fine-tuning, 1280×1024 JPEGs": (
        20,
        ["experiment=finetune", f"data.ir='{LLVIP}/infrared/test'", f"data.vis='{LLVIP}/visible/test'"],
    ),
    "the shipped lite, augmented mix": (60, ["experiment=shipped_lite"]),
}
WARM_UP_STEPS = 2


class Stopwatch(lightning.Callback):
    """Times each step, and the wait before it. The wait is the loader's time plus Lightning's logging."""

    waits: list[float]
    steps: list[float]

    def on_train_start(self, *_: object) -> None:
        Stopwatch.waits, Stopwatch.steps = [], []
        self.mark = time.perf_counter()

    def on_train_batch_start(self, *_: object) -> None:
        self._lap(self.waits)

    def on_train_batch_end(self, *_: object) -> None:
        self._lap(self.steps)

    def _lap(self, laps: list[float]) -> None:
        start, self.mark = self.mark, time.perf_counter()
        laps.append(self.mark - start)


def measure(steps: int, overrides: list[str]) -> dict[str, float]:
    """Train for `steps` steps. The first ones pay for one-off work in the network, so only their waits count."""
    fixed = [f"trainer.max_steps={steps}", "+trainer.limit_val_batches=0", "evaluate.label=null"]
    with initialize_config_module("emberfuse.conf", version_base="1.3"):
        config = OmegaConf.to_container(compose("train", [*overrides, *fixed]), resolve=True)
    config["callbacks"]["stopwatch"] = {"_target_": f"{__name__}.Stopwatch"}
    with TemporaryDirectory() as folder, patch.object(cache, "BUDGET_BYTES", 0):
        train_stage(config, Path(folder))
    wait = sum(Stopwatch.waits) / steps
    work = sum(Stopwatch.steps[WARM_UP_STEPS:]) / (steps - WARM_UP_STEPS)
    return {"wait ms": 1000 * wait, "step ms": 1000 * (wait + work), "wait %": 100 * wait / (wait + work)}


def main() -> None:
    rows = [{"case": case, "steps": steps, **measure(steps, overrides)} for case, (steps, overrides) in CASES.items()]
    results = Path(__file__).with_name("results.csv")
    write_csv(results, rows)
    print(results.read_text(encoding="utf-8-sig"))


if __name__ == "__main__":
    main()
