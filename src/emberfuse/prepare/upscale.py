"""Bring the infrared to the visible size."""

import cv2
import numpy as np

from emberfuse.pair import Plane

UPSCALERS = ("mdsnet", "bicubic")


def upscale_to(
    ir: Plane,
    shape: tuple[int, int],
    upscaler: str = "mdsnet",
    blur: float | None = None,
    noise: float | None = None,
    threads: int | None = None,
) -> Plane:
    """Resize `ir` to `shape`, which is (height, width)."""
    if ir.shape == shape:
        return ir
    return np.clip(cv2.resize(ir, shape[::-1], interpolation=cv2.INTER_CUBIC), 0, 1)
