"""Refine a match: score every block at every small shift, then climb the sum of those scores.

No block has to find its own best shift, so blocks that hold one faint edge, or none, add what they know and no more.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from emberfuse.prepare.alignment.geometry import Matrix, centred, scaled_shape, translation
from emberfuse.prepare.alignment.search import Match
from emberfuse.prepare.alignment.structure import Camera, Field, correlate, spectrum

Array = NDArray[np.float64]

REACH = 3
"""The largest shift that is scored, in pixels of the working size."""
BLOCKS, LUCKY_BLOCKS = 80, 6
BLURS = (1.3, 1.1, 0.9, 0.8, 0.7, 0.7, 0.7)
"""The scores are blurred less at each step, which widens the peak at first and pins it down at last."""
FIXED, SIMILARITY, PERSPECTIVE = 0, 4, 8
"""The number of parameters of each kind of transform."""
BEND_STIFFNESS = 0.002


class Refiner:
    """Works on the matches of one narrow camera, at one working size."""

    def __init__(self, narrow: Camera, pixels: int) -> None:
        scale = (pixels / narrow.pixels) ** 0.5
        height, width = scaled_shape(narrow.shape, scale)
        self._block = round((pixels / BLOCKS) ** 0.5)
        self._grid = (-(-height // self._block), -(-width // self._block))
        self._shape = (self._grid[0] * self._block, self._grid[1] * self._block)
        self._placement = centred(narrow.shape, self._shape, scale)
        self._template = narrow.field(self._placement, self._shape)
        self._radius = float(np.hypot(height, width)) / 2
        y, x = ((np.arange(count) - (count - 1) / 2) * self._block / self._radius for count in self._grid)
        self._motion = _motion(*(axis.ravel() for axis in np.meshgrid(x, y)))

    def refine(self, match: Match, parameters: int = SIMILARITY) -> Match:
        """The best transform near `match`, scored by the correlation of the two fields."""
        scores = self._block_scores(self._scene(match))
        motion = self._motion[..., [*range(parameters), -1]]
        step = np.zeros(parameters + 1)
        for blur in BLURS:
            _, slope, curvature = _derivatives(scores, motion, step, blur)
            stiffness = BEND_STIFFNESS * curvature[0, 0]
            curvature[-1, -1] += stiffness
            slope[-1] -= stiffness * step[-1]
            change = np.linalg.solve(curvature, slope)
            step += change * min(1, blur / (np.abs(motion @ change).max() + 1e-9))
        score, _, _ = _derivatives(scores, motion, step, BLURS[-1])
        matrix = match.matrix @ np.linalg.inv(self._placement) @ self._homography(step[:-1]) @ self._placement
        return Match(match.narrow, match.wide, matrix, score)

    def prominence(self, match: Match) -> float:
        """How far the match stands above the same pictures shifted out of register, in standard deviations.

        The best few blocks are left out, since a handful of edges can coincide by chance in any two pictures.
        """
        bell = np.exp(-(np.arange(-REACH, REACH + 1.0) ** 2))
        scene = self._scene(match)
        blocks = np.sort(self._block_scores(scene) @ bell @ bell)
        share_of_the_rest = max(0, blocks[:-LUCKY_BLOCKS].sum()) / (abs(blocks.sum()) + 1e-9)
        shifts = correlate(
            spectrum(scene[:, REACH:-REACH, REACH:-REACH], self._shape), spectrum(self._template, self._shape)
        )
        rows, columns = (np.arange(-side // 4, side // 4) for side in self._shape)
        nearby = shifts[np.ix_(rows, columns)]
        # Lens distortion can leave the peak a pixel or two from the fitted transform.
        peak = shifts[np.ix_([-1, 0, 1], [-1, 0, 1])].max()
        return float(share_of_the_rest * (peak - nearby.mean()) / (nearby.std() + 1e-9))

    def _scene(self, match: Match) -> Field:
        """The wide camera's edges in the working frame, with a margin for the shifts."""
        to_frame = translation(REACH, REACH) @ self._placement @ np.linalg.inv(match.matrix)
        return match.wide.field(to_frame, (self._shape[0] + 2 * REACH, self._shape[1] + 2 * REACH))

    def _block_scores(self, scene: Field) -> Array:
        """Blocks × shifts in y × shifts in x. Over the blocks, they sum to a correlation."""
        side, strips = 2 * REACH + 1, (self._grid[0], self._block, self._shape[1])
        shifted = sliding_window_view(scene, self._shape, axis=(1, 2)).reshape(-1, side, side, *strips)
        # Channel, shift v and u, strip of blocks, row within the strip, column.
        columns = np.einsum("csrx,cvusrx->vusx", self._template.reshape(-1, *strips), shifted)
        scores = columns.reshape(side, side, -1, self._block).sum(axis=-1).transpose(2, 0, 1)
        return scores.astype(np.float64) / (np.linalg.norm(self._template) * np.linalg.norm(scene) + 1e-9)

    def _homography(self, step: Array) -> Matrix:
        """The transform of the working frame that moves its points as `step` does."""
        amounts = np.pad(step, (0, PERSPECTIVE - len(step))) / self._radius
        right, down, grow, turn, squeeze, shear, tilt_x, tilt_y = amounts
        change = [[grow + squeeze, shear - turn, right], [shear + turn, grow - squeeze, down], [-tilt_x, -tilt_y, 0]]
        to_frame = centred((1, 1), self._shape, self._radius)
        return to_frame @ (np.eye(3) + change) @ np.linalg.inv(to_frame)


def _motion(x: Array, y: Array) -> Array:
    """Points × 2 × 9: how the parameters of a homography, and last a radial bend, move points of the unit disc.

    Thermal lenses distort. The bend is fitted and then dropped, so that a busy centre does not dictate a scale that
    is wrong everywhere else.
    """
    one, zero, bend = np.ones_like(x), np.zeros_like(x), x * x + y * y - 0.75
    similarity = [(one, zero), (zero, one), (x, y), (-y, x)]
    perspective = [(x, -y), (y, x), (x * x, x * y), (x * y, y * y)]
    return np.array([*similarity, *perspective, (x * bend, y * bend)]).T


def _derivatives(scores: Array, motion: Array, step: Array, blur: float) -> tuple[float, Array, Array]:
    """The blurred total score at `step`, its slope, and its curvature made positive so that Newton's method climbs."""
    distance = (np.arange(-REACH, REACH + 1) - (motion @ step)[..., None]) / blur
    bell = np.exp(-(distance**2) / 2) / (blur * np.sqrt(2 * np.pi))
    kernels = np.stack([bell, bell * distance / blur, bell * (distance**2 - 1) / blur**2], axis=2)
    # table[block, i, j] is the i-th derivative in y of the j-th derivative in x.
    table = kernels[:, 1] @ scores @ kernels[:, 0].swapaxes(1, 2)
    slopes, hessians = table[:, [0, 1], [1, 0]], table[:, [[0, 1], [1, 2]], [[2, 1], [1, 0]]]
    values, vectors = np.linalg.eigh((motion.swapaxes(1, 2) @ hessians @ motion).sum(axis=0))
    values = np.abs(values) + 0.002 * np.abs(values).max() + 1e-9
    return float(table[:, 0, 0].sum()), np.einsum("ba,bap->p", slopes, motion), vectors * values @ vectors.T
