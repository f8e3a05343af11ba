"""Loss terms for what the scores do not see: lost people and lettering, halos, and blown highlights."""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn import functional

from emberfuse.training.losses.filters import gaussian_blur, sobel
from emberfuse.training.losses.stand_ins import LEVEL, MOST_GAIN, PICTURE


def warmth(fused: Tensor, ir: Tensor, vis: Tensor) -> Tensor:
    """The share of warm objects' contrast against their surround that is lost. It needs no labels.

    A pixel counts as warm when it stands out both from its surround and from the picture as a whole.
    """
    planes = torch.cat((fused.clamp(0, 1), ir), dim=1)
    centre = gaussian_blur(planes, 1.0, 2)
    standing = (centre[:, 1:] - ir.mean(PICTURE, keepdim=True)) / (ir.std(PICTURE, keepdim=True) + 4 * LEVEL)
    lost = offered = fused.new_zeros(())
    for sigma in (6, 18):
        fused_contrast, ir_contrast = (centre - gaussian_blur(planes, sigma, 3 * sigma)).split(1, dim=1)
        warm = (torch.sigmoid(4 * (standing - 1.5)) * (ir_contrast / (8 * LEVEL) - 0.5).clamp(0, 1)).detach()
        lost = lost + (warm * (ir_contrast - fused_contrast).relu()).mean(PICTURE)
        offered = offered + (warm * ir_contrast).mean(PICTURE)
    return (lost / (offered + 0.1 * LEVEL)).mean()


def own_detail(fused: Tensor, ir: Tensor, vis: Tensor) -> Tensor:
    """The share lost of the edges that only one source has, such as a sign's lettering.

    Both sources count alike here. Qabf alone is best served by a copy of the source with the stronger edges.
    """
    planes = torch.cat((fused.clamp(0, 1), ir, vis), dim=1)
    total = fused.new_zeros(())
    for scaled in (planes, functional.avg_pool2d(planes, 3)):
        (fused_across, across), (fused_down, down) = (slope.split([1, 2], dim=1) for slope in sobel(scaled))
        strength = torch.sqrt(across**2 + down**2 + LEVEL**2)
        own = (strength - strength.flip(1) - 8 * LEVEL).relu()
        kept = ((fused_across * across + fused_down * down) / strength**2).clamp(max=1)
        total = total + ((own * (1 - kept)).mean((2, 3)) / (own.mean((2, 3)) + 0.3 * LEVEL)).mean()
    return total / 2


def invention(fused: Tensor, ir: Tensor, vis: Tensor) -> Tensor:
    """Slopes that neither source has, or has the other way, beside the picture's mean slope: reversed edges, noise."""
    shares = [
        invented.mean(PICTURE) / (given.mean(PICTURE) + LEVEL) for invented, given in _invented_slopes(fused, ir, vis)
    ]
    return torch.stack(shares).mean()


def halo(fused: Tensor, ir: Tensor, vis: Tensor) -> Tensor:
    """Invented slopes beside the sources' slope at the same place. Where both are flat, the eye sees the faintest."""
    shares = [(invented / (given + LEVEL)).square() for invented, given in _invented_slopes(fused, ir, vis)]
    return torch.stack([share.log1p().mean() for share in shares]).mean()


def _invented_slopes(fused: Tensor, ir: Tensor, vis: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
    """Along both axes at three scales: the fused slope that the sources do not explain, and their own mean slope."""
    planes = torch.cat((fused, ir, vis), dim=1)
    for scale in range(3):
        planes = functional.avg_pool2d(planes, 3, ceil_mode=True) if scale else planes
        for axis in (2, 3):
            slope, sources = planes.diff(dim=axis).split([1, 2], dim=1)
            rise, fall = (MOST_GAIN * (sign * sources).relu().sum(1, keepdim=True) for sign in (1, -1))
            yield (slope - rise).relu() + (-slope - fall).relu(), sources.abs().mean(1, keepdim=True)


def shadows(fused: Tensor, ir: Tensor, vis: Tensor) -> Tensor:
    """The share of their brightness that dark areas lose. It buys contrast cheaply, and blotches a night sky."""
    fused, brighter = (functional.avg_pool2d(plane, 4) for plane in (fused, torch.maximum(ir, vis)))
    darkness = (1 - brighter / 0.3).relu()
    return (darkness * (brighter - fused).relu() / (brighter + 8 * LEVEL)).mean()


def overflow(fused: Tensor, *sources: Tensor) -> Tensor:
    """How far the fused picture goes past black or white."""
    return (fused - fused.detach().clamp(0, 1)).abs().mean()
