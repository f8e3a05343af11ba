"""Turn the drawn layers into what each camera would record."""

import cv2
import numpy as np
from numpy.typing import NDArray

from emberfuse.demo.canvas import HEIGHT, WIDTH
from emberfuse.demo.street import LAMPS


def visible_camera(colour: np.ndarray, glow: np.ndarray, rng: np.random.Generator) -> NDArray[np.uint8]:
    """Moonlight, the cones of the lamps, and the haze around every light."""
    y, x = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32)
    lamplight = np.zeros_like(x)
    for lamp_x, lamp_y in LAMPS:
        drop = np.maximum(y - lamp_y, 0)
        lamplight += (
            np.exp(-np.square((x - lamp_x) / (14 + 0.42 * drop))) * np.minimum(drop / 12, 1) * np.exp(-drop / 420)
        )
    light = np.array([0.2, 0.23, 0.34], np.float32) + lamplight[..., None] * np.array([1.05, 0.82, 0.45], np.float32)
    light += 1.6 * cv2.blur(cv2.blur(glow, (45, 45)), (45, 45))
    haze = 0.45 * cv2.GaussianBlur(glow, (0, 0), 4) + lamplight[..., None] * np.array([0.07, 0.055, 0.025], np.float32)
    return _expose(colour * light * (1 + 0.05 * _mottle(rng, 0.8))[..., None] + glow + haze * (1 - glow), rng)


def thermal_camera(heat: np.ndarray, rng: np.random.Generator) -> NDArray[np.uint8]:
    """Uneven surfaces, through a softer lens."""
    uneven = heat * (1 + 0.03 * _mottle(rng, 1.2) + 0.03 * _mottle(rng, 9))
    return _expose(cv2.GaussianBlur(uneven, (0, 0), 0.9), rng)


def _mottle(rng: np.random.Generator, size: float) -> np.ndarray:
    spots = cv2.GaussianBlur(rng.standard_normal((HEIGHT, WIDTH), np.float32), (0, 0), size)
    return spots / spots.std()


def _expose(scene: np.ndarray, rng: np.random.Generator) -> NDArray[np.uint8]:
    return (255 * scene + 0.6 * rng.standard_normal(scene.shape, np.float32)).clip(0, 255).round().astype(np.uint8)
