"""Alignments that need no estimate: from a camera's record, or from points that a user matched."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from emberfuse.errors import InputError
from emberfuse.prepare.alignment.geometry import Matrix, Points, Shape, centred, project, translation
from emberfuse.prepare.alignment.transform import Alignment

FEWEST_POINTS = 4
CLICK_ERROR = 1.0
"""How far off a careful click is, in pixels of the coarser picture."""
LARGEST_MISS = 0.03
"""A point that misses by more than this share of the visible diagonal is a mistake."""


class CameraRecord(NamedTuple):
    """FLIR's Real2IR, OffsetX and OffsetY."""

    scale: float
    """How many times wider the photograph's view is."""
    offset_x: float
    """From the photograph's centre to the infrared's, in the photograph's pixels."""
    offset_y: float


def from_camera_record(record: tuple[float, float, float], ir_shape: Shape, vis_shape: Shape) -> Alignment:
    scale, offset_x, offset_y = record
    matrix = translation(offset_x, offset_y) @ centred(ir_shape, vis_shape, vis_shape[1] / (scale * ir_shape[1]))
    return Alignment(matrix, ir_shape, vis_shape)


def from_points(points: ArrayLike, ir_shape: Shape, vis_shape: Shape) -> Alignment:
    """Fit rows of (infrared x, infrared y, visible x, visible y).

    Scale, rotation and offset are preferred where they explain the points, since perspective magnifies the error of
    each click towards the corners.
    """
    ir_points, vis_points = _checked_points(points, ir_shape, vis_shape)
    matrix = _fit_similarity(ir_points, vis_points)
    tolerance = CLICK_ERROR * max(1, np.hypot(*matrix[0, :2]))
    if _misses(matrix, ir_points, vis_points).mean() > tolerance:
        matrix = np.asarray(cv2.findHomography(ir_points, vis_points)[0], np.float64)
    try:
        alignment = Alignment(matrix, ir_shape, vis_shape)
    except InputError as error:
        raise InputError("The points contradict each other. Check that each names one spot in both pictures") from error
    misses = _misses(matrix, ir_points, vis_points)
    if misses.max() > max(LARGEST_MISS * np.hypot(*vis_shape), 2 * tolerance):
        raise InputError(
            f"The points contradict each other: point {misses.argmax() + 1} misses the best fit by "
            f"{misses.max():.0f} pixels. Check that each names one spot in both pictures"
        )
    return alignment


def _checked_points(points: ArrayLike, ir_shape: Shape, vis_shape: Shape) -> tuple[Points, Points]:
    try:
        rows = np.asarray(points, np.float64)
    except (ValueError, TypeError):
        rows = np.empty(0)
    if rows.shape[1:] not in ((4,), (2, 2)) or len(rows) < FEWEST_POINTS:
        raise InputError(
            f"Give {FEWEST_POINTS} or more matching points, each as infrared x and y, then visible x and y"
        )
    ir_points, vis_points = rows.reshape(-1, 2, 2).swapaxes(0, 1)
    for band, spots, (height, width) in (("infrared", ir_points, ir_shape), ("visible", vis_points, vis_shape)):
        for number, (x, y) in enumerate(spots, start=1):
            if not (-1 <= x <= width and -1 <= y <= height):
                raise InputError(
                    f"Point {number} ({x:g}, {y:g}) lies outside the {width}×{height} {band} picture. "
                    "Give infrared x and y, then visible x and y"
                )
        length, breadth = np.linalg.svd(spots - spots.mean(axis=0), compute_uv=False)
        if breadth <= 0.02 * length:
            raise InputError(f"The points lie on one line in the {band} picture. Spread them towards its corners")
    return ir_points, vis_points


def _fit_similarity(source: Points, target: Points) -> Matrix:
    """Least squares, with points as complex numbers: target = turn × source + shift."""
    turn, shift = np.polyfit(source @ [1, 1j], target @ [1, 1j], deg=1)
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag], [0, 0, 1]])


def _misses(matrix: Matrix, source: Points, target: Points) -> np.ndarray:
    return np.linalg.norm(project(matrix, source) - target, axis=1)
