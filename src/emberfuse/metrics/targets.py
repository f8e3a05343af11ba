"""Target contrast: whether a warm person still stands out after fusion."""

import cv2
import numpy as np
from numpy.typing import NDArray

from emberfuse.errors import InputError
from emberfuse.metrics.grey import Grey

SMALLEST_REGION = 100
REACH = 10
"""A region's surround is its 21×21 dilation."""
LEAST_INFRARED_CONTRAST = 10


def target_contrast(ir: Grey, fused: Grey, people: NDArray[np.bool_]) -> float | None:
    """The mean of `region_contrasts`, or `None` if the picture has no warm person."""
    shares = region_contrasts(ir, fused, people)
    return float(np.mean(shares)) if shares else None


def region_contrasts(ir: Grey, fused: Grey, people: NDArray[np.bool_]) -> list[float]:
    """For each warm region of the H×W mask: fused contrast over infrared contrast, clipped to [0, 1].

    Contrast is the mean inside a region, minus the mean of the pixels around it that show nobody.
    """
    if not ir.shape == fused.shape == people.shape:
        raise InputError(f"Sizes must match: infrared {ir.shape}, fused {fused.shape}, mask {people.shape}")
    _, labels, regions, _ = cv2.connectedComponentsWithStats(people.astype(np.uint8))
    square = np.ones((2 * REACH + 1, 2 * REACH + 1), np.uint8)
    shares = []
    for label, (left, top, width, height, area) in enumerate(regions[1:], start=1):
        if area < SMALLEST_REGION:
            continue
        box = np.s_[max(top - REACH, 0) : top + height + REACH, max(left - REACH, 0) : left + width + REACH]
        inside = labels[box] == label
        around = (cv2.dilate(inside.astype(np.uint8), square) > 0) & (labels[box] == 0)
        if not around.any():
            continue
        warmth, shown = (plane[box][inside].mean() - plane[box][around].mean() for plane in (ir, fused))
        if warmth >= LEAST_INFRARED_CONTRAST:
            shares.append(float(np.clip(shown / warmth, 0, 1)))
    return shares
