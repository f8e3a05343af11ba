"""How far a data set's own pairs are out of register, measured without the estimator."""

from collections.abc import Iterable

import cv2
import numpy as np

from emberfuse.pair import Plane

SIZE = (640, 480)
BLOCK, REACH = 64, 12


def residual_shifts(pairs: Iterable[tuple[Plane, Plane]]) -> np.ndarray:
    """Rows × columns × (x, y): the shift from infrared to visible edges in each block of a 640×480 picture.

    The correlations of all pairs are summed, so only what the whole set has in common shows.
    """
    total = sum(_correlations(*map(_edges, pair)) for pair in pairs)
    return np.array([[cv2.minMaxLoc(block)[3] for block in row] for row in total]) - REACH


def edge_agreement(ir: Plane, vis: Plane) -> float:
    """The correlation of two pictures' edge strengths, away from their borders."""
    inner = (slice(BLOCK // 2, -BLOCK // 2),) * 2
    return float(np.corrcoef(_edges(ir)[inner].ravel(), _edges(vis)[inner].ravel())[0, 1])


def _correlations(ir: Plane, vis: Plane) -> np.ndarray:
    def correlate(x: int, y: int) -> Plane:
        around = vis[y - REACH : y + BLOCK + REACH, x - REACH : x + BLOCK + REACH]
        return cv2.matchTemplate(around, ir[y : y + BLOCK, x : x + BLOCK], cv2.TM_CCOEFF_NORMED)

    lefts, tops = (np.linspace(REACH, side - REACH - BLOCK, side // BLOCK).astype(int) for side in SIZE)
    return np.array([[correlate(x, y) for x in lefts] for y in tops])


def _edges(plane: Plane) -> Plane:
    plane = cv2.resize(plane, SIZE, interpolation=cv2.INTER_CUBIC)
    strength = np.sqrt(edge_strength(plane))
    return strength - cv2.GaussianBlur(strength, (0, 0), 6)


def edge_strength(plane: Plane) -> Plane:
    return cv2.magnitude(cv2.Sobel(plane, cv2.CV_32F, 1, 0), cv2.Sobel(plane, cv2.CV_32F, 0, 1))
