"""Plane geometry in pixel coordinates: (x, y), with (0, 0) at the centre of the top left pixel."""

import numpy as np
from numpy.typing import NDArray

Shape = tuple[int, int]
"""Height and width."""
Matrix = NDArray[np.float64]
"""A 3×3 homography."""
Points = NDArray[np.float64]
"""N×2 positions."""


def scaled_shape(shape: Shape, scale: float) -> Shape:
    return max(1, round(shape[0] * scale)), max(1, round(shape[1] * scale))


def translation(x: float, y: float) -> Matrix:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], np.float64)


def scaling(x: float, y: float) -> Matrix:
    """Enlarge a picture about its top left corner, as resizing it does."""
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]], np.float64)


def stretch(source: Shape, target: Shape) -> Matrix:
    """Take the whole of one picture to the whole of another."""
    return scaling(target[1] / source[1], target[0] / source[0])


def centred(source: Shape, target: Shape, scale: float = 1.0, degrees: float = 0.0) -> Matrix:
    """Put the centre of one picture on the centre of another, enlarged and turned clockwise."""
    cos, sin = scale * np.cos(np.radians(degrees)), scale * np.sin(np.radians(degrees))
    turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    to_origin = translation((1 - source[1]) / 2, (1 - source[0]) / 2)
    return translation((target[1] - 1) / 2, (target[0] - 1) / 2) @ turn @ to_origin


def corners(shape: Shape) -> Points:
    """The outer corners of a picture, clockwise from the top left."""
    return np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * np.array([shape[1], shape[0]]) - 0.5


def project(matrix: Matrix, points: Points) -> Points:
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return mapped[:, :2] / mapped[:, 2:]


def corner_distance(first: Matrix, second: Matrix, shape: Shape) -> float:
    """The mean distance between where two transforms take the corners of a picture."""
    gaps = project(first, corners(shape)) - project(second, corners(shape))
    return float(np.linalg.norm(gaps, axis=1).mean())


def magnification(matrix: Matrix, shape: Shape) -> float:
    """How many times wider a picture becomes, on average."""
    top_left, top_right, bottom_right, bottom_left = project(matrix, corners(shape))
    area = abs(np.linalg.det([bottom_right - top_left, bottom_left - top_right])) / 2
    return float(np.sqrt(area / (shape[0] * shape[1])))
