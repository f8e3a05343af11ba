"""The Vision Mamba block: patch embedding, a bidirectional selective scan (Algorithm 1), and de-embedding.

Departures from the Mamba paper: a skip connection runs around the whole block, since a 64-number token cannot carry
a patch's detail; positions are a small learned grid, interpolated to any size; the decay is exp(ΔA), as in Mamba.
"""

import math
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from emberfuse.networks.choices import require_choice
from emberfuse.scan import causal_conv, selective_scan

Size = Literal["compact", "paper"]
PATCH = 16
TOKEN_WIDTH = 64
POSITION_GRID = 3
DIRECTIONS = 2


class BidirectionalMamba(nn.Module):
    """Algorithm 1 on (B, L, width) tokens. The two directions are two groups of one scan."""

    def __init__(self, width: int, inner: int = 32, state: int = 16, rank: int = 4, conv_width: int = 4) -> None:
        super().__init__()
        channels = DIRECTIONS * inner
        self.inner, self.splits = inner, [rank, state, state]
        self.norm = nn.LayerNorm(width)
        self.project_in = nn.Linear(width, 2 * inner, bias=False)
        self.conv_weight = _uniform(channels, conv_width)
        self.conv_bias = nn.Parameter(torch.zeros(channels))
        self.select_weight = _uniform(DIRECTIONS, sum(self.splits), inner)
        self.step_weight = _uniform(DIRECTIONS, inner, rank)
        # Mamba's start: steps spread from 0.001 to 0.1, and decay rates 1 to `state`.
        steps = torch.empty(DIRECTIONS, inner, 1).uniform_(math.log(1e-3), math.log(1e-1)).exp()
        self.step_bias = nn.Parameter(steps.expm1().log())
        self.log_rates = nn.Parameter(torch.arange(1.0, state + 1).log().repeat(channels, 1))
        self.skip = nn.Parameter(torch.ones(channels))
        self.project_out = nn.Linear(inner, width, bias=False)

    def forward(self, tokens: Tensor) -> Tensor:
        x, gate = self.project_in(self.norm(tokens)).transpose(1, 2).split(self.inner, dim=1)
        x = causal_conv(torch.cat((x, x.flip(-1)), dim=1), self.conv_weight, self.conv_bias)
        by_direction = torch.stack(x.split(self.inner, dim=1), dim=1)
        step, B, C = (self.select_weight @ by_direction).split(self.splits, dim=2)
        delta = functional.softplus(self.step_weight @ step + self.step_bias).flatten(1, 2)
        forward, backward = selective_scan(x, delta, -self.log_rates.exp(), B, C, self.skip).split(self.inner, dim=1)
        return tokens + self.project_out(((forward + backward.flip(-1)) * functional.silu(gate)).transpose(1, 2))

    def over_grid(self, grid: Tensor) -> Tensor:
        """Scan the cells of a (B, width, h, w) grid in reading order."""
        return self(grid.flatten(2).transpose(1, 2)).transpose(1, 2).reshape(grid.shape)


def _uniform(*shape: int) -> nn.Parameter:
    bound = shape[-1] ** -0.5
    return nn.Parameter(torch.empty(shape).uniform_(-bound, bound))


class VimBlock(nn.Module):
    """Add global context to (B, C, H, W) features whose sides are multiples of 16.

    `compact` embeds each patch's mean and spreads the result smoothly. `paper` projects whole patches, as equations
    5 and 7 do. The de-embedding starts at zero, so a new block changes nothing.
    """

    def __init__(self, channels: int, size: Size) -> None:
        super().__init__()
        require_choice("size", size, Size)
        self.embed: nn.Module
        self.de_embed: nn.Conv2d | nn.ConvTranspose2d
        if size == "compact":
            self.embed = nn.Sequential(nn.AvgPool2d(PATCH), nn.Conv2d(channels, TOKEN_WIDTH, 1))
            self.de_embed = nn.Conv2d(TOKEN_WIDTH, channels, 1)
        else:
            self.embed = nn.Conv2d(channels, TOKEN_WIDTH, PATCH, stride=PATCH)
            self.de_embed = nn.ConvTranspose2d(TOKEN_WIDTH, channels, PATCH, stride=PATCH)
        self.cell = PATCH if size == "compact" else 1
        self.positions = nn.Parameter(torch.zeros(1, TOKEN_WIDTH, POSITION_GRID, POSITION_GRID))
        self.mamba = BidirectionalMamba(TOKEN_WIDTH)
        for parameter in self.de_embed.parameters():
            nn.init.zeros_(parameter)

    def context(self, features: Tensor) -> Tensor:
        """What the block adds, before `spread`. A 1×1 convolution is far cheaper here, and commutes with `spread`."""
        grid = self.embed(features)
        grid = grid + functional.interpolate(self.positions, grid.shape[2:], mode="bilinear")
        return self.de_embed(self.mamba.over_grid(grid))

    def spread(self, context: Tensor) -> Tensor:
        """Bring a `context` to the size of the features."""
        return context if self.cell == 1 else functional.interpolate(context, scale_factor=self.cell, mode="bilinear")

    def forward(self, features: Tensor) -> Tensor:
        return features + self.spread(self.context(features))
