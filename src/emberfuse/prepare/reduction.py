"""Fuse a picture that is too large for a method: fuse a reduced pair, then add the finer octaves.

Each octave takes the detail of whichever source has more of it nearby. There are no tiles, so there are no seams.
"""

from collections.abc import Callable

import cv2
import numpy as np

from emberfuse.pair import Pair, Plane
from emberfuse.prepare.planes import strips

_NEIGHBOURHOOD = (5, 5)


def fuse_reduced(
    fuse: Callable[[Pair], Plane], pair: Pair, ir_at: Callable[[tuple[int, int]], Plane], max_pixels: int
) -> Plane:
    """Fuse `pair`, giving `fuse` at most `max_pixels`. `ir_at` resamples the infrared to a height and width."""
    if pair.vis.size <= max_pixels:
        return fuse(pair)
    vis = _halve(pair.vis)
    if 4 * pair.sensor_ir.size > vis.size:
        reduced = Pair(vis, _halve(pair.ir))
        detail = _stronger(_detail(pair.vis, vis), _detail(pair.ir, reduced.ir))
        coarse = fuse_reduced(fuse, reduced, ir_at, max_pixels)
    else:
        # This octave is far finer than the sensor, so the infrared need never reach its size. The visible picture
        # stands in for its own detail, and its coarse part is taken off at the smaller size.
        detail = pair.vis
        coarse = fuse_reduced(fuse, Pair(vis, pair.sensor_ir, lambda _: ir_at(vis.shape)), ir_at, max_pixels) - vis
    fused = _enlarge(coarse, like=detail)
    fused += detail
    return np.clip(fused, 0, 1, out=fused)


def _halve(plane: Plane) -> Plane:
    """Without the blur, aliasing costs up to 0.03 of Qabf. `cv2.pyrDown` would shift the picture by half a pixel."""
    height, width = plane.shape
    blurred = cv2.GaussianBlur(plane, (3, 3), 0)
    return np.asarray(cv2.resize(blurred, ((width + 1) // 2, (height + 1) // 2), interpolation=cv2.INTER_AREA))


def _enlarge(plane: Plane, like: Plane) -> Plane:
    return np.asarray(cv2.resize(plane, like.shape[::-1], interpolation=cv2.INTER_LINEAR))


def _detail(plane: Plane, halved: Plane) -> Plane:
    smooth = _enlarge(halved, like=plane)
    return np.subtract(plane, smooth, out=smooth)


def _stronger(detail: Plane, rival: Plane) -> Plane:
    """Writes into `detail`."""
    lead = np.abs(rival)
    for rows in strips(lead):
        lead[rows] -= np.abs(detail[rows])
    cv2.copyTo(rival, (cv2.blur(lead, _NEIGHBOURHOOD, dst=lead) > 0).view(np.uint8), detail)
    return detail
