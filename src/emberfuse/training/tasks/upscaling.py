"""MDSNet learns to give back the large picture from its blurred, shrunk and noisy copy."""

from typing import Any

import torch.nn.functional as F
from torch import Tensor
from torch.optim import Optimizer
from torch.optim.lr_scheduler import ReduceLROnPlateau

from emberfuse.training.tasks.base import Batch, Task


class UpscalingTask(Task):
    """Trains on the batches of `UpscalingModule`. `val/gain` is the PSNR over bicubic upscaling, in dB."""

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        return {"loss": self.loss(self._upscale(batch), batch["large"])}

    def validation_step(self, batch: Batch, batch_index: int) -> Batch:
        large = batch["large"]
        upscaled = self._upscale(batch).clamp(0, 1)
        bicubic = F.interpolate(batch["small"], large.shape[2:], mode="bicubic").clamp(0, 1)
        psnr, bicubic_psnr = (-10 * F.mse_loss(picture, large).log10() for picture in (upscaled, bicubic))
        scores = {"val/loss": self.loss(upscaled, large), "val/PSNR": psnr, "val/gain": psnr - bicubic_psnr}
        self.log_dict(scores, batch_size=1, sync_dist=True)
        return {"bicubic": bicubic, "upscaled": upscaled, "true": large}

    def configure_optimizers(self) -> Any:
        setup = super().configure_optimizers()
        if isinstance(setup["lr_scheduler"]["scheduler"], ReduceLROnPlateau):
            setup["lr_scheduler"] |= {"monitor": "val/loss", "frequency": self.trainer.val_check_interval}
        return setup

    def _upscale(self, batch: Batch) -> Tensor:
        return self.network(batch["small"], batch["kernel"], batch["noise"])


def on_plateau(optimizer: Optimizer, total_steps: int, patience: int) -> ReduceLROnPlateau:
    """The paper's schedule: a tenth of the rate, once `patience` validations in a row have brought no gain."""
    return ReduceLROnPlateau(optimizer, factor=0.1, patience=patience)
