"""Metrics of local means and variances under Gaussian windows, with valid borders.

SSIM: Wang et al. (2004). Pixel-domain VIF: Sheikh and Bovik (2006).
"""

from typing import NamedTuple

import cv2
import numpy as np

from emberfuse.metrics.grey import Grey, Map, bands

SSIM_WINDOW = 11
SSIM_SIGMA = 1.5
LIGHT_FLOOR = (0.01 * 255) ** 2
CONTRAST_FLOOR = (0.03 * 255) ** 2
VIF_WINDOWS = (17, 9, 5, 3)
VIF_NOISE = 2.0
VIF_SMALLEST_SIDE = 41
"""What leaves one window at the fourth scale."""
FLAT_VARIANCE = 0.01
"""Below this, a variance in single precision may be nothing but rounding."""


class _Local(NamedTuple):
    """A plane's statistics in each window."""

    mean: Map
    variance: Map
    centred: Map
    """The plane less its overall level. Variances are differences of squares, which round far less around zero."""
    centred_mean: Map


class _Window:
    def __init__(self, size: int, sigma: float) -> None:
        self.kernel = cv2.getGaussianKernel(size, sigma, cv2.CV_32F)
        self.margin = size // 2

    def mean(self, plane: Grey | Map) -> Map:
        blurred = np.asarray(cv2.sepFilter2D(plane, cv2.CV_32F, self.kernel, self.kernel), np.float32)
        return blurred[self.margin : -self.margin, self.margin : -self.margin]

    def describe(self, plane: Grey | Map) -> _Local:
        level = round(cv2.norm(plane, cv2.NORM_L1) / plane.size)
        centred = np.subtract(plane, level, dtype=np.float32)
        mean = np.ascontiguousarray(self.mean(centred))
        return _Local(mean + level, self.mean(centred**2) - mean**2, centred, mean)

    def covariance(self, first: _Local, second: _Local) -> Map:
        return self.mean(first.centred * second.centred) - first.centred_mean * second.centred_mean


def structural_similarity(ir: Grey, vis: Grey, fused: Grey) -> float | None:
    """SSIM: the mean over both sources. It needs 11×11 pixels."""
    if min(fused.shape) < SSIM_WINDOW:
        return None
    window = _Window(SSIM_WINDOW, SSIM_SIGMA)
    total, count = 0.0, 0
    for band in bands((ir, vis, fused), window.margin):
        *sources, result = (window.describe(plane) for plane in band)
        for source in sources:
            light = (2 * source.mean * result.mean + LIGHT_FLOOR) / (source.mean**2 + result.mean**2 + LIGHT_FLOOR)
            spread = source.variance + result.variance + CONTRAST_FLOOR
            total += float(np.sum(light * (2 * window.covariance(source, result) + CONTRAST_FLOOR) / spread))
            count += light.size
    return total / count


def information_fidelity(ir: Grey, vis: Grey, fused: Grey) -> float | None:
    """VIF: the sum over both sources. It needs 41×41 pixels, and is undefined if a source is flat."""
    if min(fused.shape) < VIF_SMALLEST_SIDE:
        return None
    planes: list[Grey | Map] = [ir, vis, fused]
    information = np.zeros((2, 2))
    for scale, size in enumerate(VIF_WINDOWS):
        window = _Window(size, size / 5)
        if scale:
            planes = [np.ascontiguousarray(window.mean(plane)[::2, ::2]) for plane in planes]
        for band in bands(planes, window.margin):
            *sources, result = (window.describe(plane) for plane in band)
            information += [
                _information(source.variance, result.variance, window.covariance(source, result)) for source in sources
            ]
    kept, offered = information.T
    return float(np.sum(kept / offered)) if offered.all() else None


def _information(source: Map, result: Map, covariance: Map) -> tuple[float, float]:
    """From local variances: the information about the source that the result holds, and that the source holds."""
    source = _zero_up_to(source, FLAT_VARIANCE)
    # The result is modelled as gain × source + noise. This is the variance of the first term; a negative gain is 0.
    explained = _zero_up_to(covariance, FLAT_VARIANCE) ** 2 * (source > 0) / (source + 1e-10)
    noise = _zero_up_to(result - explained, 0) + VIF_NOISE
    return float(cv2.log(1 + explained / noise).sum()), float(cv2.log(1 + source / VIF_NOISE).sum())


def _zero_up_to(values: Map, limit: float) -> Map:
    return np.asarray(cv2.threshold(values, limit, 0, cv2.THRESH_TOZERO)[1], np.float32)
