import numpy as np
import pytest
import torch
from scipy import ndimage

from emberfuse.classical.degradation import crop_to_multiple, degrade
from emberfuse.networks.blur_kernels import NO_BLUR, gaussian_kernel


@pytest.mark.parametrize("scale", [2, 3, 4])
def test_a_picture_is_blurred_then_shrunk_with_antialiasing(scale):
    rng = np.random.default_rng(0)
    plane = crop_to_multiple(rng.random((50, 63), np.float32), scale)
    blurred = torch.tensor(ndimage.gaussian_filter(plane, 1.6, mode="nearest", radius=7))[None, None]
    expected = torch.nn.functional.interpolate(blurred, (50 // scale, 63 // scale), mode="bicubic", antialias=True)
    small = degrade(plane, scale, gaussian_kernel(1.6), 0, rng, rounded=False)
    np.testing.assert_allclose(small, expected[0, 0], atol=1e-5)


def test_noise_comes_after_rounding_and_is_not_clipped():
    rng = np.random.default_rng(0)
    nearly_black = np.full((400, 400), 0.4 / 255, np.float32)
    assert not degrade(nearly_black, 2, gaussian_kernel(NO_BLUR), 0, rng).any()
    noisy = 255 * degrade(nearly_black, 2, gaussian_kernel(NO_BLUR), 5, rng)
    assert (noisy.mean(), noisy.std()) == pytest.approx((0, 5), abs=0.1)
