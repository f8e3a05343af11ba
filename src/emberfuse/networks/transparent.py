"""Initial weights with which the Mamba network already copies one picture, and takes the maximum of two.

A random start spends most of a short run learning to copy, and never gets within a grey level, which is what MI and
Qabf reward. Here the first few channels of each layer carry the picture through, and the others start as usual, with
only a faint say in the result. The layers themselves are the paper's.
"""

from typing import Any

import torch
from torch import nn

from emberfuse.networks.dmaf import DMAF, SLOPE
from emberfuse.networks.mpmamba import MPMamba

FAINT = 0.02
"""Scales the random weights that feed a carrying channel."""
GAIN = 2.0
"""The picture's scale inside the network, so that it is large beside the noise of training."""


@torch.no_grad()
def make_transparent(encoder: Any, fusion: nn.Module, decoder: Any) -> None:
    """Between the modules, the picture is (channel 0 − channel 1 + channel 2) / GAIN."""
    (stem_in, _), (stem_out, _), deep = encoder
    _carry(stem_in, [{0: GAIN}])
    _carry(stem_out, [{0: 1.0}, {}, {}])
    if isinstance(deep, MPMamba):
        deep.local_out.weight[0] *= FAINT
        _carry(deep.merge, [{0: 1.0}, {0: -1.0}, {}])  # hardswish(x) − hardswish(−x) = x
    if isinstance(fusion, DMAF):
        _take_maximum(fusion)
    _, (head_in, _), (head_out, _) = decoder
    _carry(head_in, [{0: 1.0, 1: -1.0, 2: 1.0}])
    _carry(head_out, [{0: 1 / GAIN}])


def _take_maximum(fusion: DMAF) -> None:
    """max(ir, vis) = vis + relu(ir − vis), and relu(z) = (leaky(z) − SLOPE z) / (1 − SLOPE)."""
    for layer in (fusion.attention.channel[-1], fusion.attention.spatial):
        layer.get_parameter("weight").mul_(FAINT)
    gates = 0.25  # Both of CBAM's sigmoids now give one half.
    differential = fusion.merge.out_channels

    def mix(ir: float, vis: float) -> dict[int, float]:
        common_share, differential_share = (vis + ir) / gates, (vis - ir) / gates
        return {
            0: common_share,
            1: -common_share,
            differential: differential_share,
            differential + 1: -differential_share,
        }

    scale = 1 / (1 - SLOPE)
    _carry(fusion.merge, [mix(ir=0, vis=scale), mix(ir=SLOPE * scale, vis=0), mix(ir=scale, vis=-scale)])


def _carry(conv: nn.Conv2d, rows: list[dict[int, float]]) -> None:
    """Make each of the first output channels a weighted sum of input channels at the same pixel."""
    centre = conv.kernel_size[0] // 2
    for output, sources in enumerate(rows):
        conv.weight[output] *= FAINT
        conv.get_parameter("bias")[output] = 0
        for source, weight in sources.items():
            conv.weight[output, source, centre, centre] = weight
