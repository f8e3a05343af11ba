"""The one place where a network's input is padded, and its output cropped."""

from torch import Tensor, nn
from torch.nn import functional


class AnySize(nn.Module):
    """Let a network whose (B, 1, H, W) inputs need sides of some `multiple` take any size. Results lie in [0, 1]."""

    def __init__(self, network: nn.Module, multiple: int) -> None:
        super().__init__()
        self.network, self.multiple = network, multiple

    def forward(self, *inputs: Tensor) -> Tensor:
        if self.multiple == 1:
            return self.network(*inputs).clamp(0, 1)
        height, width = inputs[0].shape[2:]
        below, right = ((self.multiple - side % self.multiple) % self.multiple for side in (height, width))
        padded = (functional.pad(plane, (0, right, 0, below), mode="replicate") for plane in inputs)
        return self.network(*padded)[..., :height, :width].clamp(0, 1)
