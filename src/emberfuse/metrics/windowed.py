"""Metrics of local means and variances under Gaussian windows, with valid borders.

SSIM: Wang et al. (2004). Pixel-domain VIF: Sheikh and Bovik (2006).
"""

from typing import NamedTuple

import cv2
import numpy as np

from emberfuse.metrics.grey import Grey, Map

SSIM_WINDOW = 11
SSIM_SIGMA = 1.5
VIF_WINDOWS = (17, 9, 5, 3)
VIF_NOISE = 2.0
VIF_SMALLEST_SIDE = 41
"""What leaves one window at the fourth scale."""
FLAT_VARIANCE = 0.01
"""Below this, a variance in single precision may be nothing but rounding."""


class _Local(NamedTuple):
    """A plane with its mean and variance in each window."""

    plane: Map
    mean: Map
    variance: Map


class _Window:
    def __init__(self, size: int, sigma: float) -> None:
        self.kernel = cv2.getGaussianKernel(size, sigma, cv2.CV_32F)
        self.margin = size // 2

    def mean(self, plane: Map) -> Map:
        blurred = np.asarray(cv2.sepFilter2D(plane, -1, self.kernel, self.kernel), np.float32)
        return blurred[self.margin : -self.margin, self.margin : -self.margin]

    def describe(self, plane: Map) -> _Local:
        mean = np.ascontiguousarray(self.mean(plane))
        return _Local(plane, mean, self.mean(plane * plane) - mean * mean)

    def covariance(self, first: _Local, second: _Local) -> Map:
        return self.mean(first.plane * second.plane) - first.mean * second.mean


def structural_similarity(ir: Grey, vis: Grey, fused: Grey, data_range: float = 255) -> float | None:
    """SSIM: the mean over both sources. It needs 11×11 pixels."""
    if min(fused.shape) < SSIM_WINDOW:
        return None
    window = _Window(SSIM_WINDOW, SSIM_SIGMA)
    light_floor, contrast_floor = (0.01 * data_range) ** 2, (0.03 * data_range) ** 2
    result = window.describe(_centre(fused))
    result_light = result.mean + _level(fused)
    total = 0.0
    for plane in (ir, vis):
        source = window.describe(_centre(plane))
        light = source.mean + _level(plane)
        similarity = (2 * light * result_light + light_floor) / (light**2 + result_light**2 + light_floor)
        similarity *= 2 * window.covariance(source, result) + contrast_floor
        similarity /= source.variance + result.variance + contrast_floor
        total += float(similarity.mean())
    return total / 2


def information_fidelity(ir: Grey, vis: Grey, fused: Grey) -> float | None:
    """VIF: the sum over both sources. It needs 41×41 pixels, and is undefined if a source is constant."""
    if min(fused.shape) < VIF_SMALLEST_SIDE:
        return None
    planes = [_centre(plane) for plane in (ir, vis, fused)]
    kept, offered = np.zeros(2), np.zeros(2)
    for scale, size in enumerate(VIF_WINDOWS):
        window = _Window(size, size / 5)
        if scale:
            planes = [np.ascontiguousarray(window.mean(plane)[::2, ::2]) for plane in planes]
        *sources, result = (window.describe(plane) for plane in planes)
        for index, source in enumerate(sources):
            information = _information(source.variance, result.variance, window.covariance(source, result))
            kept[index] += information[0]
            offered[index] += information[1]
    return float(np.sum(kept / offered)) if offered.all() else None


def _information(source: Map, result: Map, covariance: Map) -> tuple[float, float]:
    """From local variances: the information about the source that the result holds, and that the source holds."""
    textured = source > FLAT_VARIANCE
    # The result is modelled as gain × source + noise. This is the variance of the first term; a negative gain is 0.
    explained = np.maximum(covariance, 0) ** 2 / np.maximum(source, FLAT_VARIANCE)
    explained *= textured
    noise = np.maximum(result - explained, 0) + VIF_NOISE
    return float(np.log(1 + explained / noise).sum()), float(np.log(1 + source * textured / VIF_NOISE).sum())


def _level(plane: Grey) -> int:
    return round(cv2.norm(plane, cv2.NORM_L1) / plane.size)


def _centre(plane: Grey) -> Map:
    """Variances are differences of squares, which single precision holds far better around zero."""
    return np.subtract(plane, _level(plane), dtype=np.float32)
