"""Metrics of whole-picture sums of squares. The sums are exact integers, so a constant has a variance of exactly 0."""

import math

import cv2

from emberfuse.metrics.grey import Grey


def standard_deviation(ir: Grey, vis: Grey, fused: Grey) -> float:
    """SD: the population standard deviation of the fused plane."""
    return math.sqrt(_scatter(fused, fused)) / fused.size


def spatial_frequency(ir: Grey, vis: Grey, fused: Grey) -> float | None:
    """SF: √(mean squared horizontal difference + mean squared vertical difference). It needs 2×2 pixels."""
    if min(fused.shape) < 2:
        return None
    return math.sqrt(_mean_squared_gap(fused[:, 1:], fused[:, :-1]) + _mean_squared_gap(fused[1:], fused[:-1]))


def correlations_of_differences(ir: Grey, vis: Grey, fused: Grey) -> float:
    """SCD: corr(F − B, A) + corr(F − A, B)."""
    total = 0.0
    for source, other in ((ir, vis), (vis, ir)):
        shared = _scatter(fused, source) - _scatter(other, source)
        difference = _scatter(fused, fused) - 2 * _scatter(fused, other) + _scatter(other, other)
        total += _normalise(shared, difference, _scatter(source, source))
    return total


def correlation(ir: Grey, vis: Grey, fused: Grey) -> float:
    """CC: the mean of corr(A, F) and corr(B, F)."""
    own = _scatter(fused, fused)
    return sum(_normalise(_scatter(source, fused), _scatter(source, source), own) for source in (ir, vis)) / 2


def peak_signal_to_noise(ir: Grey, vis: Grey, fused: Grey) -> float | None:
    """PSNR: 10 log₁₀(255² / the mean of the two MSEs). It is undefined for three equal planes."""
    error = (_mean_squared_gap(ir, fused) + _mean_squared_gap(vis, fused)) / 2
    return 10 * math.log10(255**2 / error) if error else None


def _mean_squared_gap(first: Grey, second: Grey) -> float:
    return cv2.norm(first, second, cv2.NORM_L2SQR) / first.size


def _scatter(first: Grey, second: Grey) -> int:
    """The covariance times the squared pixel count."""
    # Σxy = (Σx² + Σy² − Σ(x − y)²) / 2, and OpenCV sums squares of bytes far faster than NumPy sums products.
    squares = cv2.norm(first, cv2.NORM_L2SQR) + cv2.norm(second, cv2.NORM_L2SQR)
    products = round((squares - cv2.norm(first, second, cv2.NORM_L2SQR)) / 2)
    return first.size * products - round(cv2.norm(first, cv2.NORM_L1)) * round(cv2.norm(second, cv2.NORM_L1))


def _normalise(shared: int, first: int, second: int) -> float:
    """A correlation from three scatters. With a constant it is 0."""
    return shared / math.sqrt(first * second) if first and second else 0.0
