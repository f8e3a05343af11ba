"""What the reconstruction and fusion tasks share."""

from typing import Any

import torch
from torch import Tensor

from emberfuse.classical.degradation import crop_to_multiple
from emberfuse.networks.vim import PATCH
from emberfuse.training.tasks.base import Task


class PlaneTask(Task):
    """Trains a network that maps full-size planes to one."""

    def __init__(self, **task: Any) -> None:
        super().__init__(**task)
        torch.nn.utils.convert_conv2d_weight_memory_format(self.network, torch.channels_last)

    def judge(self, output: Tensor, *sources: Tensor) -> dict[str, Tensor]:
        """The loss terms, in float32: variances of a few grey levels vanish in half precision."""
        with torch.autocast(output.device.type, enabled=False):
            return self.loss(output.float(), *(source.float() for source in sources))

    def log_validation(self, values: dict[str, Tensor]) -> None:
        """Log one whole picture's figures, to be averaged over the validation set."""
        self.log_dict({f"val/{name}": value for name, value in values.items()}, batch_size=1, sync_dist=True)


def trimmed(picture: Tensor) -> Tensor:
    """`picture` at a size that suits every built-in network."""
    return crop_to_multiple(picture, PATCH)
