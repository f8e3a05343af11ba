"""A night street, drawn as both cameras would see it: people that only the infrared sees, signs that it does not."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from emberfuse.demo.cameras import thermal_camera, visible_camera
from emberfuse.demo.canvas import HEIGHT, WIDTH, Canvas
from emberfuse.demo.street import draw_street


def draw_night_scene() -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """The infrared picture, H×W, and the visible one, H×W×3 RGB. They are the same at every call."""
    rng, canvas = np.random.default_rng(7), Canvas()
    draw_street(canvas, rng)
    colour, glow, heat = canvas.layers()
    return thermal_camera(heat, rng), visible_camera(colour, glow, rng)


def side_by_side(pictures: dict[str, NDArray[np.uint8]]) -> NDArray[np.uint8]:
    """Pictures of the scene's size in a row, each under its caption."""
    gap, band = 6, 40
    sheet = Image.new("RGB", (len(pictures) * (WIDTH + gap) + gap, HEIGHT + band + gap), "#16181d")
    for index, (caption, picture) in enumerate(pictures.items()):
        left = gap + index * (WIDTH + gap)
        sheet.paste(Image.fromarray(picture), (left, band))
        font = ImageFont.load_default(24)
        ImageDraw.Draw(sheet).text((left + WIDTH / 2, band / 2), caption, "#e8eaf0", font, anchor="mm")
    return np.asarray(sheet)
