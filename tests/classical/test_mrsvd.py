import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emberfuse.classical import mrsvd
from emberfuse.errors import UsageError
from emberfuse.methods.loading import choose_method, load_method
from emberfuse.pair import Pair


def texture(height, width, seed=0, blur=(1.0, 2.0)):
    noise = np.random.default_rng(seed).random((height, width), np.float32)
    return 0.3 * cv2.GaussianBlur(noise, (0, 0), blur[0], sigmaY=blur[1]) + 0.03 * noise + 0.3


planes = st.builds(
    lambda height, width, seed: np.random.default_rng(seed).random((height, width), np.float32),
    st.integers(1, 40),
    st.integers(1, 40),
    st.integers(0, 99),
)


def blocks_of(plane):
    return np.array([plane[row::2, column::2].ravel() for row, column in np.ndindex(2, 2)], np.float64)


@given(planes, st.integers(1, 8))
def test_decomposing_and_rebuilding_returns_the_input(plane, levels):
    before = plane.copy()
    transform = mrsvd.decompose(plane, levels)
    for level in transform[:-1]:
        level.bands[:, 0] = 0
    np.testing.assert_allclose(mrsvd.rebuild(transform), before, atol=1e-5)
    np.testing.assert_array_equal(plane, before)


@given(planes, st.integers(1, 8), st.booleans())
def test_fusing_a_picture_with_itself_returns_it(plane, levels, literal):
    np.testing.assert_allclose(mrsvd.fuse(Pair(plane, plane), levels, literal), plane, atol=1e-5)


def test_a_level_is_the_svd_of_the_blocks():
    plane = texture(480, 640)
    vectors, values, _ = np.linalg.svd(blocks_of(plane), full_matrices=False)
    (level,) = mrsvd.decompose(plane, 1)
    np.testing.assert_allclose(np.abs(level.basis.T @ vectors), np.eye(4), atol=1e-3)
    bands = level.bands.swapaxes(0, 1)
    np.testing.assert_allclose([np.linalg.norm(band) for band in bands], values, rtol=1e-3)


def test_fusion_follows_the_equations_though_the_bases_differ_in_order():
    ir, vis = texture(32, 48, 1, blur=(0.5, 3)), texture(32, 48, 2, blur=(3, 0.5))
    u_ir, u_vis = (np.linalg.svd(blocks_of(plane))[0] for plane in (ir, vis))
    nearest = np.abs(u_ir.T @ u_vis).argmax(axis=0)
    assert list(nearest) == [0, 2, 3, 1]
    u_ir = u_ir[:, nearest] * np.sign((u_ir[:, nearest] * u_vis).sum(axis=0))
    ir_bands, vis_bands = u_ir.T @ blocks_of(ir), u_vis.T @ blocks_of(vis)
    bands = np.where(np.abs(ir_bands) > np.abs(vis_bands), ir_bands, vis_bands)
    bands[0] = (np.abs(u_vis).max() / np.abs(u_ir).max() * ir_bands[0] + vis_bands[0]) / 2
    fused = mrsvd.fuse(Pair(vis, ir), levels=1)
    np.testing.assert_allclose(blocks_of(fused), (u_ir + u_vis) / 2 @ bands, atol=1e-4)


@pytest.mark.parametrize("specks", [0, 1, 20])
def test_a_black_source_with_specks_prints_no_pattern_on_the_other(specks):
    black = np.zeros((64, 64), np.float32)
    black.flat[np.arange(specks) * 2] = 0.1
    fused = mrsvd.fuse(Pair(np.full((64, 64), 0.8, np.float32), black))
    assert np.ptp(fused[8:]) < 0.02
    assert fused[8:].mean() == pytest.approx(0.4, abs=0.04)


def test_the_table_passes_settings_on():
    pair = Pair(texture(40, 50, 1), texture(40, 50, 2))
    fused = load_method(choose_method("mrsvd"), settings={"levels": 3, "literal": True})(pair)
    np.testing.assert_array_equal(fused, mrsvd.fuse(pair, 3, True))
    assert np.abs(fused - mrsvd.fuse(pair, 3)).max() > 0.01
    assert np.abs(fused - mrsvd.fuse(pair, 2, True)).max() > 0.01


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        ("mrsvd", {"level": 3}, "It has: levels, literal"),
        ("max", {"levels": 3}, "It has: none"),
        ("mrsvd", {"literal": "no"}, "like its default, False"),
        ("mrsvd", {"levels": 0}, "from 1 to 16"),
        ("laplacian", {"levels": 5000}, "from 1 to 16"),
    ],
)
def test_wrong_settings_are_refused(method, settings, message):
    with pytest.raises(UsageError, match=message):
        load_method(choose_method(method), settings=settings)(Pair(texture(8, 8), texture(8, 8)))
