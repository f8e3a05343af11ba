"""Picture panels: a score can rise while the picture gets worse."""

from pathlib import Path
from typing import Any

import lightning
import numpy as np
import torch
from lightning.pytorch.loggers import WandbLogger
from PIL import Image

from emberfuse.io.safe_write import atomic_write


class Panels(lightning.Callback):
    """Lays the pictures that `validation_step` returns side by side, for the first `count` validation samples.

    The newest panels lie in the run's `panels` folder. W&B keeps those of every validation.
    """

    def __init__(self, count: int = 4) -> None:
        self.count = count

    def on_validation_batch_end(
        self, trainer: lightning.Trainer, task: Any, outputs: Any, batch: Any, batch_idx: int, dataloader_idx: int = 0
    ) -> None:
        if batch_idx >= self.count or not outputs or trainer.sanity_checking or not trainer.is_global_zero:
            return
        panel = _side_by_side(list(outputs.values()))
        with atomic_write(Path(trainer.default_root_dir) / "panels" / f"{batch_idx}.png") as temporary:
            panel.save(temporary, "PNG", compress_level=1)
        for logger in trainer.loggers:
            if isinstance(logger, WandbLogger):
                logger.log_image(f"panels/{batch_idx}", [panel], trainer.global_step, caption=[" | ".join(outputs)])


def _side_by_side(pictures: list[torch.Tensor]) -> Image.Image:
    planes = [(picture[0, 0].float().clamp(0, 1) * 255).round().byte().cpu().numpy() for picture in pictures]
    height = max(len(plane) for plane in planes)
    return Image.fromarray(np.hstack([np.pad(plane, ((0, height - len(plane)), (0, 0))) for plane in planes]))
