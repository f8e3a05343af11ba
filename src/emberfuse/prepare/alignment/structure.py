"""What the two bands have in common: which way their edges run.

Brightness does not correspond between the bands, and an edge may be dark to light in one and light to dark in the
other. So a gradient is squared as a complex number, which doubles its angle and forgets its sign.
"""

from collections.abc import Sequence
from functools import reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from emberfuse.pair import Plane
from emberfuse.prepare.alignment.geometry import Matrix, Shape, magnification, scaled_shape, stretch
from emberfuse.prepare.alignment.view import shrink, warp

Field = NDArray[np.float32]
"""C×H×W edge directions: two channels for each frame."""

MOST_PIXELS = 1024 * 768
NEIGHBOURHOOD = (9, 9)


def edge_directions(plane: Plane) -> list[Plane]:
    """The cosine and sine of each gradient's doubled angle, weighted by how far the edge stands out."""
    along_x, along_y = cv2.Sobel(plane, cv2.CV_32F, 1, 0, ksize=1), cv2.Sobel(plane, cv2.CV_32F, 0, 1, ksize=1)
    xx, yy = along_x * along_x, along_y * along_y
    energy = xx + yy
    # Strong edges all count alike; those that are faint beside their neighbours, or the whole picture, count less.
    weight = 1 / (energy + 0.5 * cv2.blur(energy, NEIGHBOURHOOD) + (0.3 * cv2.mean(energy)[0] + 1e-4))
    channels = (xx - yy) * weight, 2 * along_x * along_y * weight
    # With most of its local mean gone, a wall of upright lines no longer matches every other such wall.
    return [channel - 0.65 * cv2.blur(channel, NEIGHBOURHOOD) for channel in channels]


class Camera:
    """The frames of one camera, from which edge directions are drawn at any scale and position."""

    def __init__(self, frames: Sequence[Plane], shape: Shape) -> None:
        """`shape` is that of the camera's pictures, whose coordinates are used; `frames` may be reduced copies."""
        self.shape = shape
        self.pixels = shape[0] * shape[1]
        self._levels = [list(frames)]

    def field(self, matrix: Matrix, shape: Shape) -> Field:
        """The edge directions after `matrix` has moved the pictures into a frame of `shape`; zero outside them."""
        frames = self._level(self.shape[1] * magnification(matrix, self.shape))
        matrix = matrix @ stretch(frames[0].shape, self.shape)
        field = np.stack([channel for frame in frames for channel in edge_directions(warp(frame, matrix, shape))])
        inside = np.zeros(frames[0].shape, np.uint8)
        inside[2:-2, 2:-2] = 1
        field *= warp(inside, matrix, shape, cv2.INTER_NEAREST)
        return field

    def _level(self, width: float) -> list[Plane]:
        """The smallest copies, in steps of half an octave, that are at least `width` wide."""
        largest = self._levels[0][0].shape
        index = max(0, int(2 * np.log2(largest[1] / width)))
        while len(self._levels) <= index:
            shape = scaled_shape(largest, 0.5 ** (len(self._levels) / 2))
            self._levels.append([shrink(frame, shape) for frame in self._levels[max(0, len(self._levels) - 2)]])
        return self._levels[index]


def reduced(plane: Plane) -> Plane:
    """A copy small enough to keep for every frame of a rig, with its contrast made standard."""
    if plane.size > MOST_PIXELS:
        plane = shrink(plane, scaled_shape(plane.shape, (MOST_PIXELS / plane.size) ** 0.5))
    return plane * np.float32(0.2 / max(float(plane.std()), 0.01))


def spectrum(field: Field, shape: Shape) -> list[Plane]:
    """The Fourier transform of each channel, padded with zeros to `shape`."""
    below, beside = shape[0] - field.shape[1], shape[1] - field.shape[2]
    return [cv2.dft(cv2.copyMakeBorder(channel, 0, below, 0, beside, cv2.BORDER_CONSTANT)) for channel in field]


def correlate(scene: list[Plane], template: list[Plane]) -> np.ndarray:
    """The agreement of two fields at every circular shift of the template, from their spectra."""
    products = (cv2.mulSpectrums(first, second, 0, conjB=True) for first, second in zip(scene, template, strict=True))
    return cv2.idft(reduce(cv2.add, products), flags=cv2.DFT_REAL_OUTPUT | cv2.DFT_SCALE)
