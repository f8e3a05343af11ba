"""Turn a registered pair into a misaligned one whose true transform is known."""

import cv2
import numpy as np

from emberfuse.pair import Plane
from emberfuse.prepare.alignment.geometry import Matrix, centred, corners, project, stretch, translation


def misalign(ir: Plane, rng: np.random.Generator) -> tuple[Plane, Matrix]:
    """A smaller infrared camera's picture, and the matrix from its pixels to those of the registered pair.

    It has ½ to ¼ of the resolution, sees 55% to 100% of the width, and is offset by up to 10% and turned by up to 3°.
    Draws that would see beyond the picture, and so have a black border, are drawn again.
    """
    height, width = ir.shape
    reduction = rng.uniform(2, 4)
    share = rng.uniform(0.55, 1)
    for attempt in range(10_000):
        # The widest views leave little room, so the range of offsets and angles closes in until one fits.
        room = 0.99**attempt
        offset = rng.uniform(-0.1, 0.1, 2) * (width, height) * room
        view = translation(*offset) @ centred(ir.shape, ir.shape, share, rng.uniform(-3, 3) * room)
        outline = project(view, corners(ir.shape)) + 0.5
        if (outline >= 0).all() and (outline <= (width, height)).all():
            break
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    seen = cv2.warpAffine(ir, view[:2], (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    small = cv2.resize(seen, (round(width / reduction), round(height / reduction)), interpolation=cv2.INTER_AREA)
    return np.rint(small.clip(0, 1) * 255) / np.float32(255), view @ stretch(small.shape, ir.shape)
