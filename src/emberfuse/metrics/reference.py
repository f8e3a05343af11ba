"""The metrics written plainly, in double precision, for tests and benchmarks. It needs the `dev` extra.

Each function takes the infrared, visible and fused planes as floats on 0 to 255.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, signal
from skimage.measure import shannon_entropy
from skimage.metrics import structural_similarity

Image = NDArray[np.float64]
SOBEL = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]])
TINY = 1e-10


def blur_directly(image: Image, taps: Image) -> Image:
    """One 2-D convolution with valid borders, as the field's evaluators do it."""
    return signal.convolve2d(image, np.outer(taps, taps), "valid")


def blur_separably(image: Image, taps: Image) -> Image:
    """The same result from two 1-D passes."""
    margin = len(taps) // 2
    return ndimage.convolve1d(ndimage.convolve1d(image, taps, 0), taps, 1)[margin:-margin, margin:-margin]


def common_scores(
    ir: Image, vis: Image, fused: Image, blur: Callable[[Image, Image], Image] = blur_directly
) -> dict[str, float]:
    """The eight metrics that fusion papers print."""
    window = {"gaussian_weights": True, "sigma": 1.5, "use_sample_covariance": False, "data_range": 255}
    return {
        "EN": shannon_entropy(fused),
        "SD": fused.std(),
        "SF": np.sqrt(np.mean(np.diff(fused, axis=0) ** 2) + np.mean(np.diff(fused, axis=1) ** 2)),
        "MI": _mutual_information(ir, fused) + _mutual_information(vis, fused),
        "SCD": _correlation(fused - vis, ir) + _correlation(fused - ir, vis),
        "VIF": _fidelity(ir, fused, blur) + _fidelity(vis, fused, blur),
        "Qabf": _edge_transfer(ir, vis, fused),
        "SSIM": (structural_similarity(ir, fused, **window) + structural_similarity(vis, fused, **window)) / 2,
    }


def other_scores(ir: Image, vis: Image, fused: Image) -> dict[str, float]:
    """CC, PSNR, Q, L and N."""
    return {
        "CC": (_correlation(ir, fused) + _correlation(vis, fused)) / 2,
        "PSNR": 10 * np.log10(255**2 / np.mean([(ir - fused) ** 2, (vis - fused) ** 2])),
    } | _edge_shares(np.stack([ir, vis, fused]))


def _correlation(first: Image, second: Image) -> float:
    return np.corrcoef(first.ravel(), second.ravel())[0, 1] if np.ptp(first) and np.ptp(second) else 0.0


def _mutual_information(first: Image, second: Image) -> float:
    joint = np.histogram2d(first.ravel(), second.ravel(), 256, [(0, 256), (0, 256)])[0] / first.size
    independent = np.outer(joint.sum(1), joint.sum(0))
    seen = joint > 0
    return np.sum(joint[seen] * np.log2(joint[seen] / independent[seen]))


def _fidelity(source: Image, fused: Image, blur: Callable[[Image, Image], Image]) -> float:
    kept = offered = 0.0
    for size in (17, 9, 5, 3):
        taps = signal.windows.gaussian(size, size / 5)
        taps /= taps.sum()
        if size < 17:
            source, fused = blur(source, taps)[::2, ::2], blur(fused, taps)[::2, ::2]
        source_mean, fused_mean = blur(source, taps), blur(fused, taps)
        source_variance = np.maximum(blur(source**2, taps) - source_mean**2, 0)
        fused_variance = np.maximum(blur(fused**2, taps) - fused_mean**2, 0)
        covariance = blur(source * fused, taps) - source_mean * fused_mean
        gain = np.maximum(covariance / (source_variance + TINY), 0)
        gain[(source_variance < TINY) | (fused_variance < TINY)] = 0
        noise = np.maximum(fused_variance - gain * covariance, TINY)
        kept += np.log10(1 + gain**2 * source_variance / (noise + 2)).sum()
        offered += np.log10(1 + source_variance / 2).sum()
    return kept / offered


def _weaker_over_stronger(sources: Image, fused: Image) -> Image:
    return np.minimum(sources, fused) / np.maximum(np.maximum(sources, fused), TINY)


def _edge_transfer(*planes: Image) -> float:
    gx = np.stack([signal.correlate2d(plane, SOBEL, "same") for plane in planes])
    gy = np.stack([signal.correlate2d(plane, -SOBEL.T, "same") for plane in planes])
    strength = np.hypot(gx, gy)
    angle = np.where(gx == 0, np.pi / 2, np.arctan(gy / np.where(gx == 0, 1, gx)))
    ratio = _weaker_over_stronger(strength[:2], strength[2])
    alignment = 1 - np.abs(angle[:2] - angle[2]) / (np.pi / 2)
    quality = 0.9994 / (1 + np.exp(-15 * (ratio - 0.5))) * 0.9879 / (1 + np.exp(-22 * (alignment - 0.8)))
    return np.average(quality, weights=strength[:2])


def _edge_shares(planes: Image) -> dict[str, float]:
    gx, gy = (ndimage.correlate(planes, kernel[None] / 8, mode="mirror") for kernel in (SOBEL, SOBEL.T))
    strength = np.sqrt(gx**2 + gy**2)
    angle = np.arctan2(gx, gy) % np.pi
    ratio = _weaker_over_stronger(strength[:2], strength[2])
    alignment = np.abs(np.abs(angle[:2] - angle[2]) - np.pi / 2) * 2 / np.pi
    quality = np.sqrt(0.9999 / (1 + np.exp(-19 * (ratio - 0.5))) * 0.9995 / (1 + np.exp(-22 * (alignment - 0.5))))
    weight = np.where(strength[:2] < 2, 0.001, strength[:2] ** 1.5)
    stronger = strength[2] > strength[:2].max(0)
    parts = {"Q": quality, "L": (1 - quality) * ~stronger, "N": (1 - quality) * stronger}
    return {key: np.average(part, weights=weight) for key, part in parts.items()}
