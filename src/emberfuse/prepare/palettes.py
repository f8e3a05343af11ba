"""Recognise a false-colour infrared picture, and read the heat back from its colours."""

from functools import cache

import cv2
import numpy as np

from emberfuse.io.images import Pixels
from emberfuse.prepare.planes import Levels, sample, to_levels

GREY = "grey"

_OPENCV_PALETTES = ("inferno", "magma", "plasma", "viridis", "cividis", "parula", "turbo", "jet", "hot", "rainbow")
# Thermal cameras' palettes, as colours at even steps from cold to hot.
_CAMERA_PALETTES = {
    "ironbow": "000000 16006b 4e0097 7d00a8 a40aa0 c51e88 dd3763 f05440 fe731c ff9303 "
    "ffb200 ffcf0c ffe73b fcf98d ffffff",
    "iron": "000000 0d0075 4b0096 83009d b00198 ca1482 dd3353 e95010 f27102 f99202 feb600 fed60a ffee58 fffff6",
    "flir-rainbow": "000000 850085 ba01d5 2f00a6 0055b1 00dcdc 00915f 1a6400 9ab800 c7af00 "
    "8b2f00 96110c cc2b26 e78f8b ffffff",
}
_FAINT, _STRONG = 12, 32
"""Levels between a pixel's highest and lowest channel: above JPEG's colour noise, and above a tint."""
_CAPTION_SHARE = 0.2
"""The most of a grey picture that captions, logos and colour bars may cover."""
_MATCH_DISTANCE = 14
"""The furthest, in levels, that a typical coloured pixel lies from its palette after JPEG compression."""


@cache
def palette_colours(name: str) -> Levels:
    """256×3 RGB, from cold to hot."""
    if name in _CAMERA_PALETTES:
        steps = np.frombuffer(bytes.fromhex(_CAMERA_PALETTES[name]), np.uint8).reshape(-1, 3)
        channels = [np.interp(range(256), np.linspace(0, 255, len(steps)), channel) for channel in steps.T]
        return np.stack(channels, axis=1).round().astype(np.uint8)
    ramp = np.arange(256, dtype=np.uint8)[:, None]
    if name == GREY:
        return ramp.repeat(3, axis=1)
    colours = cv2.applyColorMap(ramp, getattr(cv2, f"COLORMAP_{name.upper()}"))[:, 0, ::-1]
    return colours[::-1] if name == "rainbow" else colours  # OpenCV's starts at red, which cameras show for hot.


def estimate_palette(pixels: Pixels) -> str | None:
    """The palette's name, `GREY` for a picture that is grey or nearly so, or `None` for unknown colours."""
    if pixels.ndim == 2:
        return GREY
    colours = _as_levels(np.ascontiguousarray(sample(pixels, 600))).reshape(-1, 3)
    colourfulness = np.ptp(np.ascontiguousarray(colours.T), axis=0)
    coloured = colourfulness > _FAINT
    if np.count_nonzero(coloured) < 0.02 * len(colours):
        return GREY
    misses = {name: _nearest(colours, name)[1] for name in (GREY, *_CAMERA_PALETTES, *_OPENCV_PALETTES)}
    best = min(misses, key=lambda name: misses[name].mean())
    if np.median(misses[best][coloured]) < _MATCH_DISTANCE:
        return best
    return GREY if np.mean(colourfulness > _STRONG) < _CAPTION_SHARE else None


def invert_palette(pixels: Pixels, name: str) -> Levels:
    """The place of each pixel's colour in the palette, from 0 to 255."""
    packed = cv2.cvtColor(_as_levels(pixels), cv2.COLOR_RGB2RGBA).view(np.uint32)[..., 0]
    distinct, positions = np.unique(packed, return_inverse=True)
    colours = distinct.view(np.uint8).reshape(-1, 4)[:, :3]
    places = [_nearest(part, name)[0] for part in np.array_split(colours, 1 + len(colours) // 4096)]
    return np.concatenate(places).astype(np.uint8)[positions]


def _nearest(colours: Levels, name: str) -> tuple[np.ndarray, np.ndarray]:
    """For N×3 colours, the nearest place in the palette and the distance to it."""
    wanted, palette = colours.astype(np.float32), palette_colours(name).astype(np.float32)
    places = (np.square(palette).sum(axis=1) - wanted @ (2 * palette.T)).argmin(axis=1)
    return places, np.linalg.norm(wanted - palette[places], axis=1)


def _as_levels(pixels: Pixels) -> Levels:
    return pixels if pixels.dtype == np.uint8 else to_levels(pixels, 65535 if pixels.dtype == np.uint16 else 1)
