import cv2
import numpy as np
import pytest

from emberfuse.classical.pixelwise import maximum, mean
from emberfuse.pair import Pair
from emberfuse.prepare import reduction
from emberfuse.prepare.reduction import fuse_reduced


def texture(shape, seed=0):
    return np.random.default_rng(seed).uniform(0.3, 0.7, shape).astype(np.float32)


@pytest.mark.parametrize("shape", [(64, 64), (101, 67), (1, 999), (999, 2)])
def test_a_picture_fused_with_itself_returns_and_the_method_sees_little(shape):
    plane, sizes = texture(shape), []

    def method(pair):
        sizes.append(pair.ir.size)
        return mean(pair)

    assert fuse_reduced(method, Pair(plane, plane), None, max_pixels=100) == pytest.approx(plane, abs=1e-5)
    assert 100 / 4 < max(sizes) <= 100


def test_each_place_takes_the_stronger_sources_detail():
    ir, vis = np.full((2, 128, 128), 0.5, np.float32)
    checks = np.indices((128, 64)).sum(axis=0) % 2 - 0.5
    ir[:, :64] += 0.4 * checks
    vis[:, :64] -= 0.1 * checks
    vis[:, 64:] += 0.2 * checks
    fused = fuse_reduced(mean, Pair(vis, ir), None, max_pixels=32 * 32)
    assert fused[:, :48] == pytest.approx(ir[:, :48], abs=0.002)
    assert fused[:, 80:] == pytest.approx(vis[:, 80:], abs=0.002)


def test_a_small_infrared_never_reaches_the_full_size_and_the_finest_detail_stays():
    vis, ir, asked = texture((256, 256)), np.full((16, 16), 0.1, np.float32), []

    def ir_at(shape):
        asked.append(shape)
        return cv2.resize(ir, shape[::-1])

    fused = fuse_reduced(maximum, Pair(vis, ir, lambda _: ir_at(vis.shape)), ir_at, max_pixels=64 * 64)
    assert asked == [(64, 64)]
    assert fused == pytest.approx(vis, abs=1e-5)


def test_strips_leave_no_seams(monkeypatch):
    pair = Pair(texture((61, 50)), texture((61, 50), seed=1))
    whole = fuse_reduced(maximum, pair, None, max_pixels=1000)
    monkeypatch.setattr(reduction, "strips", lambda plane: [slice(top, top + 7) for top in range(0, len(plane), 7)])
    assert fuse_reduced(maximum, pair, None, max_pixels=1000) == pytest.approx(whole, abs=1e-3)
