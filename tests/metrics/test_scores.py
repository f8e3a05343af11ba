import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

from emberfuse.errors import InputError, UsageError
from emberfuse.metrics import METRICS, reference, score_planes

# From an independent implementation, in the order of METRICS.
PUBLIC_PAIRS = {
    ("msrs", "max"): "7.1348 72.0314 21.4424 7.5367 1.6951 1.0105 .7948 .6189 .6074 11.2599 .9392 .0608 .0001",
    ("msrs", "mean"): "6.4548 38.2473 10.9450 3.5112 1.1060 .6280 .3802 .6167 .6581 14.2699 .6542 .3458 0",
    ("tno", "max"): "6.5679 45.2268 9.5797 6.4617 1.6988 .8599 .5569 .7238 .3188 12.8609 .6580 .3419 .0001",
    ("tno", "mean"): "6.4363 23.3148 6.6524 2.1229 1.7660 .5100 .3315 .7955 .3971 15.8708 .6320 .3680 0",
}
PUBLIC_FILES = {"msrs": "msrs/test/{}/00055D.png", "tno": "tno/{}/01.png"}
RULES = {
    "max": np.maximum,
    "mean": lambda ir, vis: ((ir.astype(int) + vis) // 2).astype(np.uint8),
    "sharpened": lambda ir, vis: cv2.addWeighted(vis, 2, cv2.blur(ir, (3, 3)), -1, 0),
    "inverted": lambda ir, vis: 255 - vis,
}


def scene(seed, shape, contrast):
    """Blobs and grain. A high contrast clips it into flat black and white areas, where rounding errors show."""
    rng = np.random.default_rng(seed)
    blobs = cv2.GaussianBlur(rng.normal(size=shape), (0, 0), 9)
    return np.clip(128 + contrast * blobs / blobs.std() + rng.normal(0, 2, shape), 0, 255).astype(np.uint8)


@pytest.mark.parametrize(("data", "rule"), PUBLIC_PAIRS)
def test_public_pairs_give_the_independent_values(shared_data, data, rule):
    ir, vis = (
        np.array(Image.open(shared_data / PUBLIC_FILES[data].format(side)).convert("L")) for side in ("ir", "vi")
    )
    expected = dict(zip(METRICS, map(float, PUBLIC_PAIRS[data, rule].split()), strict=True))
    assert score_planes(ir, vis, RULES[rule](ir, vis)) == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("shape", "contrast"), [((41, 41), 40), ((67, 131), 3), ((120, 97), 2000), ((211, 450), 60), ((900, 50), 300)]
)
def test_every_metric_agrees_with_the_plain_form(shape, contrast, rule):
    ir, vis = scene(1, shape, contrast), scene(2, shape, contrast)
    planes = [ir, vis, RULES[rule](ir, vis)]
    floats = [plane.astype(float) for plane in planes]
    expected = reference.common_scores(*floats, reference.blur_separably) | reference.other_scores(*floats)
    assert score_planes(*planes) == pytest.approx(expected, abs=5e-4)


def test_the_two_plain_blurs_agree():
    image, taps = scene(0, (20, 30), 50).astype(float), np.array([0.1, 0.2, 0.4, 0.2, 0.1])
    np.testing.assert_allclose(reference.blur_directly(image, taps), reference.blur_separably(image, taps))


def test_a_chessboard_by_hand():
    board = (np.indices((12, 12)).sum(0) % 2 * 200).astype(np.uint8)
    scores = score_planes(board, np.zeros_like(board), board, ["EN", "SD", "SF", "MI", "SCD", "CC", "PSNR"])
    psnr = 20 * math.log10(255 / 100)
    assert scores == pytest.approx({"EN": 1, "SD": 100, "SF": 200 * 2**0.5, "MI": 1, "SCD": 1, "CC": 0.5, "PSNR": psnr})


@given(array_shapes(min_dims=2, max_dims=2, max_side=48).flatmap(lambda shape: arrays(np.uint8, (3, *shape))))
def test_any_planes_give_finite_values_or_none_whichever_source_comes_first(planes):
    ir, vis, fused = planes
    scores = score_planes(ir, vis, fused)
    assert all(value is None or math.isfinite(value) for value in scores.values())
    assert scores["Q"] + scores["L"] + scores["N"] == pytest.approx(1)
    assert score_planes(vis, ir, fused) == pytest.approx(scores, abs=1e-5)


@given(st.integers(0, 255), st.integers(0, 255))
def test_a_constant_source_leaves_vif_undefined_and_correlates_with_nothing(level, other):
    flat, textured = np.full((50, 60), level, np.uint8), scene(0, (50, 60), 40)
    assert score_planes(flat, textured, textured, ["VIF", "CC"]) == {"VIF": None, "CC": pytest.approx(0.5)}
    assert score_planes(flat, flat, np.full_like(flat, other), ["EN", "SD", "SCD"]) == {"EN": 0, "SD": 0, "SCD": 0}


@pytest.mark.parametrize(("key", "side"), [("SF", 2), ("SSIM", 11), ("VIF", 41)])
def test_a_window_that_does_not_fit_leaves_its_metric_undefined(key, side):
    planes = np.random.default_rng(0).integers(0, 256, (3, side, 64), np.uint8)
    assert score_planes(*planes, [key])[key] is not None
    assert score_planes(*planes[:, 1:], [key])[key] is None


def test_views_score_as_their_copies():
    planes = [scene(seed, (90, 100), 40)[::-1, ::2].T for seed in range(3)]
    assert score_planes(*planes) == score_planes(*(plane.copy() for plane in planes))


def test_wrong_planes_and_keys_are_refused():
    plane = np.zeros((4, 4), np.uint8)
    with pytest.raises(InputError, match="fused plane is float32"):
        score_planes(plane, plane, plane.astype(np.float32))
    with pytest.raises(InputError, match=r"infrared plane is uint8 \(3, 4\)"):
        score_planes(plane[1:], plane, plane)
    with pytest.raises(UsageError, match="no metric 'qabf'"):
        score_planes(plane, plane, plane, ["qabf"])
