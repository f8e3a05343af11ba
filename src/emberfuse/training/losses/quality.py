"""Our own loss terms: smooth stand-ins for the scores, and guards for what the scores do not see."""

import math

import torch
from torch import Tensor

from emberfuse.training.losses.filters import gaussian_blur, local_moments, sobel

LEVEL = 1 / 255
PICTURE = (1, 2, 3)


def edges(fused: Tensor, ir: Tensor, vis: Tensor) -> Tensor:
    """1 − Qabf, with edge strengths softened at one grey level so that flat areas have gradients."""
    fused_strength, fused_angle = _strength_and_angle(fused)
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
    """2 − SCD. A floor under each variance keeps a trace of a source from counting as all of it."""
    added = fused - torch.cat((vis, ir), dim=1)
    sources = torch.cat((ir, vis), dim=1)
    added, sources = (x - x.mean((2, 3), keepdim=True) for x in (added, sources))
    variances = [x.square().mean((2, 3)) + LEVEL**2 for x in (added, sources)]
    return 2 - ((added * sources).mean((2, 3)) / torch.sqrt(variances[0] * variances[1])).sum(1).mean()


def fidelity(fused: Tensor, ir: Tensor, vis: Tensor) -> Tensor:
    """1 − VIF at its three finest scales, with no reward for amplifying a source."""
    references = torch.cat((ir, vis), dim=1)
    noise = 2 * LEVEL**2
    passed = offered = fused.new_zeros(())
    for scale, radius in enumerate((8, 4, 2)):
        sigma = (2 * radius + 1) / 5
        if scale:
            fused, references = (
                gaussian_blur(x, sigma, radius, valid=True)[..., ::2, ::2] for x in (fused, references)
            )
        _, _, variance_f, variance_r, covariance = local_moments(fused.expand_as(references), references, sigma, radius)
        variance_r = variance_r.clamp(min=0.01 * noise)
        gain = (covariance / variance_r).clamp(min=0)
        distortion = (variance_f - gain * covariance).clamp(min=0)
        passed = passed + torch.log1p(gain.clamp(max=1) ** 2 * variance_r / (distortion + noise)).sum((2, 3))
        offered = offered + torch.log1p(variance_r / noise).sum((2, 3))
    return 1 - (passed / offered).sum(1).mean()


def exactness(fused: Tensor, ir: Tensor, vis: Tensor) -> Tensor:
    """Roughly the information, in nats, that straying from the brighter source costs: a stand-in for MI.

    The logarithm asks for an exact copy where one is nearly made, and hardly resists a large, useful change. Scenes
    with a cold background count most, since there the infrared has nothing to add to most pixels.
    """
    coldness = torch.sigmoid((0.25 - ir.mean(PICTURE)) / 0.04)
    straying = torch.log1p((fused - torch.maximum(ir, vis)).abs() / LEVEL)
    return (straying.mean(PICTURE) * (0.1 + 0.9 * coldness)).mean()


def warmth(fused: Tensor, ir: Tensor, vis: Tensor) -> Tensor:
    """The share of warm objects' contrast against their surround that is lost. It needs no labels.

    A pixel counts as warm when it stands out both from its surround and from the picture as a whole.
    """
    planes = torch.cat((fused, ir), dim=1)
    centre = gaussian_blur(planes, 1.0, 2)
    standing = (centre[:, 1:] - ir.mean(PICTURE, keepdim=True)) / (ir.std(PICTURE, keepdim=True) + 4 * LEVEL)
    lost = offered = fused.new_zeros(())
    for sigma in (6, 18):
        fused_contrast, ir_contrast = (centre - gaussian_blur(planes, sigma, 3 * sigma)).split(1, dim=1)
        warm = (torch.sigmoid(4 * (standing - 1.5)) * (ir_contrast / (8 * LEVEL) - 0.5).clamp(0, 1)).detach()
        lost = lost + (warm * (ir_contrast - fused_contrast).relu()).mean(PICTURE)
        offered = offered + (warm * ir_contrast).mean(PICTURE)
    return (lost / (offered + 0.1 * LEVEL)).mean()
