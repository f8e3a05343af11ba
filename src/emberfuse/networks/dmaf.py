"""Dual-path Mamba attention fusion (the Mamba paper, section 3.4). Activations follow Table 3: LeakyReLU."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from emberfuse.networks.cbam import CBAM
from emberfuse.networks.vim import Size, VimBlock

SLOPE = 0.2


class InstanceNorm(nn.GroupNorm):
    """Instance norm as a group per channel, which spares channels-last maps a copy. In a graph it is one node."""

    def __init__(self, channels: int) -> None:
        super().__init__(channels, channels)

    def forward(self, features: Tensor) -> Tensor:
        if torch.onnx.is_in_onnx_export():
            return functional.instance_norm(features, weight=self.weight, bias=self.bias, eps=self.eps)
        return super().forward(features)


class ResidualBlock(nn.Module):
    """Two 3×3 convolutions, each with instance norm and LeakyReLU, around a skip connection."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        half = channels // 2
        last_norm = InstanceNorm(channels)
        nn.init.constant_(last_norm.weight, 0.01)  # Starting near the identity keeps short runs stable.
        self.layers = nn.Sequential(
            nn.Conv2d(channels, half, 3, padding=1, bias=False),
            InstanceNorm(half),
            nn.LeakyReLU(SLOPE),
            nn.Conv2d(half, channels, 3, padding=1, bias=False),
            last_norm,
            nn.LeakyReLU(SLOPE),
        )

    def forward(self, features: Tensor) -> Tensor:
        return features + self.layers(features)


class DMAF(nn.Module):
    """Fuse (B, C, H, W) features through their common part, (vis + ir) / 2, and differential part, (vis − ir) / 2."""

    def __init__(self, channels: int, size: Size) -> None:
        super().__init__()
        self.common = nn.Sequential(ResidualBlock(channels), VimBlock(channels, size))
        self.differential = nn.Sequential(ResidualBlock(channels), VimBlock(channels, size))
        self.attention = CBAM(2 * channels)
        self.merge = nn.Conv2d(2 * channels, channels, 1)

    def forward(self, ir: Tensor, vis: Tensor) -> Tensor:
        common = (vis + ir) / 2
        both = torch.cat((self.common(common), self.differential(vis - common)), dim=1)
        weighed, pixel_weights = self.attention(both)
        # A weight per pixel commutes with a 1×1 convolution, after which there are half as many channels to scale.
        merged = (
            functional.conv2d(weighed, self.merge.weight) * pixel_weights
            + self.merge.get_parameter("bias")[:, None, None]
        )
        return functional.leaky_relu(merged, SLOPE)
