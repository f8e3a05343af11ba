import cv2
import numpy as np
import pytest

import emberfuse
from emberfuse.prepare.alignment import estimate_alignment

NARROW = [[110, 60], [410, 60], [410, 285], [110, 285]]


def corner_error(matrix, truth, size):
    corners = (np.array([[[0, 0], [1, 0], [1, 1], [0, 1]]]) * size).astype(np.float64)
    gaps = cv2.perspectiveTransform(corners, matrix) - cv2.perspectiveTransform(corners, truth)
    return np.linalg.norm(gaps, axis=-1).mean()


def turned(degrees, width, centre=(250, 175)):
    return np.roll(cv2.boxPoints((centre, (width, width * 0.75), degrees)), -1, axis=0)


@pytest.mark.parametrize(
    ("outline", "size", "tolerance"),
    [
        pytest.param(NARROW, (160, 120), 0.7, id="narrower"),
        pytest.param(NARROW, (80, 60), 1.5, id="tiny sensor"),
        pytest.param(turned(2.7, 360), (200, 150), 0.7, id="turned"),
        pytest.param(turned(5, 300), (200, 150), 0.7, id="turned further"),
        pytest.param(turned(1, 170, (190, 200)), (160, 120), 0.7, id="telephoto"),
        pytest.param([[120, 40], [380, 40], [380, 300], [120, 300]], (150, 150), 0.7, id="square"),
        pytest.param([[72, 50], [418, 44], [430, 322], [60, 312]], (240, 180), 1.2, id="perspective"),
    ],
)
def test_the_estimate_finds_a_known_transform(scene, photograph, outline, size, tolerance):
    ir, vis = scene(1)
    ir, truth = photograph(ir, outline, size)
    assert corner_error(emberfuse.align(ir=ir, vis=vis).matrix, truth, size) < tolerance


def test_the_infrared_may_have_the_wider_view(scene, photograph):
    ir, vis = scene(2)
    vis, truth = photograph(vis, NARROW, (400, 300))
    assert corner_error(np.linalg.inv(emberfuse.align(ir=ir, vis=vis).matrix), truth, (400, 300)) < 0.7


def test_a_wide_picture_may_be_overhung_above_and_below(scene, photograph):
    ir, vis = scene(3)
    ir, truth = photograph(ir, [[30, 20], [450, 20], [450, 335], [30, 335]], (160, 120))
    truth[1, 2] -= 45
    assert corner_error(emberfuse.align(ir=ir, vis=vis[45:315]).matrix, truth, (160, 120)) < 1


@pytest.mark.parametrize("size", [(480, 360), (160, 120), (160, 128)])
def test_a_registered_pair_gets_exactly_the_plain_fit(scene, size):
    ir, vis = scene(4)
    alignment = emberfuse.align(ir=cv2.resize(ir, size, interpolation=cv2.INTER_AREA), vis=vis)
    x, y = 480 / size[0], 360 / size[1]
    assert alignment.is_plain_fit
    np.testing.assert_allclose(alignment.matrix, [[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]], atol=1e-9)


def test_a_shift_of_a_few_pixels_is_not_taken_for_the_plain_fit(scene):
    ir, vis = scene(4)
    matrix = emberfuse.align(ir=ir[:, 4:], vis=vis[:, :-4]).matrix
    assert corner_error(matrix, np.array([[1, 0, 4], [0, 1, 0], [0, 0, 1.0]]), (476, 360)) < 0.5


@pytest.mark.parametrize("seed", range(3))
def test_unrelated_pictures_are_refused_with_both_remedies(scene, seed):
    with pytest.raises(emberfuse.InputError, match=r"--align fit.*matching points"):
        emberfuse.align(ir=scene(10 + seed)[0][::2, ::2], vis=scene(20 + seed)[1])


def test_many_poor_frames_succeed_where_one_fails(scene, photograph):
    rng, frames = np.random.default_rng(0), []
    for seed in range(8):
        ir, vis = scene(seed)
        ir, truth = photograph(ir, NARROW, (160, 120))
        frames.append((np.float32(ir / 255 + rng.normal(0, 0.35, ir.shape)), np.float32(vis / 255)))
    assert not estimate_alignment(frames[:1]).confident
    together = estimate_alignment(frames)
    assert together.confident
    assert corner_error(together.matrix, truth, (160, 120)) < 2


@pytest.mark.parametrize(
    ("ir_shape", "vis_shape"),
    [((1, 1), (9, 9)), ((16, 16), (17, 23)), ((16, 900), (900, 16)), ((16, 2000), (20, 3000)), ((24, 32), (90, 40))],
)
def test_noise_of_any_shape_is_never_confident(ir_shape, vis_shape):
    rng = np.random.default_rng(0)
    assert not estimate_alignment([(rng.random(ir_shape, np.float32), rng.random(vis_shape, np.float32))]).confident


def test_a_capped_lens_needs_no_alignment_but_yields_none(scene):
    vis, capped = scene(1)[1], np.full((60, 80), 7, np.uint8)
    np.testing.assert_array_equal(emberfuse.fuse(ir=capped, vis=vis, method="max", upscaler="bicubic"), vis)
    with pytest.raises(emberfuse.InputError, match="blank"):
        emberfuse.align(ir=capped, vis=vis)


def test_a_real_camera_s_record_agrees_with_the_estimate(shared_data):
    path = shared_data / "cameras" / "flir_t420.jpg"
    recorded = emberfuse.load("max").preparer.prepare(path).estimates.view.alignment
    estimated = emberfuse.align(ir=path)
    assert estimated.confidence < 1
    error = corner_error(estimated.matrix, recorded.matrix, recorded.ir_shape[::-1])
    assert error < 0.015 * recorded.vis_shape[1]
