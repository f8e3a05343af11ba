"""Estimate from a picture the noise and the blur that MDSNet must be told."""

import math

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from emberfuse.pair import Plane

BLOCK = 8
MOST_BLOCKS, FEWEST_BLOCKS = 2048, 16
FLATTEST_SHARE = 0.1
COSINES = cv2.dct(np.eye(BLOCK, dtype=np.float32), flags=cv2.DCT_ROWS).T
FREQUENCY = np.indices((BLOCK, BLOCK)).sum(axis=0)
COARSE, MIDDLE, FINE = (FREQUENCY >= 1) & (FREQUENCY <= 5), (FREQUENCY >= 6) & (FREQUENCY <= 8), FREQUENCY >= 11
TEXTURE_FADE = 0.3
"""The most of its energy in the middle band that a texture keeps in the fine one. White noise keeps all of it."""

CLEAN_AND_NOISY = (1.5 / 255, 4 / 255)
BLURS_PER_SCALE = (0.05, 0.3)


def estimate_noise(plane: Plane) -> float:
    """The σ of white noise, in the plane's own unit; 0 for a plane under 8 pixels a side.

    After Ponomarenko et al. (2007): the blocks with the least coarse detail are the flattest, and their finest
    cosine coefficients are noise. We take off what fine texture, such as grass, would leave there.
    """
    if min(plane.shape) < BLOCK:
        return 0
    step = max(math.isqrt(plane.size // MOST_BLOCKS), 1)
    blocks = sliding_window_view(plane, (BLOCK, BLOCK))[::step, ::step].reshape(-1, BLOCK, BLOCK)
    # Clipped areas and borders show less noise than the scene has.
    blocks = blocks[((blocks == plane.min()) | (blocks == plane.max())).mean(axis=(1, 2)) <= 0.25]
    if len(blocks) == 0:
        return 0
    energy = np.square(COSINES @ blocks @ COSINES.T)
    flattest = np.argsort(energy[:, COARSE].sum(axis=1))[: max(int(len(blocks) * FLATTEST_SHARE), FEWEST_BLOCKS)]
    middle, fine = (float(energy[flattest][:, band].mean()) for band in (MIDDLE, FINE))
    return math.sqrt(max(fine - TEXTURE_FADE * middle, 0) / (1 - TEXTURE_FADE))


def default_blur(scale: int, noise: float) -> float:
    """The σ to assume, in upscaled pixels: none for a clean picture, and a mild blur for a noisy one.

    A picture cannot show whether the lens or the scene was soft. Undoing a blur that is not there makes a clean
    picture ring, while in a noisy one the network holds back, so a mild guess still beats bicubic.
    """
    return scale * float(np.interp(noise, CLEAN_AND_NOISY, BLURS_PER_SCALE))
