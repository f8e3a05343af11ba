"""MDSNet: super-resolution that is told the picture's blur and noise (section 2 of the MRSVD paper, after SRMD).

The defaults of the constructor give the paper's form. The shipped weights use two departures:

- `residual`: the layers learn a correction to bicubic upscaling, and start near the identity.
- `relative`: the layers see differences between neighbours and have no biases, and the kernel's code scales their
  features instead of joining them as maps. Then upscale(a·x + b, a·noise) = a·upscale(x, noise) + b for any a > 0,
  so faint detail in a 16-bit picture is treated as strong detail is, and a flat area stays flat.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from emberfuse.networks.blur_kernels import CODE_LENGTH, NO_BLUR, gaussian_kernel, kernel_basis

NEIGHBOURS = ((0, 1), (1, 0), (1, 2), (2, 1))


class MDSNet(nn.Module):
    """`depth` 3×3 convolutions of `width` channels at the low resolution, then a pixel shuffle."""

    output_name = "upscaled"
    basis: Tensor
    bicubic: Tensor
    differences: Tensor

    def __init__(
        self,
        scale: int,
        width: int = 128,
        depth: int = 12,
        batch_norm: bool = True,
        residual: bool = False,
        relative: bool = False,
    ) -> None:
        super().__init__()
        if relative and (batch_norm or not residual):
            raise ValueError("The relative form needs residual=true and batch_norm=false")
        self.scale = scale
        self.residual = residual
        self.register_buffer("basis", torch.tensor(kernel_basis()))
        self.register_buffer("bicubic", _bicubic_filters(scale), persistent=False)
        self.register_buffer("differences", _difference_filters(), persistent=False)

        def layer(channels: int) -> nn.Sequential:
            norm = nn.BatchNorm2d(width) if batch_norm else nn.Identity()
            return nn.Sequential(nn.Conv2d(channels, width, 3, padding=1, bias=not relative), norm, nn.ReLU(True))

        self.gains = _kernel_gains(2 * width) if relative else None
        self.head = layer(len(NEIGHBOURS) + 1 if relative else 1 + CODE_LENGTH + 1)
        self.body = nn.Sequential(*(layer(width) for _ in range(depth - 2)))
        self.tail = nn.Conv2d(width, scale**2, 3, padding=1, bias=not relative)
        if residual:
            self._start_as_bicubic()

    @staticmethod
    def example_inputs() -> dict[str, Tensor]:
        """Arguments of `forward` to trace a graph with."""
        kernel = torch.tensor(gaussian_kernel(NO_BLUR))
        return {"picture": torch.zeros(1, 1, 16, 16), "kernel": kernel.view(1, -1), "noise": torch.zeros(1, 1)}

    def forward(self, picture: Tensor, kernel: Tensor, noise: Tensor) -> Tensor:
        """Map (B, 1, H, W) in [0, 1] to (B, 1, sH, sW), given flat blur kernels (B, 225) and the noise's σ (B, 1)."""
        # Mixed precision keeps eight bits, which is enough for a correction but not for the picture itself.
        with torch.autocast(picture.device.type, enabled=False):
            code = kernel @ self.basis
            if self.gains is None:
                inputs = _with_maps(picture, torch.cat([code, noise], 1))
            else:
                inputs = _with_maps(_filter(picture, self.differences), noise)
            base = _filter(picture, self.bicubic) if self.residual else 0
        features = self.head(inputs.contiguous(memory_format=torch.channels_last))
        if self.gains is None:
            features = self.body(features)
        else:
            before, after = (1 + self.gains(code))[:, :, None, None].chunk(2, dim=1)
            features = self.body(features * before) * after
        return F.pixel_shuffle(self.tail(features).float().contiguous() + base, self.scale)

    @torch.no_grad()
    def _start_as_bicubic(self) -> None:
        for parameter in self.tail.parameters():
            parameter.zero_()
        for convolution in self.body.modules():
            if isinstance(convolution, nn.Conv2d):
                identity = nn.init.dirac_(torch.empty_like(convolution.weight))
                convolution.weight.mul_(0.5).add_(identity, alpha=0.8)


def _with_maps(planes: Tensor, values: Tensor) -> Tensor:
    """The paper's dimensionality stretching: each of (B, K) values joins (B, C, H, W) as a constant map."""
    return torch.cat([planes, values[:, :, None, None].expand(-1, -1, *planes.shape[2:])], 1)


def _filter(picture: Tensor, filters: Tensor) -> Tensor:
    return F.conv2d(F.pad(picture, [int(filters.shape[-1]) // 2] * 4, "replicate"), filters)


def _kernel_gains(count: int) -> nn.Sequential:
    last = nn.Linear(32, count, bias=False)
    nn.init.zeros_(last.weight)
    return nn.Sequential(nn.Linear(CODE_LENGTH, 32), nn.ReLU(), last)


def _difference_filters() -> Tensor:
    filters = torch.zeros(len(NEIGHBOURS), 1, 3, 3)
    filters[:, 0, 1, 1] = -1
    for index, (row, column) in enumerate(NEIGHBOURS):
        filters[index, 0, row, column] = 1
    return filters


def _bicubic_filters(scale: int) -> Tensor:
    """Bicubic upscaling as a 5×5 filter for each place in the pixel shuffle: faster in a graph than its Resize."""
    impulses = torch.eye(25).view(25, 1, 5, 5)
    responses = F.pixel_unshuffle(F.interpolate(impulses, scale_factor=scale, mode="bicubic"), scale)
    return responses[:, :, 2, 2].T.reshape(scale**2, 1, 5, 5).contiguous()
