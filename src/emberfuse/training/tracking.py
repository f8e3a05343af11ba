"""Weights & Biases, for the jobs that ask for it with `logger=wandb`."""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lightning.pytorch.loggers import WandbLogger
from lightning.pytorch.utilities import rank_zero_only

log = logging.getLogger(__name__)

LONGEST_GROUP = 128


@contextmanager
def tracked(
    logger: Mapping[str, Any] | None, output: Path, config: dict[str, Any], prefix: str = ""
) -> Iterator[list[WandbLogger]]:
    """Yield the loggers that the `logger` group asks for: none, or one W&B run that records `config`.

    The run ends with the block, so that the jobs of a sweep never merge. A block inside another logs to the outer
    one's run, with `prefix` before each name.
    """
    if not logger or "wandb" not in logger or rank_zero_only.rank > 0:  # type: ignore[attr-defined]
        yield []
        return
    # W&B reports its own errors to a third party unless told not to.
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    import wandb

    if wandb.run is not None:
        yield [WandbLogger(experiment=wandb.run, prefix=prefix)]
        return
    settings = dict(logger["wandb"])
    settings["mode"] = settings["mode"] or os.environ.get("WANDB_MODE") or _usable_mode()
    settings["group"] = settings["group"] and str(settings["group"])[-LONGEST_GROUP:]
    output.mkdir(parents=True, exist_ok=True)
    with wandb.init(dir=output, config=config, **settings) as run:
        run.define_metric("*", step_metric="trainer/global_step")
        yield [WandbLogger(experiment=run, prefix=prefix)]


def log_weights(logger: WandbLogger, weights: Path) -> None:
    """Keep a weights file with the run."""
    logger.experiment.log_artifact(weights, name=f"weights-{logger.experiment.id}", type="model")


def _usable_mode() -> str:
    import wandb

    try:
        if wandb.login(prompt=False, verify=True):
            return "online"
        log.info("W&B logs offline, since you are not logged in. Upload the run later with: wandb sync")
    except wandb.Error as error:
        log.warning("W&B logs offline (%s). Upload the run later with: wandb sync", error)
    return "offline"
