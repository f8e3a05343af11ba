"""One stage of training: from a resolved config to a folder with weights, a checkpoint and metrics."""

import logging
import math
import signal
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import lightning
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from hydra.utils import instantiate
from lightning.pytorch.loggers import Logger
from lightning.pytorch.plugins.environments import SLURMEnvironment
from lightning.pytorch.utilities.exceptions import SIGTERMException

from emberfuse.training.callbacks.saving import WEIGHTS, SaveProgress
from emberfuse.training.checkpoints import CheckpointFile, last_checkpoint
from emberfuse.training.csv_log import CsvLog
from emberfuse.training.data.module import SampleModule
from emberfuse.training.record import CONFIG, record_run, require_same_recipe
from emberfuse.training.start import build_network
from emberfuse.training.tracking import log_weights, tracked
from emberfuse.weights import Header

log = logging.getLogger(__name__)

# Advice from Lightning that does not apply to these loaders and tasks.
NEEDLESS_WARNINGS = (
    ".*resuming from a checkpoint that ended",
    ".*does not have many workers",
    ".*is smaller than the logging interval",
    r".*module\(s\) in eval mode",
    ".*LeafSpec",
)


def train_stage(config: dict[str, Any], run_dir: Path) -> Path:
    """Train as `config` says, or carry on from the checkpoint in `run_dir`. Returns the weights file."""
    checkpoint = last_checkpoint(run_dir)
    if (run_dir / CONFIG).exists() and (checkpoint.exists() or (run_dir / WEIGHTS).exists()):
        require_same_recipe(config, run_dir)
    lightning.seed_everything(config["seed"], verbose=False)
    network, header = build_network(config["model"], config["init_weights"], config["init_modules"])
    parts = {part: instantiate(config[part], _convert_="all") for part in ("loss", "optimizer", "scheduler")}
    task = _build(config["task"], network=network, **parts)
    data: SampleModule = _build(config["data"], seed=config["seed"])
    data.load()
    learns = any(parameter.requires_grad for parameter in task.parameters())
    steps = _count_steps(config["trainer"], data) if learns else 0
    if steps > 0:
        header = replace(header, trained_on=tuple(dict.fromkeys(header.trained_on + data.trained_on)))
    record_run(config, run_dir)

    with tracked(config["logger"], run_dir, config) as loggers, warnings.catch_warnings():
        for message in NEEDLESS_WARNINGS:
            warnings.filterwarnings("ignore", message)
        trainer = _build_trainer(config, run_dir, steps, header, list(loggers))
        try:
            if steps > 0:
                trainer.fit(task, datamodule=data, ckpt_path=checkpoint if checkpoint.exists() else None)
            else:
                trainer.validate(task, datamodule=data, verbose=False)
        except SIGTERMException:
            # Lightning would exit with 0, and a scheduler would take the job for done.
            log.warning("Stopped. To carry on, repeat the command with this run's folder as run_dir")
            raise SystemExit(128 + signal.SIGTERM) from None
        for logger in loggers:
            log_weights(logger, run_dir / WEIGHTS)
    return run_dir / WEIGHTS


def _build(config: dict[str, Any], **arguments: Any) -> Any:
    # The last call is made here, since Hydra would wrap a constructor's refusal in an error of its own.
    return instantiate(config, _partial_=True, _convert_="all")(**arguments)


def _count_steps(options: dict[str, Any], data: SampleModule) -> int:
    if options["max_steps"] is not None:
        return options["max_steps"]
    return math.ceil(options["max_epochs"] * data.epoch_size / (data.batch_size * options["accumulate_grad_batches"]))


def _build_trainer(
    config: dict[str, Any], run_dir: Path, steps: int, header: Header, loggers: list[Logger]
) -> lightning.Trainer:
    options = instantiate(config["trainer"], _convert_="all") | {"max_steps": steps, "max_epochs": -1}
    if options["devices"] != 1 or options["num_nodes"] > 1:
        options.setdefault("strategy", _parallel_strategy())
    callbacks = [_build(callback) for callback in config["callbacks"].values() if callback is not None]
    return lightning.Trainer(
        **options,
        default_root_dir=run_dir,
        logger=[CsvLog(run_dir / "metrics.csv"), *loggers],
        callbacks=[*callbacks, SaveProgress(run_dir, header, config["checkpoint_every"])],
        plugins=[CheckpointFile()],
        check_val_every_n_epoch=None,
        enable_checkpointing=False,
        use_distributed_sampler=False,
    )


def _parallel_strategy() -> str:
    """Plain DDP runs the command again for each device, which in a local sweep would repeat every job."""
    in_sweep = HydraConfig.initialized() and HydraConfig.get().mode == RunMode.MULTIRUN
    launch = "ddp_spawn" if in_sweep and not SLURMEnvironment.detect() else "ddp"
    return f"{launch}_find_unused_parameters_true"
