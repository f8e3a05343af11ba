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


@contextmanager
def tracked(logger: Mapping[str, Any] | None, output: Path, config: dict[str, Any]) -> Iterator[list[WandbLogger]]:
    """Yield the loggers that the `logger` group asks for: none, or one W&B run that records `config`.

    The run ends with the block, so that the jobs of a sweep never merge.
    """
    if not logger or "wandb" not in logger:
        yield []
        return
    # W&B reports its own errors to a third party, even from an offline run, unless told not to.
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    import wandb

    settings = dict(logger["wandb"])
    if rank_zero_only.rank == 0:  # type: ignore[attr-defined]
        output.mkdir(parents=True, exist_ok=True)
        settings["mode"] = settings.get("mode") or os.environ.get("WANDB_MODE") or _usable_mode()
    run = WandbLogger(save_dir=output, config=config, resume=None, **settings)
    exit_code = 1
    try:
        yield [run]
        exit_code = 0
    finally:
        wandb.finish(exit_code)


@rank_zero_only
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
