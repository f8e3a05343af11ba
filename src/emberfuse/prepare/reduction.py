"""Fuse a picture that is too large for a method: fuse a reduced pair, then add the finer octaves.

Each octave takes, pixel by pixel, the detail of whichever source has more. There are no tiles, so there are no seams.
"""

from collections.abc import Callable

import cv2
import numpy as np

from emberfuse.pair import Pair, Plane

_STRIP_ROWS = 64


def fuse_reduced(
    fuse: Callable[[Pair], Plane], pair: Pair, ir_at: Callable[[tuple[int, int]], Plane], max_pixels: int
) -> Plane:
    """Fuse `pair`, giving `fuse` at most `max_pixels`. `ir_at` resamples the infrared to a height and width."""
    if pair.vis.size <= max_pixels:
        return fuse(pair)
    vis = _halve(pair.vis)
    detail = _detail(pair.vis, vis)
    if pair.sensor_ir.size > vis.size:
        reduced = Pair(vis, _halve(pair.ir))
        _keep_stronger(detail, _detail(pair.ir, reduced.ir))
    else:  # The sensor saw nothing as fine as this octave, so the infrared need never reach its size.
        reduced = Pair(vis, pair.sensor_ir, lambda _: ir_at(vis.shape))
    detail += _enlarge(fuse_reduced(fuse, reduced, ir_at, max_pixels), like=detail)
    return np.clip(detail, 0, 1, out=detail)


def _halve(plane: Plane) -> Plane:
    height, width = plane.shape
    return cv2.resize(plane, ((width + 1) // 2, (height + 1) // 2), interpolation=cv2.INTER_AREA)


def _enlarge(plane: Plane, like: Plane) -> Plane:
    return cv2.resize(plane, like.shape[::-1], interpolation=cv2.INTER_CUBIC)


def _detail(plane: Plane, halved: Plane) -> Plane:
    smooth = _enlarge(halved, like=plane)
    return np.subtract(plane, smooth, out=smooth)


def _keep_stronger(detail: Plane, rival: Plane) -> None:
    """Works in place, strip by strip, so that no further plane of the full size is needed."""
    for top in range(0, len(detail), _STRIP_ROWS):
        ours, theirs = detail[top : top + _STRIP_ROWS], rival[top : top + _STRIP_ROWS]
        cv2.copyTo(theirs, (np.abs(theirs) > np.abs(ours)).view(np.uint8), ours)
