"""Smooth stand-ins for the scores. Like the scores, they judge the fused picture cut to [0, 1]."""

import math

import torch
from torch import Tensor

from emberfuse.training.losses.filters import gaussian_blur, local_moments, sobel

LEVEL = 1 / 255
PICTURE = (1, 2, 3)
TRACE = 0.15
"""A source that is added with a gain below this can hardly be seen."""
MOST_GAIN = 1.25
"""How far a source's contrast may be raised before it counts as exaggerated."""


def edges(fused: Tensor, ir: Tensor, vis: Tensor) -> Tensor:
    """1 − Qabf, with edge strengths softened at one grey level so that flat areas have gradients."""
    fused_strength, fused_angle = _strength_and_angle(fused.clamp(0, 1))
    strength, angle = _strength_and_angle(torch.cat((ir, vis), dim=1))
    ratio = torch.minimum(strength, fused_strength) / torch.maximum(strength, fused_strength)
    agreement = 1 - (angle - fused_angle).abs() / (math.pi / 2)
    kept = torch.sigmoid(15 * (ratio - 0.5)) * torch.sigmoid(22 * (agreement - 0.8))
    return 1 - ((kept * strength).sum(PICTURE) / strength.sum(PICTURE)).mean()


def _strength_and_angle(image: Tensor) -> tuple[Tensor, Tensor]:
    across, down = sobel(image)
    # Like rounding to 8 bits, this makes a nearly level edge exactly level, on one side of arctan's jump.
    level = across.abs() < 0.5 * LEVEL
    angle = torch.where(level, math.pi / 2, torch.atan(down / torch.where(level, 1.0, across)))
    angle = torch.where(across**2 + down**2 > (2 * LEVEL) ** 2, angle, angle.detach())
    return torch.sqrt(across**2 + down**2 + LEVEL**2), angle


def correlation(fused: Tensor, ir: Tensor, vis: Tensor) -> Tensor:
    """(2 − SCD)², squared so that pictures which lack a source count most.

    SCD itself is content with a copy of one source and a trace of the other. A floor under the variance is not.
    """
    added = fused.clamp(0, 1) - torch.cat((vis, ir), dim=1)
    sources = torch.cat((ir, vis), dim=1)
    added, sources = (x - x.mean((2, 3), keepdim=True) for x in (added, sources))
    source_variance = sources.square().mean((2, 3)) + LEVEL**2
    added_variance = added.square().mean((2, 3)) + TRACE**2 * source_variance
    correlations = (added * sources).mean((2, 3)) / torch.sqrt(added_variance * source_variance)
    return (2 - correlations.sum(1)).square().mean()


def fidelity(fused: Tensor, ir: Tensor, vis: Tensor) -> Tensor:
    """1 − VIF at its three finest scales, with no reward for amplifying a source past `MOST_GAIN`."""
    fused, references = fused.clamp(0, 1), torch.cat((ir, vis), dim=1)
    noise = 2 * LEVEL**2
    passed = offered = fused.new_zeros(())
    for scale, radius in enumerate((min(8, min(fused.shape[2:]) // 2 - 1), 4, 2)):
        sigma = (2 * radius + 1) / 5
        if scale and min(fused.shape[2:]) < 6 * radius + 1:
            break  # A small crop has no room for the coarser windows.
        if scale:
            fused, references = (
                gaussian_blur(x, sigma, radius, valid=True)[..., ::2, ::2] for x in (fused, references)
            )
        _, _, variance_f, variance_r, covariance = local_moments(fused.expand_as(references), references, sigma, radius)
        variance_r = variance_r.clamp(min=0.01 * noise)
        gain = (covariance / variance_r).clamp(min=0)
        distortion = (variance_f - gain * covariance).clamp(min=0)
        passed = passed + torch.log1p(gain.clamp(max=MOST_GAIN) ** 2 * variance_r / (distortion + noise)).sum((2, 3))
        offered = offered + torch.log1p(variance_r / noise).sum((2, 3))
    return 1 - (passed / offered).sum(1).mean()


def exactness(fused: Tensor, ir: Tensor, vis: Tensor) -> Tensor:
    """Roughly the information, in nats, that straying from the brighter source costs: a stand-in for MI.

    The logarithm asks for an exact copy where one is nearly made, and hardly resists a large, useful change. Scenes
    with a cold background count most, since there the infrared has nothing to add to most pixels.
    """
    coldness = torch.sigmoid((0.25 - ir.mean(PICTURE)) / 0.04)
    straying = torch.log1p((fused - torch.maximum(ir, vis)).abs() / LEVEL)
    return (straying.mean(PICTURE) * (0.03 + 0.97 * coldness)).mean()
