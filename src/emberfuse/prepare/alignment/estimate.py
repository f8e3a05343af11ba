"""Estimate an alignment from the pictures alone: search widely, refine the best guesses, then judge the winner."""

from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from emberfuse.errors import InputError
from emberfuse.pair import Plane
from emberfuse.prepare.alignment.geometry import corner_distance, magnification, project, stretch
from emberfuse.prepare.alignment.refine import FIXED, PERSPECTIVE, Refiner
from emberfuse.prepare.alignment.search import Match, search
from emberfuse.prepare.alignment.structure import Camera, reduced
from emberfuse.prepare.alignment.transform import Alignment, plain_fit


class Attempt(NamedTuple):
    """One search, and how many of its guesses are refined at the coarse and at the fine size."""

    ir_is_narrower: bool
    angles: tuple[float, ...]
    template_pixels: int
    guesses: int
    finalists: int


ATTEMPTS = (
    Attempt(True, (-2.2, 0, 2.2), 80 * 60, guesses=3, finalists=1),
    Attempt(True, (-2.2, 0, 2.2), 112 * 84, guesses=8, finalists=2),
    Attempt(False, (-2.2, 0, 2.2), 112 * 84, guesses=6, finalists=1),
    Attempt(True, (-4.6, 4.6), 112 * 84, guesses=4, finalists=1),
)
"""Most pairs are settled by the first, which is the quickest."""
COARSE_PIXELS, FINE_PIXELS = 160 * 120, 320 * 240
SHORTEST_SIDE = 16
MOST_UNLIKE_PROPORTIONS = 4

CHANCE_PROMINENCE = 5.2
"""A prominence that unrelated pictures do not reach. It is a confidence of one half."""
SURE_PROMINENCE = 7.0
"""No further search can beat a match this prominent."""
PERSPECTIVE_GAIN = 1.2
"""Perspective is noisier at the corners, so it must raise the score by this factor."""
AT_FIT, NEAR_FIT = 0.0045, 0.009
"""Mean distances from the plain fit, as shares of the diagonal. Rigs that count as registered are this far off."""
FIT_SCORE_SHARE = 0.82
"""A match near the plain fit gives way to it if the plain fit reaches this share of its score."""


def estimate_alignment(frames: Iterable[tuple[Plane, Plane]]) -> Alignment:
    """One transform for one or more (infrared, visible) frames of a fixed rig. Check `confident` before using it."""
    ir, vis = _cameras(frames)
    if not _can_be_matched(ir, vis):
        return plain_fit(ir.shape, vis.shape, confidence=0)
    results = []
    for attempt in ATTEMPTS:
        results.append(_best_match(ir, vis, attempt) if attempt.ir_is_narrower else _best_match(vis, ir, attempt))
        match, prominence = max(results, key=lambda result: result[1])
        if prominence >= SURE_PROMINENCE:
            break
    confidence = float(1 / (1 + np.exp(1.5 * (CHANCE_PROMINENCE - prominence))))
    matrix = match.matrix if match.narrow is ir else np.linalg.inv(match.matrix).astype(np.float64)
    return Alignment(matrix, ir.shape, vis.shape, confidence)


def _cameras(frames: Iterable[tuple[Plane, Plane]]) -> tuple[Camera, Camera]:
    shapes, kept = set(), []
    for ir, vis in frames:
        shapes.add((ir.shape, vis.shape))
        kept.append((reduced(ir), reduced(vis)))
    if len(shapes) != 1:
        raise InputError("One alignment needs one or more pairs, all with the same two sizes")
    ir_shape, vis_shape = shapes.pop()
    return Camera([ir for ir, _ in kept], ir_shape), Camera([vis for _, vis in kept], vis_shape)


def _can_be_matched(ir: Camera, vis: Camera) -> bool:
    ratios = np.divide(ir.shape, vis.shape)
    alike = ratios.max() <= MOST_UNLIKE_PROPORTIONS * ratios.min()
    return min(*ir.shape, *vis.shape) >= SHORTEST_SIDE and alike


def _best_match(narrow: Camera, wide: Camera, attempt: Attempt) -> tuple[Match, float]:
    """The best match of `narrow` within `wide`, and its prominence."""
    # Enlarged more than twice, a small sensor's picture shows the interpolation's edges rather than the scene's.
    most_pixels = 4 * min(narrow.pixels, wide.pixels)
    coarse, fine = (Refiner(narrow, min(pixels, most_pixels)) for pixels in (COARSE_PIXELS, FINE_PIXELS))
    same_view = Match(narrow, wide, stretch(narrow.shape, wide.shape), score=np.inf)
    guesses = _best_distinct(
        [same_view, *search(narrow, wide, attempt.angles, attempt.template_pixels)], attempt.guesses
    )
    finalists = [coarse.refine(match) for match in _best_distinct(map(coarse.refine, guesses), attempt.finalists)]
    best, rough = max(((fine.refine(match), match) for match in finalists), key=lambda both: both[0].score)
    prominence = fine.prominence(best)
    # More parameters also fit noise better, so they are tried only on a match that is believed already.
    if prominence >= CHANCE_PROMINENCE:
        tilted = coarse.refine(coarse.refine(rough, PERSPECTIVE), PERSPECTIVE)
        if tilted.score > PERSPECTIVE_GAIN * rough.score:
            best, rough = fine.refine(tilted, PERSPECTIVE), tilted
    distance = _mean_distance(best, same_view)
    if distance < AT_FIT or (
        distance < NEAR_FIT and coarse.refine(same_view, FIXED).score > FIT_SCORE_SHARE * rough.score
    ):
        return same_view, prominence
    return best, prominence


def _best_distinct(matches: Iterable[Match], count: int) -> list[Match]:
    """The highest scores, leaving out a match that refining would carry to a better one."""
    kept: list[Match] = []
    for match in sorted(matches, key=attrgetter("score"), reverse=True):
        shape = match.narrow.shape
        reach = 0.02 * np.hypot(*shape) * magnification(match.matrix, shape)
        if all(corner_distance(match.matrix, better.matrix, shape) > reach for better in kept):
            kept.append(match)
        if len(kept) == count:
            break
    return kept


def _mean_distance(first: Match, second: Match) -> float:
    """Over the narrow picture, as a share of the wide one's diagonal."""
    points = project(stretch((8, 8), first.narrow.shape), np.indices((8, 8), np.float64).reshape(2, -1).T)
    gaps = project(first.matrix, points) - project(second.matrix, points)
    return float(np.linalg.norm(gaps, axis=1).mean() / np.hypot(*first.wide.shape))
