"""MPMamba (the Mamba paper, section 3.3 and Table 2): three Vim paths of growing reach beside a local branch."""

from typing import cast

from torch import Tensor, nn
from torch.nn import functional

from emberfuse.networks.vim import Size, VimBlock

PATHS = 3


def _separable(channels: int, depth: int) -> nn.Sequential:
    """`depth` depthwise 3×3 convolutions, which reach as far as one of 2 depth + 1, then a pointwise one."""
    depthwise = [nn.Conv2d(channels, channels, 3, padding=1, groups=channels, bias=False) for _ in range(depth)]
    for layer in depthwise:
        # The default start would shrink the signal at each layer of the stack.
        nn.init.kaiming_uniform_(layer.weight, nonlinearity="linear")
    return nn.Sequential(*depthwise, nn.Conv2d(channels, channels, 1), nn.Hardswish())


class MPMamba(nn.Module):
    """Map (B, C, H, W) features to the same shape: Hardswish(merge(concatenate(local, path 1, path 2, path 3)))."""

    def __init__(self, channels: int, size: Size) -> None:
        super().__init__()
        half = channels // 2
        self.channels = channels
        self.local = nn.Sequential(
            nn.Conv2d(channels, half, 1),
            nn.Hardswish(),
            nn.Conv2d(half, half, 3, padding=1, groups=half),
        )
        self.local_out = nn.Conv2d(half, channels, 1, bias=False)
        self.scales = nn.ModuleList(_separable(channels, depth + 1) for depth in range(PATHS))
        self.vims = nn.ModuleList(VimBlock(channels, size) for _ in range(PATHS))
        self.merge = nn.Conv2d((PATHS + 1) * channels, channels, 1)

    def forward(self, features: Tensor) -> Tensor:
        # The merge is taken as a sum over its branches. That spares the 128-channel map, lets the local branch's
        # last layer fold into it, and leaves one context to spread instead of three.
        local_weight, *path_weights = self.merge.weight.split(self.channels, dim=1)
        folded = (local_weight.flatten(1) @ self.local_out.weight.flatten(1))[..., None, None]
        merged = functional.conv2d(features, local_weight, self.merge.bias)
        merged = functional.conv2d(self.local(features), folded) + merged
        contexts = []
        vims = cast(list[VimBlock], self.vims)
        for scale, vim, weight in zip(self.scales, vims, path_weights, strict=True):
            path = scale(features)
            merged = functional.conv2d(path, weight) + merged
            contexts.append(functional.conv2d(vim.context(path), weight))
        return functional.hardswish(merged + vim.spread(sum(contexts[1:], contexts[0])))
