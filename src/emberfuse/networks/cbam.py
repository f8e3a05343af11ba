"""The convolutional block attention module (Woo et al. 2018), as the Mamba paper's Table 4 sizes it."""

import torch
from torch import Tensor, nn


class CBAM(nn.Module):
    """Weigh the channels of (B, C, H, W) features, then their pixels."""

    def __init__(self, channels: int, reduction: int = 16) -> None:
        super().__init__()
        self.channel = nn.Sequential(
            nn.Conv2d(channels, channels // reduction, 1, bias=False),
            nn.ReLU(),
            nn.Conv2d(channels // reduction, channels, 1, bias=False),
        )
        self.spatial = nn.Conv2d(2, 1, 7, padding=3, padding_mode="replicate", bias=False)

    def forward(self, features: Tensor) -> Tensor:
        pooled = self.channel(features.amax((2, 3), keepdim=True)) + self.channel(features.mean((2, 3), keepdim=True))
        features = features * pooled.sigmoid()
        summary = torch.cat((features.amax(1, keepdim=True), features.mean(1, keepdim=True)), dim=1)
        return features * self.spatial(summary).sigmoid()
