"""The job behind `python -m src.train`: an optional first stage, the main stage, then scores on test sets."""

import logging
from pathlib import Path
from typing import Any

from lightning.pytorch.utilities import rank_zero_only
from omegaconf import DictConfig, OmegaConf

from emberfuse.evaluation.datasets import has_test_pairs
from emberfuse.evaluation.download import download_if_absent
from emberfuse.evaluation.tables import merge_tables
from emberfuse.training.callbacks.saving import WEIGHTS
from emberfuse.training.checkpoints import last_checkpoint
from emberfuse.training.evaluate import evaluate_weights
from emberfuse.training.stage import train_stage
from emberfuse.training.sweep import sweep_folder
from emberfuse.training.tracking import tracked

log = logging.getLogger(__name__)

PRETRAIN = "pretrain"


def train(cfg: DictConfig, run_dir: Path) -> Path:
    """Run, or resume, the job that `cfg` describes. Returns the weights file."""
    config: Any = OmegaConf.to_container(cfg, resolve=True, throw_on_missing=True)
    # Lightning's notes are a list of absent hardware, and advertisements.
    logging.getLogger("lightning.pytorch.utilities.rank_zero").setLevel(logging.WARNING)
    log.info("This run's folder is %s", run_dir)
    with tracked(config["logger"], run_dir, config):
        if config["pretrain"]:
            config["init_weights"] = str(run_dir / PRETRAIN / WEIGHTS)
            if not last_checkpoint(run_dir).exists():
                train_stage(_first_stage(config), run_dir / PRETRAIN, PRETRAIN)
        weights = train_stage(config, run_dir)
        _evaluate(config, weights, run_dir / "evaluation")
    rank_zero_only(print)(weights)
    return weights


def _first_stage(config: dict[str, Any]) -> dict[str, Any]:
    """Each part of `pretrain` replaces the run's own, but for `trainer`, which is merged."""
    fresh = {"init_weights": None, "init_modules": None, "pretrain": None}
    trainer = config["trainer"] | config["pretrain"].get("trainer", {})
    return config | fresh | config["pretrain"] | {"trainer": trainer}


@rank_zero_only
def _evaluate(config: dict[str, Any], weights: Path, output: Path) -> None:
    options, data = config["evaluate"], config["data"]
    datasets = []
    for name in options["datasets"]:
        root = (data.get("name") == name and data.get("root")) or Path(options["root"], name)
        if data.get("download"):
            download_if_absent(name, root)
        if has_test_pairs(name, root):
            datasets.append({"name": name, "root": str(root)})
        else:
            log.warning("Found no test pairs of %s, so the weights are not scored on it", name)
    if datasets:
        evaluate_weights(
            weights, datasets, output, options["label"], config["seed"], options["limit"], config["logger"]
        )
        if sweep := sweep_folder():
            merge_tables(sweep)
