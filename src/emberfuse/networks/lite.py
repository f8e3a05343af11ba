"""`lite`, our own network for real time: it thinks at a quarter of the size, and acts on the full-size sources.

It predicts two smooth local blends, gain × infrared + gain × visible + offset, and the brighter wins at each pixel.
The blends are smooth, but the line where they cross follows the sources, so a warm person is lifted along their own
outline, with no halo. Untrained, the blends are the two sources, and the result is the pixel maximum.

Full-size planes are handled as 16 channels at a quarter of the size, one for each pixel of a 4×4 cell. There,
enlarging a map is one small convolution, which runtimes do ten times faster than resizing.
"""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from emberfuse.networks.vim import BidirectionalMamba

CELL = 4
TOKEN_GRID = 6
NOISE_VARIANCE = (0.7 / 255) ** 2


def _conv(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, 3, stride, padding=dilation, dilation=dilation)
    nn.init.kaiming_normal_(conv.weight, a=0.5)
    return nn.Sequential(conv, nn.LeakyReLU(0.1))


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2, mode="bilinear")


class GlobalContext(nn.Module):
    """Pool (B, C, h, w) features to a fixed grid of tokens, mix the tokens, and add the result back.

    The grid is the same at any picture size, so the scan sees sequences as long as those that it was trained on.
    """

    def __init__(self, channels: int, mixer: Literal["scan", "mean"]) -> None:
        super().__init__()
        self.scan = BidirectionalMamba(channels, inner=16, state=8, rank=2) if mixer == "scan" else None
        self.summary = nn.Sequential(
            nn.Conv2d(channels, channels, 1), nn.LeakyReLU(0.1), nn.Conv2d(channels, channels, 1)
        )

    def forward(self, features: Tensor) -> Tensor:
        if self.scan is None:
            return features + self.summary(features.mean((2, 3), keepdim=True))
        rows, columns = (self._tents(features, axis) for axis in (2, 3))
        tokens = (rows / rows.sum(1, keepdim=True)) @ features @ (columns / columns.sum(1, keepdim=True)).T
        tokens = self.scan.over_grid(tokens + self.summary(tokens.mean((2, 3), keepdim=True)))
        return features + rows.T @ tokens @ columns

    @staticmethod
    def _tents(features: Tensor, axis: int) -> Tensor:
        length = features.shape[axis]
        positions = (torch.arange(length, device=features.device) + 0.5) * (TOKEN_GRID - 1) / length
        return (1 - (positions - torch.arange(TOKEN_GRID, device=features.device)[:, None]).abs()).clamp(min=1e-4)


class LiteFusion(nn.Module):
    """Fuse (B, 1, H, W) planes in [0, 1] whose sides are multiples of 16."""

    to_cells: Tensor
    enlarge: Tensor
    cell_mean: Tensor

    def __init__(self, context: Literal["scan", "mean"] = "scan", narrow: int = 16, wide: int = 32) -> None:
        super().__init__()
        self.layout = nn.Conv2d(2, narrow, CELL, CELL, bias=False)
        self.stem = nn.Conv2d(4, narrow, 3, padding=1)
        self.down_8 = _conv(narrow, wide, stride=2)
        self.down_16 = nn.Sequential(_conv(wide, wide, stride=2), _conv(wide, wide, dilation=2))
        self.context = GlobalContext(wide, context)
        self.up_16 = _conv(wide, wide)
        self.up_8 = _conv(wide, narrow)
        self.up_4 = _conv(narrow, narrow)
        self.head = nn.Conv2d(narrow, 10, 1)
        nn.init.zeros_(self.head.weight)
        self.head.bias = nn.Parameter(torch.tensor([1.0, 0, 0, 1] + [0] * 6))

        ramps = torch.tensor([[3, 5, 0], [1, 7, 0], [0, 7, 1], [0, 5, 3]]) / 8  # Bilinear weights of three cells.
        enlarge = torch.einsum("ay,bx->abyx", ramps, ramps).reshape(CELL**2, 1, 3, 3)
        self.register_buffer("enlarge", enlarge, persistent=False)
        self.register_buffer("to_cells", torch.eye(CELL**2).view(-1, 1, CELL, CELL), persistent=False)
        self.register_buffer(
            "cell_mean", torch.eye(2)[..., None, None].repeat(1, 1, CELL, CELL) / CELL**2, persistent=False
        )

    def blends(self, pair: Tensor) -> Tensor:
        """From the (B, 2, H, W) pair, six maps at a quarter of the size: two gains for each blend, then the offsets."""
        means = functional.conv2d(pair, self.cell_mean, stride=CELL)
        variances = functional.conv2d(pair * pair, self.cell_mean, stride=CELL) - means * means
        ir_mean, vis_mean = means.split(1, dim=1)
        # On a log scale, the stronger texture is as easy to tell in the dark as in the light.
        texture = 0.3 * torch.log(variances + NOISE_VARIANCE) + 2.5
        inputs = torch.cat((2 * (vis_mean + ir_mean) - 1, 3 * (vis_mean - ir_mean), texture), dim=1)

        at_4 = functional.leaky_relu(self.stem(inputs) + self.layout(pair), 0.1)
        at_8 = self.down_8(at_4)
        at_16 = self.up_16(self.context(self.down_16(at_8)))
        at_8 = self.up_8(at_8 + _doubled(at_16))
        gains, detail_gains, offsets = self.head(self.up_4(at_4 + _doubled(at_8))).split([4, 4, 2], dim=1)

        # Detail gains leave each cell's mean alone, so texture and brightness are chosen apart.
        shifts = detail_gains * torch.cat((means, means), dim=1)
        return torch.cat((gains + detail_gains, 0.25 * offsets - shifts[:, 0::2] - shifts[:, 1::2]), dim=1)

    def forward(self, ir: Tensor, vis: Tensor) -> Tensor:
        maps = functional.pad(self.blends(torch.cat((ir, vis), dim=1)), (1, 1, 1, 1), mode="replicate")
        ir_1, vis_1, ir_2, vis_2, offset_1, offset_2 = (
            functional.conv2d(one, self.enlarge) for one in maps.split(1, dim=1)
        )
        ir, vis = (functional.conv2d(plane, self.to_cells, stride=CELL) for plane in (ir, vis))
        fused = torch.maximum(ir_1 * ir + vis_1 * vis + offset_1, ir_2 * ir + vis_2 * vis + offset_2)
        return functional.pixel_shuffle(fused, CELL)
