"""A picture for checking an alignment by eye."""

import cv2
import numpy as np

from emberfuse.pair import Plane
from emberfuse.prepare.alignment.geometry import corners, project, scaled_shape
from emberfuse.prepare.alignment.transform import Alignment
from emberfuse.prepare.alignment.view import InfraredView, shrink
from emberfuse.prepare.planes import Levels, as_rgb, to_levels

LONGEST_SIDE = 1600
EDGE_SHARE = 0.1
"""Edges start at the steepest tenth of the infrared, whatever its contrast."""
EDGE_COLOUR, OUTLINE_COLOUR = (255, 80, 0), (0, 200, 255)


def draw_overlay(ir: Plane, vis: Plane, alignment: Alignment) -> Levels:
    """RGB: the infrared's edges in orange and its outline in blue, over the visible picture."""
    if max(vis.shape) > LONGEST_SIDE:
        vis = shrink(vis, scaled_shape(vis.shape, LONGEST_SIDE / max(vis.shape)))
    alignment = alignment.for_shapes(ir.shape, vis.shape)
    view = InfraredView(alignment)
    # The square root lifts the shadows of a night picture.
    picture = as_rgb(to_levels(np.sqrt(vis)))
    edges = _edges(cv2.GaussianBlur(view.warp(ir), (0, 0), max(1.2, view.magnification / 2)))
    picture[view.window][edges & (view.coverage() > 0.5)] = EDGE_COLOUR
    outline = np.rint(project(alignment.matrix, corners(ir.shape))).astype(np.int32)
    return cv2.polylines(picture, [outline], isClosed=True, color=OUTLINE_COLOUR)


def _edges(plane: np.ndarray) -> np.ndarray:
    along_x, along_y = (cv2.Sobel(plane, cv2.CV_32F, dx, 1 - dx, scale=4096).astype(np.int16) for dx in (1, 0))
    steep = float(np.quantile(np.hypot(along_x, along_y), 1 - EDGE_SHARE))
    return cv2.Canny(along_x, along_y, steep / 2, steep, L2gradient=True) > 0
