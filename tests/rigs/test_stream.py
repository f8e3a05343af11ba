import numpy as np
import pytest

import emberfuse

OUTLINE = [[110, 60], [410, 60], [410, 285], [110, 285]]
DARK = np.zeros((48, 64), np.uint8)


def counts(level=8000, span=500):
    return np.tile(np.linspace(level, level + span, 64), (48, 1)).astype(np.uint16)


def test_registered_8_bit_frames_fuse_as_pictures_do(scene):
    fuser = emberfuse.load("mean")
    stream = fuser.stream()
    for ir, vis in map(scene, range(2)):
        np.testing.assert_array_equal(stream(ir=ir, vis=vis), fuser(ir=ir, vis=vis))


def test_bgr_frames_give_the_same_picture_in_bgr():
    vis = np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8)
    rgb = emberfuse.load("max").stream()(ir=counts(), vis=vis)
    bgr = emberfuse.load("max", bgr=True).stream()(ir=counts(), vis=vis[..., ::-1])
    np.testing.assert_array_equal(bgr, rgb[..., ::-1])


def test_a_stream_upscales_bicubically(scene):
    ir, vis = scene(0)
    expected = emberfuse.fuse(ir=ir[::2, ::2], vis=vis, method="max", align="fit", upscaler="bicubic")
    np.testing.assert_array_equal(emberfuse.load("max", align="fit").stream()(ir=ir[::2, ::2], vis=vis), expected)


@pytest.mark.parametrize("black_hot", [False, True])
@pytest.mark.parametrize("heat", [700, 5000])
def test_a_hot_object_that_comes_and_goes_does_not_make_the_scene_flicker(heat, black_hot):
    fuser = emberfuse.load("max", black_hot=black_hot)
    stream, frames = fuser.stream(), [counts() for _ in range(30)]
    for frame in frames[3::2]:
        frame[:8, :32] = 8250 - heat if black_hot else 8250 + heat

    def largest_change(fuse):
        return np.abs(np.diff([fuse(ir=frame, vis=DARK)[10:].astype(int) for frame in frames], axis=0)).max()

    assert largest_change(fuser) > 20
    assert largest_change(stream) <= 2


def test_the_tone_follows_a_slow_drift():
    stream = emberfuse.load("max").stream()
    for level in [*range(8000, 8200, 2), *[8200] * 80]:
        last = stream(ir=counts(level), vis=DARK)
    np.testing.assert_allclose(last, emberfuse.fuse(ir=counts(8200), vis=DARK, method="max"), atol=2)


@pytest.mark.parametrize("before", [counts(3000), counts(0, 0), counts(100, 60000)], ids=["cold", "empty", "wide"])
def test_a_wholly_new_scene_is_shown_at_once(before):
    stream = emberfuse.load("max").stream()
    stream(ir=before, vis=DARK)
    np.testing.assert_array_equal(stream(ir=counts(), vis=DARK), emberfuse.fuse(ir=counts(), vis=DARK, method="max"))


def test_a_closed_shutter_leaves_the_tone_alone():
    stream = emberfuse.load("max").stream()
    first = stream(ir=counts(), vis=DARK)
    stream(ir=counts(8400, 0), vis=DARK)
    np.testing.assert_array_equal(stream(ir=counts(), vis=DARK), first)


def test_a_deep_visible_frame_is_not_brightened_when_the_scene_darkens():
    stream = emberfuse.load("max").stream()
    stream(ir=DARK, vis=counts(1, 4000))
    assert stream(ir=DARK, vis=counts(1, 1000)).max() == round(1001 / 4095 * 255)


def test_the_alignment_waits_for_a_good_frame_and_then_stays(scene, photograph):
    ir, vis = scene(1)
    ir, truth = photograph(ir, OUTLINE, (160, 120))
    stream = emberfuse.load("max").stream()
    stream(ir=np.zeros_like(ir), vis=vis)
    with pytest.raises(emberfuse.InputError, match="--align fit"):
        stream(ir=ir, vis=scene(2)[1])
    assert stream.alignment is None
    stream(ir=ir, vis=vis)
    found = stream.alignment
    np.testing.assert_allclose(found.matrix, truth, atol=0.7)
    stream(ir=ir, vis=scene(2)[1])
    assert stream.alignment is found


def test_calibrating_takes_several_frames(scene, photograph):
    stream = emberfuse.load("max").stream()
    stream.calibrate((photograph(ir, OUTLINE, (160, 120))[0], vis) for ir, vis in map(scene, range(2)))
    assert stream.alignment.matrix[0, 0] == pytest.approx(300 / 160, abs=0.01)


def test_a_change_of_size_is_refused():
    stream = emberfuse.load("max").stream()
    stream(ir=counts(), vis=DARK)
    with pytest.raises(emberfuse.InputError, match="change size"):
        stream(ir=counts()[:20], vis=DARK[:20])
