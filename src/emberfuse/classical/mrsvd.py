"""Fusion by the multi-resolution singular value decomposition (sections 3.2 and 3.3 of the MRSVD paper).

It is a wavelet transform whose four 2×2 filters come from the picture: each level stacks the 2×2 blocks as the
columns of a 4×n matrix A, and its bands are the rows of UᵀA, where U holds A's left singular vectors.

Departures, which `literal=True` undoes: details are chosen by magnitude, not by signed value, and the infrared's
singular vectors are matched to the visible's in order and sign before the two bases are averaged.
"""

from dataclasses import dataclass
from itertools import permutations

import cv2
import numpy as np
from numpy.typing import NDArray

from emberfuse.errors import UsageError
from emberfuse.pair import Pair, Plane

Floats = NDArray[np.float32]

MAX_LEVELS = 16
HAAR = np.array([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]]) / 2
STEPS_TO_PIXELS = np.array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 1]], np.float32)
DARKEST = 0.02
"""A picture darker than this is given the basis that it would have at this brightness."""
ORDERS = np.array([(0, *order) for order in permutations((1, 2, 3))])


@dataclass(frozen=True)
class Level:
    """What one level takes off a plane of `shape`."""

    basis: Floats
    """4×4: the singular vectors as columns, the approximation's first."""
    details: Floats
    """3×n: the detail bands, each flattened."""
    shape: tuple[int, ...]


def decompose(plane: Plane, levels: int = 2, like: list[Level] | None = None) -> tuple[Floats, list[Level]]:
    """The coarsest approximation, and the levels from fine to coarse. An odd side repeats its last pixel.

    Singular vectors have no natural sign, and those of equal weight no order. They take both from `like`, if given.
    """
    if not isinstance(levels, int) or not 1 <= levels <= MAX_LEVELS:
        raise UsageError(f"levels is {levels!r}. Give a whole number from 1 to {MAX_LEVELS}")
    taken = []
    for index in range(levels):
        blocks = _to_blocks(plane)
        steps = blocks.reshape(4, -1)
        # Summed in float32, weak details would drown in the mean. So a block is its first pixel and three steps.
        steps[1:] -= steps[0]
        basis = _singular_vectors(steps)
        if like is not None:
            basis = _matched(basis, like[index].basis)
        bands = (basis.T @ STEPS_TO_PIXELS) @ steps
        taken.append(Level(basis, bands[1:], plane.shape))
        plane = bands[0].reshape(blocks.shape[2:])
    return plane, taken


def rebuild(approximation: Floats, levels: list[Level]) -> Floats:
    """The inverse of `decompose`."""
    for level in reversed(levels):
        columns = level.basis @ np.vstack([approximation.ravel(), level.details])
        approximation = _from_blocks(columns.reshape(2, 2, *approximation.shape), level.shape)
    return approximation


def fuse(pair: Pair, levels: int = 2, literal: bool = False) -> Plane:
    """Average the approximations and the bases, and keep the stronger of each pair of details (equations 7 to 12)."""
    vis_approximation, vis_levels = decompose(pair.vis, levels)
    ir_approximation, ir_levels = decompose(pair.ir, levels, like=None if literal else vis_levels)
    choose = np.maximum if literal else _keep_stronger
    fused_levels = [
        Level((ir.basis + vis.basis) / 2, choose(ir.details, vis.details), vis.shape)
        for ir, vis in zip(ir_levels, vis_levels, strict=True)
    ]
    correction = np.abs(vis_levels[-1].basis).max() / np.abs(ir_levels[-1].basis).max()
    return np.clip(rebuild((correction * ir_approximation + vis_approximation) / 2, fused_levels), 0, 1)


def _keep_stronger(details: Floats, others: Floats) -> Floats:
    """Overwrite `details` where `others` have the larger magnitude. `np.where` takes several times as long."""
    for band, other in zip(details, others, strict=True):
        cv2.copyTo(other[None], (np.abs(other) > np.abs(band)).view(np.uint8)[None], band[None])
    return details


def _singular_vectors(steps: Floats) -> Floats:
    """The left singular vectors of the 4×n matrix of pixels, through its 4×4 Gram matrix."""
    to_haar = HAAR @ STEPS_TO_PIXELS
    gram = to_haar @ np.array([steps @ row for row in steps]) @ to_haar.T
    # Specks on black would otherwise lead the basis, and print a 2×2 pattern over the other source.
    gram[0, 0] = max(gram[0, 0], steps.size * DARKEST**2)
    # A flat picture has no preferred details; this gives it Haar's.
    gram += np.diag([0, 3e-13, 2e-13, 1e-13]) * gram[0, 0]
    basis = np.linalg.svd(HAAR @ gram @ HAAR)[0].astype(np.float32)
    basis[:, 0] *= np.copysign(1, basis[:, 0].sum())
    return basis


def _matched(basis: Floats, target: Floats) -> Floats:
    """The columns of `basis` in the order, and with the signs, that bring it nearest to `target`."""
    likeness = (basis.T @ target)[ORDERS, np.arange(4)]
    best = np.abs(likeness).sum(axis=1).argmax()
    return basis[:, ORDERS[best]] * np.copysign(1, likeness[best])


def _to_blocks(plane: Floats) -> Floats:
    """H×W to a new array of 2×2×(H/2)×(W/2)."""
    height, width = plane.shape
    if height % 2 or width % 2:
        plane = np.pad(plane, ((0, height % 2), (0, width % 2)), "edge")
    return plane.reshape(len(plane) // 2, 2, -1, 2).transpose(1, 3, 0, 2).copy()


def _from_blocks(blocks: Floats, shape: tuple[int, ...]) -> Floats:
    plane = np.empty((2 * blocks.shape[2], 2 * blocks.shape[3]), np.float32)
    for row, column in np.ndindex(2, 2):
        plane[row::2, column::2] = blocks[row, column]
    return plane[: shape[0], : shape[1]]
