"""Drawn pairs to train on with no download: shapes that one camera sees, or the other, or both."""

import cv2
import numpy as np

from emberfuse.prepare.planes import to_levels
from emberfuse.training.data.crops import Bytes

SCENES = 256
SIZE = 192
SHAPES = 14


def draw_scene(number: int) -> tuple[Bytes, Bytes]:
    """The infrared and the visible plane of one scene, by day or by night."""
    rng = np.random.default_rng(number)
    ir, vis = 0.1 + 0.2 * _clouds(rng, 3), 0.2 + 0.4 * _clouds(rng, 4) + 0.15 * _clouds(rng, 48)
    light = rng.uniform(0.15, 1)
    vis *= light
    for _ in range(SHAPES):
        shape = _shape(rng)
        is_warm, is_seen = [(True, False), (False, True), (True, True)][rng.integers(3)]
        if is_warm:
            ir += shape * (rng.uniform(0.4, 1) - ir)
        if is_seen:
            vis += shape * (rng.uniform(0, 1) * (1 - 0.4 * _clouds(rng, 64)) - vis)
    # Thermal optics are softer than visible ones.
    ir = cv2.GaussianBlur(ir, (0, 0), 1.2)
    ir, vis = (np.clip(plane + rng.normal(0, 0.005, plane.shape), 0, 1).astype(np.float32) for plane in (ir, vis))
    return to_levels(ir), to_levels(vis)


def _clouds(rng: np.random.Generator, cells: int) -> np.ndarray:
    return cv2.resize(rng.random((cells, cells), np.float32), (SIZE, SIZE), interpolation=cv2.INTER_CUBIC)


def _shape(rng: np.random.Generator) -> np.ndarray:
    """The coverage, in [0, 1], of an ellipse or a tilted rectangle."""
    mask = np.zeros((SIZE, SIZE), np.uint8)
    box = (rng.uniform(0, SIZE, 2).tolist(), rng.uniform(4, SIZE / 4, 2).tolist(), rng.uniform(0, 180))
    if rng.random() < 0.5:
        cv2.ellipse(mask, box, (255,), cv2.FILLED, cv2.LINE_AA)
    else:
        cv2.fillConvexPoly(mask, cv2.boxPoints(box).astype(np.int32), (255,), cv2.LINE_AA)
    return mask / np.float32(255)
