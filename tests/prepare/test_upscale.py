import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emberfuse.classical.degradation import degrade, matlab_resize
from emberfuse.errors import UsageError
from emberfuse.networks.blur_kernels import NO_BLUR, gaussian_kernel
from emberfuse.prepare import upscale, upscale_network
from emberfuse.prepare.upscale import enlarge, upscale_to
from emberfuse.prepare.upscale_estimate import estimate_noise


@pytest.fixture(scope="module")
def scene():
    """Overlapping discs with sharp edges, 240×240."""
    rng, canvas = np.random.default_rng(0), np.full((960, 960), 0.3, np.float32)
    for x, y, radius in rng.integers((0, 0, 30), (960, 960, 150), (40, 3)).tolist():
        cv2.circle(canvas, (x, y), radius, rng.uniform(0.15, 0.85), -1)
    return matlab_resize(canvas, (240, 240))


def gain_over_bicubic(upscaled, small, true):
    return 10 * np.log10(np.mean((matlab_resize(small, true.shape) - true) ** 2) / np.mean((upscaled - true) ** 2))


@pytest.mark.parametrize("scale", [2, 3, 4])
@pytest.mark.parametrize(("blur", "noise"), [(NO_BLUR, 0), (1.6, 5)])
def test_the_shipped_networks_beat_bicubic_untold(scene, scale, blur, noise):
    small = degrade(scene, scale, gaussian_kernel(blur), noise, np.random.default_rng(0))
    assert gain_over_bicubic(upscale_to(small, scene.shape), small, scene) > 1.5


def test_the_true_blur_serves_better_than_a_wrong_one(scene):
    small = degrade(scene, 4, gaussian_kernel(2.4), 0, np.random.default_rng(0))
    errors = [np.mean((enlarge(small, 4, blur) - scene) ** 2) for blur in (0, 2.4, 4)]
    assert errors[1] < min(errors[0], errors[2]) / 2


@pytest.mark.parametrize(
    ("shape", "passes"),
    [
        ((30, 40), [2]),
        ((60, 80), [3]),
        ((192, 256), [4]),
        ((48, 96), [3]),
        ((12, 64), [2]),
        ((12, 16), []),
        ((24, 32), []),
    ],
)
def test_any_ratio_takes_at_most_one_pass_and_shifts_nothing(monkeypatch, shape, passes):
    def hill(height, width):
        y, x = (np.indices((height, width)) + 0.5) / np.reshape((height, width), (2, 1, 1))
        return np.exp(-20 * ((x - 0.4) ** 2 + (y - 0.6) ** 2), dtype=np.float32) / 2

    made = []
    monkeypatch.setattr(upscale, "enlarge", lambda ir, scale, *_, **__: made.append(scale) or enlarge(ir, scale))
    np.testing.assert_allclose(upscale_to(hill(24, 32), shape), hill(*shape), atol=0.01)
    assert made == passes


@given(st.integers(1, 12), st.integers(1, 12), st.integers(1, 60), st.integers(1, 60))
def test_any_size_gives_a_plane_of_the_size_asked_for(height, width, new_height, new_width):
    plane = upscale_to(np.random.default_rng(0).random((height, width), np.float32), (new_height, new_width))
    assert (plane.shape, plane.dtype, plane.flags.c_contiguous) == ((new_height, new_width), np.float32, True)
    assert 0 <= plane.min() <= plane.max() <= 1


@pytest.mark.parametrize("scale", [2, 3, 4])
def test_tiles_leave_no_seam(monkeypatch, scene, scale):
    whole = enlarge(scene[:71, :90], scale)
    monkeypatch.setattr(upscale_network, "TILE", 32)
    np.testing.assert_allclose(enlarge(scene[:71, :90], scale), whole, atol=1e-6)


@pytest.mark.parametrize("noise", [0, 2, 5, 15])
def test_noise_is_estimated_beside_edges_and_black_borders(scene, noise):
    noisy = scene + np.random.default_rng(0).normal(0, noise / 255, scene.shape).astype(np.float32)
    assert 255 * estimate_noise(np.pad(noisy.clip(0, 1), 60)) == pytest.approx(noise, rel=0.15, abs=0.1)


@pytest.mark.parametrize("settings", [{"blur": -1}, {"blur": 2.5}, {"blur": np.nan}, {"noise": -1}, {"noise": np.inf}])
def test_settings_outside_the_training_range_are_refused(scene, settings):
    with pytest.raises(UsageError, match=next(iter(settings))):
        enlarge(scene, 2, **settings)
