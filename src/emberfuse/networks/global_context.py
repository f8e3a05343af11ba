"""What `lite` knows of the whole picture: the mean of its features, or a selective scan over pooled tokens too."""

from typing import Literal

import torch
from torch import Tensor, nn

from emberfuse.networks.choices import require_choice
from emberfuse.networks.vim import BidirectionalMamba

Mixer = Literal["scan", "mean"]
TOKEN_GRID = 6


class GlobalContext(nn.Module):
    """Pool (B, C, h, w) features to a fixed grid of tokens, mix the tokens, and add the result back.

    The grid is the same at any picture size, so the scan sees sequences as long as those that it was trained on.
    """

    def __init__(self, channels: int, mixer: Mixer) -> None:
        super().__init__()
        require_choice("context", mixer, Mixer)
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
