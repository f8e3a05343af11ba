"""The convolutional block attention module (Woo et al. 2018), as the Mamba paper's Table 4 sizes it."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from emberfuse.networks.vim import PATCH


class CBAM(nn.Module):
    """Weigh the channels of (B, C, H, W) features, then their pixels. Sides are multiples of 16.

    Means and maxima are taken in steps, or by convolving: ONNX Runtime does either six times faster than one reduction.
    """

    def __init__(self, channels: int, reduction: int = 16) -> None:
        super().__init__()
        self.channels = channels
        self.channel = nn.Sequential(
            nn.Conv2d(channels, channels // reduction, 1, bias=False),
            nn.ReLU(),
            nn.Conv2d(channels // reduction, channels, 1, bias=False),
        )
        self.spatial = nn.Conv2d(2, 1, 7, padding=3, padding_mode="replicate", bias=False)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """The features with their channels weighed, and the (B, 1, H, W) weights of their pixels.

        The module's output is the product of the two. The caller multiplies, and can first narrow the features.
        """
        peaks = functional.max_pool2d(features, PATCH).amax((2, 3), keepdim=True)
        means = functional.avg_pool2d(features, PATCH).mean((2, 3), keepdim=True)
        features = features * torch.sigmoid(self.channel(peaks) + self.channel(means))
        peak = features.view(features.shape[0], -1, 8, *features.shape[2:]).max(2).values.max(1, keepdim=True).values
        mean = functional.conv2d(features, features.new_full((1, self.channels, 1, 1), 1 / self.channels))
        return features, torch.sigmoid(self.spatial(torch.cat((peak, mean), dim=1)))
