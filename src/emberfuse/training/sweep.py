"""What a job knows of the sweep that it belongs to."""

from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode


def sweep_folder() -> Path | None:
    """The folder that holds all the jobs, or `None` for a job on its own."""
    if HydraConfig.initialized() and HydraConfig.get().mode == RunMode.MULTIRUN:
        return Path(HydraConfig.get().sweep.dir)
    return None
