"""Dual-path Mamba attention fusion (the Mamba paper, section 3.4). Activations follow Table 3: LeakyReLU."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from emberfuse.networks.cbam import CBAM
from emberfuse.networks.vim import Size, VimBlock

SLOPE = 0.2


def _instance_norm(channels: int) -> nn.GroupNorm:
    """The same function as `InstanceNorm2d`, which would copy channels-last maps to another layout and back."""
    return nn.GroupNorm(channels, channels)


class ResidualBlock(nn.Module):
    """Two 3×3 convolutions, each with instance norm and LeakyReLU, around a skip connection."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        half = channels // 2
        last_norm = _instance_norm(channels)
        nn.init.constant_(last_norm.weight, 0.01)  # Starting near the identity keeps short runs stable.
        self.layers = nn.Sequential(
            nn.Conv2d(channels, half, 3, padding=1, bias=False),
            _instance_norm(half),
            nn.LeakyReLU(SLOPE),
            nn.Conv2d(half, channels, 3, padding=1, bias=False),
            last_norm,
            nn.LeakyReLU(SLOPE),
        )

    def forward(self, features: Tensor) -> Tensor:
        return features + self.layers(features)


class DMAF(nn.Module):
    """Fuse two (B, C, H, W) feature maps through their common and differential parts."""

    def __init__(self, channels: int, size: Size) -> None:
        super().__init__()
        self.common = nn.Sequential(ResidualBlock(channels), VimBlock(channels, size))
        self.differential = nn.Sequential(ResidualBlock(channels), VimBlock(channels, size))
        self.attention = CBAM(2 * channels)
        self.merge = nn.Conv2d(2 * channels, channels, 1)

    def forward(self, ir: Tensor, vis: Tensor) -> Tensor:
        both = torch.cat((self.common((vis + ir) / 2), self.differential((vis - ir) / 2)), dim=1)
        weighed, pixel_weights = self.attention(both)
        # A weight per pixel commutes with a 1×1 convolution, after which there are half as many channels to scale.
        merged = functional.conv2d(weighed, self.merge.weight) * pixel_weights + self.merge.bias[:, None, None]
        return functional.leaky_relu(merged, SLOPE)
