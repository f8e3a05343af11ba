"""Apply an alignment: resample the infrared onto the part of the visible picture that it sees."""

from functools import cached_property

import cv2
import numpy as np

from emberfuse.pair import Plane
from emberfuse.prepare.alignment.geometry import (
    Matrix,
    Shape,
    corners,
    magnification,
    project,
    scaled_shape,
    stretch,
    translation,
)
from emberfuse.prepare.alignment.transform import Alignment

Window = tuple[slice, slice]
"""Rows and columns of the visible picture."""

FEATHER = 0.02
"""The infrared fades out over this share of its shorter side, so that its edge draws no line."""


class InfraredView:
    """The infrared's view within the visible picture. One instance serves every frame of a rig."""

    def __init__(self, alignment: Alignment) -> None:
        self.alignment = alignment
        self.magnification = magnification(alignment.matrix, alignment.ir_shape)
        """Visible pixels per infrared pixel."""
        self._outline = project(alignment.matrix, corners(alignment.ir_shape)) + 0.5
        rows, columns = self.window = self._clipped(self._outline.min(axis=0), self._outline.max(axis=0))
        """The smallest window that holds all that the infrared sees."""
        self.shape = (rows.stop - rows.start, columns.stop - columns.start)
        self.sensor_shape = scaled_shape(self.shape, 1 / max(1, self.magnification))
        """The window's shape at the infrared's own resolution."""

    @property
    def inner_window(self) -> Window:
        """A window that the infrared sees all of, if it is turned by a few degrees at most."""
        _, start, stop, _ = np.sort(self._outline, axis=0)
        return self._clipped(start, stop)

    def warp(self, ir: Plane, shape: Shape | None = None) -> Plane:
        """Resample the whole infrared picture, at any resolution, onto the window, at any resolution."""
        shape = shape or self.shape
        scale = magnification(self._to_window(ir.shape, shape), ir.shape)
        if scale < 0.7:  # Interpolation alone would alias.
            ir = shrink(ir, scaled_shape(ir.shape, scale))
        warped = warp(ir, self._to_window(ir.shape, shape), shape, cv2.INTER_CUBIC)
        return np.clip(warped, 0, 1, out=warped)

    def coverage(self, shape: Shape | None = None) -> Plane:
        """The infrared's share of each pixel of the window: 1 inside its view, fading to 0 at its edge."""
        return self._full_coverage if shape in (None, self.shape) else self._coverage(shape)

    @cached_property
    def _full_coverage(self) -> Plane:
        return self._coverage(self.shape)

    def _coverage(self, shape: Shape) -> Plane:
        outline = project(self._to_window(self.alignment.ir_shape, shape), corners(self.alignment.ir_shape))
        frame = project(self._vis_to_window(shape), corners(self.alignment.vis_shape))
        feather = max(1.0, FEATHER * min(shape))
        x, y = np.arange(shape[1], dtype=np.float32), np.arange(shape[0], dtype=np.float32)[:, None]
        coverage = np.ones(shape, np.float32)
        for start, stop in zip(outline, np.roll(outline, -1, axis=0), strict=True):
            inward = np.array([start[1] - stop[1], stop[0] - start[0]]) / np.linalg.norm(stop - start)
            inward *= np.sign(inward @ (outline.mean(axis=0) - start))
            if ((frame - start) @ inward).min() > -0.5:  # This edge lies on or beyond the picture's own.
                continue
            along_x, along_y, offset = (np.array([*inward, -inward @ start]) / feather).tolist()
            np.minimum(coverage, along_x * x + (along_y * y + offset), out=coverage)
        return np.maximum(coverage, 0, out=coverage)

    def _vis_to_window(self, shape: Shape) -> Matrix:
        rows, columns = self.window
        return stretch(self.shape, shape) @ translation(-columns.start, -rows.start)

    def _to_window(self, ir_shape: Shape, shape: Shape) -> Matrix:
        return self._vis_to_window(shape) @ self.alignment.matrix @ stretch(ir_shape, self.alignment.ir_shape)

    def _clipped(self, start: np.ndarray, stop: np.ndarray) -> Window:
        size = np.array(self.alignment.vis_shape[::-1])
        first = np.clip(np.rint(start), 0, size - 1).astype(int)
        (left, top), (right, bottom) = first.tolist(), np.clip(np.rint(stop), first + 1, size).astype(int).tolist()
        return slice(top, bottom), slice(left, right)


def warp(plane: np.ndarray, matrix: Matrix, shape: Shape, interpolation: int = cv2.INTER_LINEAR) -> np.ndarray:
    """Move a plane by `matrix` into a frame of `shape`. Beyond its edge, the edge's values continue."""
    if matrix[2, :2].any():
        return cv2.warpPerspective(plane, matrix, shape[::-1], flags=interpolation, borderMode=cv2.BORDER_REPLICATE)
    affine = matrix[:2] / matrix[2, 2]
    return cv2.warpAffine(plane, affine, shape[::-1], flags=interpolation, borderMode=cv2.BORDER_REPLICATE)


def shrink(plane: Plane, shape: Shape) -> np.ndarray:
    return cv2.resize(plane, shape[::-1], interpolation=cv2.INTER_AREA)
