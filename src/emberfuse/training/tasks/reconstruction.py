"""Stage 1: the encoder and decoder learn to give back the picture that they were given."""

from typing import Any

from torch import Tensor

from emberfuse.training.tasks.base import Batch
from emberfuse.training.tasks.planes import PlaneTask, trimmed


class ReconstructionTask(PlaneTask):
    """Trains `network.reconstruct` on batches `{"image": (B, 1, H, W)}`."""

    network: Any

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        return self.judge(self.network.reconstruct(batch["image"]), batch["image"])

    def validation_step(self, batch: Batch, batch_index: int) -> Batch:
        image = trimmed(batch["image"])
        output = self.network.reconstruct(image).float().clamp(0, 1)
        self.log_validation(self.judge(output, image) | {"PSNR": -10 * (output - image).square().mean().log10()})
        return {"image": image, "reconstruction": output}
