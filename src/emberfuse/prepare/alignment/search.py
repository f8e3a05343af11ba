"""The coarse search: slide the narrower view over the wider one, at every scale and a few angles."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from emberfuse.pair import Plane
from emberfuse.prepare.alignment.geometry import Matrix, Shape, centred, scaled_shape, scaling, translation
from emberfuse.prepare.alignment.structure import Camera, Field, correlate, spectrum

SMALLEST_SHARE = 0.3
"""The least that the narrower view may see of the wider one, along the side that it fills most."""
OVERHANG = 0.2
"""How much of the narrower view's width or height may lie outside the wider one."""
OFF_CENTRE_COST, ZOOM_COST = 15.0, 0.3
"""Two cameras of one rig look the same way, and small views match by chance more often, so such guesses rank lower."""


@dataclass(frozen=True)
class Match:
    """One guess at where a camera's view lies within another's."""

    narrow: Camera
    wide: Camera
    matrix: Matrix
    """From the narrow camera's pixels to the wide one's."""
    score: float


def search(narrow: Camera, wide: Camera, angles: Sequence[float], template_pixels: int) -> Iterator[Match]:
    """The best position of `narrow` within `wide` at each scale and angle, scored in units of the noise."""
    template_scale = (template_pixels / narrow.pixels) ** 0.5
    template_shape = scaled_shape(narrow.shape, template_scale)
    placements = [centred(narrow.shape, template_shape, template_scale, angle) for angle in angles]
    templates = [_unit_length(narrow.field(placement, template_shape)) for placement in placements]
    margin = scaled_shape(template_shape, OVERHANG)
    snug_scale = max(np.divide(template_shape, wide.shape))
    # Half a step moves the template's corners by one pixel.
    step = 1 + 4 / np.hypot(*template_shape)

    spectra: dict[Shape, list[list[Plane]]] = {}
    for zoom in step ** np.arange(-2, np.log(1 / SMALLEST_SHARE) / np.log(step)):
        scale = snug_scale * zoom
        scene = wide.field(scaling(scale, scale), scaled_shape(wide.shape, scale))
        scene = np.pad(scene, ((0, 0), (margin[0], 0), (margin[1], 0)))
        # The correlation is circular, so one margin serves both sides.
        padded = _fast_length(scene.shape[1]), _fast_length(scene.shape[2])
        if padded not in spectra:
            spectra[padded] = [spectrum(template, padded) for template in templates]
        scene_spectrum = spectrum(scene, padded)
        noise = _strength_under_template(scene, template_shape, margin)
        rows, columns = noise.shape
        cost = _off_centre(noise.shape, np.hypot(*wide.shape) * scale) * OFF_CENTRE_COST
        for placement, template_spectrum in zip(placements, spectra[padded], strict=True):
            scores = correlate(scene_spectrum, template_spectrum)[:rows, :columns] / noise - cost
            _, peak, _, (x, y) = cv2.minMaxLoc(scores)
            matrix = scaling(1 / scale, 1 / scale) @ translation(x - margin[1], y - margin[0]) @ placement
            yield Match(narrow, wide, matrix, peak - ZOOM_COST * np.log(zoom))


def _strength_under_template(scene: Field, template_shape: Shape, margin: Shape) -> Plane:
    """The scene's root mean square under each position of the template, kept clear of zero in blank places."""
    energy = cv2.copyMakeBorder((scene * scene).mean(axis=0), 0, margin[0], 0, margin[1], cv2.BORDER_CONSTANT)
    rows, columns = np.subtract(energy.shape, template_shape) + 1
    local = cv2.blur(energy, template_shape[::-1], anchor=(0, 0))[:rows, :columns]
    return np.sqrt(local + (0.15 * cv2.mean(energy)[0] + 1e-9))


def _off_centre(shape: Shape, unit: float) -> Plane:
    """The squared distance of each position from the middle one."""
    y, x = ((np.arange(side, dtype=np.float32) - (side - 1) / 2) / float(unit) for side in shape)
    return y[:, None] ** 2 + x**2


def _fast_length(length: int) -> int:
    """Few distinct lengths, so that the templates' spectra are reused, and each quick to transform."""
    return 16 * cv2.getOptimalDFTSize(-(-length // 16))


def _unit_length(field: Field) -> Field:
    return field / (np.linalg.norm(field) + np.float32(1e-6))
