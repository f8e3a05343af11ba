"""Estimate from a picture the noise and blur that MDSNet must be told."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from emberfuse.networks.blur_kernels import NO_BLUR
from emberfuse.pair import Plane

BLOCK = 8
COSINES = cv2.dct(np.eye(BLOCK, dtype=np.float32), flags=cv2.DCT_ROWS).T
MOST_BLOCKS = 2048
FLATTEST_SHARE = 0.1
FEWEST_BLOCKS = 16
FINEST_FROM = 10
"""A block's cosine coefficient (i, j) counts as finest from this i + j. The largest is 14."""


def estimate_noise(plane: Plane) -> float:
    """The σ of white noise, in the plane's own unit; 0 for a plane under 8 pixels a side.

    After Ponomarenko et al. (2007): the blocks with the least coarse detail are the flattest, and what they hold at
    the finest frequencies is noise. White noise is independent between frequencies, so the choice does not bias it.
    """
    if min(plane.shape) < BLOCK:
        return 0
    step = max(int(np.sqrt(plane.size / MOST_BLOCKS)), 1)
    blocks = sliding_window_view(plane, (BLOCK, BLOCK))[::step, ::step].reshape(-1, BLOCK, BLOCK)
    # Clipped areas and borders show less noise than the scene has.
    is_clipped = ((blocks == plane.min()) | (blocks == plane.max())).mean(axis=(1, 2)) > 0.25
    blocks = blocks[~is_clipped]
    if len(blocks) == 0:
        return 0
    energy = np.square(COSINES @ blocks @ COSINES.T)
    frequency = np.indices((BLOCK, BLOCK)).sum(axis=0)
    coarse = energy[:, (frequency > 0) & (frequency < FINEST_FROM)].sum(axis=1)
    flattest = np.argsort(coarse)[: max(int(len(blocks) * FLATTEST_SHARE), FEWEST_BLOCKS)]
    return float(np.sqrt(energy[flattest][:, frequency >= FINEST_FROM].mean()))


def default_blur(scale: int) -> float:
    return NO_BLUR
