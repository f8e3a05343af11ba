"""Laplacian pyramid fusion (Burt and Adelson 1983), reference [38] of the MRSVD paper."""

import cv2
import numpy as np

from emberfuse.classical.levels import check_levels
from emberfuse.pair import Pair, Plane

NEIGHBOURHOOD = np.ones((3, 3), np.uint8)


def fuse(pair: Pair, levels: int = 4) -> Plane:
    """Average the two bases, and take each detail from the source that is stronger around it."""
    check_levels(levels)
    return np.clip(_fuse_level(pair.ir, pair.vis, levels), 0, 1)


def stronger_by_vote(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Mark where `first` has the larger 3×3 peak magnitude, then choose by a 3×3 majority of the marks."""
    first_peak, second_peak = (cv2.dilate(np.abs(band), NEIGHBOURHOOD) for band in (first, second))
    marks = np.greater(first_peak, second_peak).view(np.uint8)
    return cv2.copyTo(first, cv2.medianBlur(marks, 3), second.copy())


def _fuse_level(ir: np.ndarray, vis: np.ndarray, levels: int) -> np.ndarray:
    if levels == 0:
        return (ir + vis) / 2
    size = ir.shape[::-1]
    small_ir, small_vis = cv2.pyrDown(ir), cv2.pyrDown(vis)
    fused = stronger_by_vote(ir - cv2.pyrUp(small_ir, dstsize=size), vis - cv2.pyrUp(small_vis, dstsize=size))
    fused += cv2.pyrUp(_fuse_level(small_ir, small_vis, levels - 1), dstsize=size)
    return fused
