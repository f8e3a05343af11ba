"""Give the fused plane the visible picture's colour."""

import cv2
import numpy as np

from emberfuse.prepare.planes import Levels, as_rgb, luma, strips


def recolour(picture: Levels, old_luma: Levels, new_luma: Levels) -> Levels:
    """`picture` with its chroma and hue, and with `new_luma` in place of its own, `old_luma`.

    Adding the change of luma to each channel equals a round trip through YCbCr, without its rounding.
    """
    result = np.empty(picture.shape, np.uint8)
    for rows in strips(picture):
        _recolour_into(result[rows], picture[rows], old_luma[rows], new_luma[rows])
    return result


def _recolour_into(result: Levels, picture: Levels, old_luma: Levels, new_luma: Levels) -> None:
    cv2.add(picture, as_rgb(cv2.subtract(new_luma, old_luma)), dst=result)
    cv2.subtract(result, as_rgb(cv2.subtract(old_luma, new_luma)), dst=result)
    clipped = np.flatnonzero(cv2.absdiff(luma(result), new_luma) > 1)
    if clipped.size:
        colours = picture.reshape(-1, 3).take(clipped, axis=0)
        result.reshape(-1, 3)[clipped] = _within_gamut(colours, old_luma.take(clipped), new_luma.take(clipped))


def _within_gamut(colours: Levels, old_luma: Levels, new_luma: Levels) -> Levels:
    """Pale N×3 colours just enough to fit. Clipping one channel would lose luma, and turn amber into yellow."""
    chroma = colours.T.astype(np.float32, order="C")
    chroma -= old_luma
    target = new_luma.astype(np.float32)
    room_above = (255 - target) / np.maximum(chroma.max(axis=0), 1)
    room_below = target / np.maximum(-chroma.min(axis=0), 1)
    chroma *= np.minimum(room_above, room_below)
    chroma += target + 0.5
    return chroma.astype(np.uint8).T
