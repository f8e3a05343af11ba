import gc
import threading
import tracemalloc
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from PIL import Image

import emberfuse
from emberfuse.pipeline.files import fuse_paths


def numbered(count, left, shape=(32, 48)):
    """Frames whose left or right half has the level 20 + 8 × their number."""
    frames = np.zeros((count, *shape), np.uint8)
    half = slice(None, shape[1] // 2) if left else slice(shape[1] // 2, None)
    frames[:, :, half] = (20 + 8 * np.arange(count) % 232)[:, None, None]
    return frames


def numbers(frames):
    """The numbers of the infrared (left) and the visible (right) frames that went into each fused one."""
    return (np.rint((frames[:, 16, column, 1] - 20) / 8).astype(int).tolist() for column in (8, 40))


@pytest.fixture
def fuse(run, tmp_path):
    return lambda ir, vis, *more, name="out.mp4": run(
        "fuse", "--ir", ir, "--vis", vis, "-o", tmp_path / name, "--method", "max", *more
    )


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.mp4"


@pytest.fixture
def write_folder(tmp_path):
    def write(name, frames):
        (tmp_path / name).mkdir()
        for number, frame in enumerate(frames, start=1):
            Image.fromarray(frame).save(tmp_path / name / f"{number}.png")
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("ir_rate", "expected"),
    [(9, [0, 1, 2, 3, 4, 4, 5, 6, 7, 8]), (20, range(0, 20, 2)), (3, [0, 0, 1, 1, 1, 1, 2, 2, 2, 2])],
)
def test_frames_of_different_rates_are_matched_by_time(fuse, write_clip, read_clip, out, ir_rate, expected):
    result = fuse(write_clip("ir.mp4", numbered(ir_rate, True), ir_rate), write_clip("vis.mp4", numbered(10, False)))
    times, frames = read_clip(out)
    assert (result.exit_code, result.stderr) == (0, "")
    np.testing.assert_allclose(times, np.arange(10) / 10)
    assert list(numbers(frames)) == [list(expected), list(range(10))]


@pytest.mark.parametrize("name", ["out.mp4", "out.MOV", "out.mkv"])
def test_a_variable_rate_and_a_late_clock_keep_the_visible_timing(fuse, write_clip, read_clip, tmp_path, name):
    moments = np.array([0, 0.033, 0.1, 0.41, 0.43, 0.88])
    fuse(
        write_clip("ir.mp4", numbered(10, True)),
        write_clip("vis.mkv", numbered(6, False), times=moments + 5),
        name=name,
    )
    times, frames = read_clip(tmp_path / name)
    np.testing.assert_allclose(times, moments, atol=0.001)
    assert next(numbers(frames)) == [0, 0, 1, 4, 4, 9]


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.avi", "mpeg4"), ("a.avi", "libx264"), ("a.h264", "libx264"), ("a.ts", "libx264"), ("12:30 ü&.mkv", "ffv1")],
)
def test_other_containers_and_names(fuse, write_clip, read_clip, out, name, codec):
    vis = write_clip(name, numbered(10, False), codec=codec, pix_fmt="yuv420p")
    result = fuse(write_clip("ir.mp4", numbered(10, True)), vis)
    assert (result.exit_code, result.stderr) == (0, "")
    assert list(numbers(read_clip(out)[1])) == [list(range(10))] * 2


@pytest.mark.parametrize(("ir_count", "vis_count"), [(6, 15), (15, 6)])
def test_different_lengths_are_fused_over_the_overlap(fuse, write_clip, read_clip, out, ir_count, vis_count):
    result = fuse(write_clip("ir.mp4", numbered(ir_count, True)), write_clip("vis.mp4", numbered(vis_count, False)))
    assert result.exit_code == 0
    assert f"infrared lasts {ir_count / 10:.2f} s and the visible {vis_count / 10:.2f} s" in result.stderr
    assert len(read_clip(out)[0]) == 6


def test_an_odd_size_gains_one_row_and_column_so_that_it_plays(fuse, write_clip, read_clip, out):
    fuse(write_clip("ir.mp4", numbered(3, True, (33, 47))), write_clip("vis.mp4", numbered(3, False, (33, 47))))
    with av.open(str(out)) as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == ("h264", "yuv420p", 48, 34)
    assert read_clip(out)[1][2, -1, -1, 1] == pytest.approx(36, abs=2)


@pytest.mark.parametrize(("degrees", "mirrored"), [(90, False), (180, False), (-90, False), (0, True), (90, True)])
def test_a_turned_clip_comes_out_upright(fuse, write_clip, read_clip, out, degrees, mirrored):
    upright = np.zeros((32, 48), np.uint8)
    upright[:16, :16] = 200
    stored = np.rot90(upright[:, ::-1] if mirrored else upright, -degrees // 90).copy()
    vis = write_clip("vis.mp4", [stored], adjust=lambda stream: stream.set_display_rotation(degrees, hflip=mirrored))
    fuse(write_clip("ir.mp4", [upright * 0]), vis)
    assert np.abs(read_clip(out)[1][0, ..., 1] - upright).mean() < 2


@pytest.mark.parametrize(
    ("name", "codec"),
    [("vis.mp4", "aac"), ("vis.mov", "pcm_s16le"), ("vis.mkv", "flac"), ("vis.ts", "aac"), ("vis.avi", "pcm_s16le")],
)
def test_the_visible_clip_s_sound_is_kept_in_step_and_cut_to_length(fuse, write_clip, out, name, codec):
    fuse(write_clip("ir.mp4", numbered(10, True)), write_clip(name, numbered(20, False), sound=codec))
    with av.open(str(out)) as container:
        pieces = list(container.decode(audio=0))
    samples = np.concatenate([piece.to_ndarray()[0] for piece in pieces])
    assert pieces[0].time + np.argmax(samples > 0.2) / 48000 == pytest.approx(0.5, abs=0.005)
    assert len(samples) / 48000 == pytest.approx(1, abs=0.11)
    assert np.abs(np.fft.rfft(samples, 48000)).argmax() == 440


@pytest.mark.parametrize(
    "tags", [{}, {"colorspace": 1, "color_primaries": 1, "color_trc": 1}, {"colorspace": 6, "color_range": 2}]
)
@pytest.mark.parametrize("pix_fmt", ["yuv420p", "yuv444p"])
def test_colours_do_not_shift(fuse, write_clip, read_clip, out, tags, pix_fmt):
    colours = np.uint8([[[200, 40, 40], [30, 180, 60], [40, 60, 210], [10, 10, 10], [245, 245, 245]]])
    picture = colours.repeat(32, axis=0).repeat(32, axis=1)
    fuse(write_clip("ir.mp4", [picture[..., 0] * 0]), write_clip("vis.mp4", [picture], pix_fmt=pix_fmt, **tags))
    np.testing.assert_allclose(read_clip(out)[1][0, 16, 16::32], colours[0], atol=3)
    with av.open(str(out)) as container:
        assert container.streams.video[0].codec_context.colorspace == tags.get("colorspace", 2)


@pytest.mark.parametrize("tags", [{}, {"color_range": 2}, {"codec": "ffv1", "pix_fmt": "gray"}])
def test_grey_keeps_its_levels(fuse, write_clip, read_clip, out, tags):
    levels = np.uint8([[0, 16, 128, 235, 255]])
    picture = levels.repeat(32, axis=0).repeat(32, axis=1)
    fuse(write_clip("ir.mkv", [picture], **tags), write_clip("vis.mp4", [picture * 0]))
    np.testing.assert_allclose(read_clip(out)[1][0, 16, 16::32, 1], levels[0], atol=1)


def test_pixels_that_are_not_square_stay_so(fuse, write_clip, out):
    fuse(
        write_clip("ir.mp4", numbered(2, True)),
        write_clip("vis.mp4", numbered(2, False), sample_aspect_ratio=Fraction(4, 3)),
    )
    with av.open(str(out)) as container:
        assert container.streams.video[0].sample_aspect_ratio == Fraction(4, 3)


@pytest.mark.parametrize("pix_fmt", ["yuv420p", "yuv420p10le"])
def test_a_false_colour_clip_is_read_as_heat(fuse, write_clip, read_clip, out, pix_fmt):
    heat = np.tile(np.arange(256, dtype=np.uint8), (32, 1))
    rainbow = cv2.applyColorMap(heat, cv2.COLORMAP_JET)[..., ::-1].copy()
    fuse(write_clip("ir.mp4", [rainbow * 0, rainbow], pix_fmt=pix_fmt), write_clip("vis.mp4", [heat * 0] * 2))
    assert np.abs(read_clip(out)[1][1, ..., 1] - heat).mean() < 3


@pytest.mark.parametrize(("flags", "rate"), [((), 30), (("--fps", 8.7), 8.7)])
def test_folders_play_in_natural_order_at_the_given_rate(fuse, write_folder, read_clip, out, flags, rate):
    fuse(write_folder("ir", numbered(12, True)), write_folder("vis", numbered(12, False)), *flags)
    times, frames = read_clip(out)
    np.testing.assert_allclose(times, np.arange(12) / rate, atol=1e-6)
    assert list(numbers(frames)) == [list(range(12))] * 2


def test_a_folder_of_infrared_goes_with_a_visible_clip(fuse, write_folder, write_clip, read_clip, out):
    fuse(write_folder("ir", numbered(12, True)), write_clip("vis.mp4", numbered(6, False)), "--fps", 20)
    assert next(numbers(read_clip(out)[1])) == [0, 2, 4, 6, 8, 10]


def test_a_damaged_or_lone_frame_is_listed_and_the_rest_are_fused(fuse, write_folder, read_clip, out):
    ir, vis = write_folder("ir", numbered(5, True)), write_folder("vis", numbered(6, False))
    (ir / "1.png").write_bytes(b"")
    result = fuse(ir, vis)
    assert result.exit_code == 1 and "1.png" in result.stderr and "6.png" in result.stderr
    assert next(numbers(read_clip(out)[1])) == [1, 2, 3, 4]


@pytest.mark.parametrize("pix_fmt", ["gray16le", "gray14le", "yuv420p16le", None])
def test_16_bit_infrared_gets_full_contrast_and_no_flicker(fuse, write_clip, write_folder, read_clip, out, pix_fmt):
    frames = np.tile(np.linspace(7900, 8700, 64).astype(np.uint16), (12, 48, 1))
    frames[1::2, :8, :16] = 15000
    ir = write_clip("ir.mkv", frames, codec="ffv1", pix_fmt=pix_fmt) if pix_fmt else write_folder("ir", frames)
    fuse(ir, write_clip("vis.mp4", np.zeros((12, 48, 64), np.uint8)))
    scene = read_clip(out)[1][:, 24:, :, 1].mean(axis=1)
    assert scene[:, 0].max() < 8 and scene[:, -1].min() > 235
    assert len(np.unique(scene[0].round())) > 50
    assert np.abs(np.diff(scene.mean(axis=1))).max() < 1.5


def test_few_frames_are_alive_however_long_the_clip(write_clip, tmp_path):
    def peak_bytes(count):
        clip = write_clip(f"{count}.mp4", numbered(count, True, (120, 160)))
        tracemalloc.start()
        # Anything that only the cycle collector frees would pile up, since it does not see a frame's size.
        gc.disable()
        try:
            emberfuse.fuse_files(ir=clip, vis=clip, output=tmp_path / f"fused{count}.mp4", method="max")
            assert sum(isinstance(thing, av.VideoFrame) for thing in gc.get_objects()) < 40
            return tracemalloc.get_traced_memory()[1]
        finally:
            gc.enable()
            tracemalloc.stop()

    assert peak_bytes(40) + 200_000 > peak_bytes(400)


def test_an_interrupt_leaves_no_file_and_no_thread(write_clip, tmp_path, out):
    clip, threads = write_clip("clip.mp4", numbered(40, True), sound="aac"), threading.active_count()

    def interrupting(frames, total):
        assert total == 40
        yield next(frames)
        yield next(frames)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fuse_paths(clip, clip, out, emberfuse.Options(method="max"), progress=interrupting)
    assert list(tmp_path.iterdir()) == [clip]
    assert threading.active_count() == threads


@pytest.mark.parametrize("name", ["cut.mp4", "cut.avi", "cut.mkv"])
@pytest.mark.parametrize("share", [0, 0.6])
def test_an_empty_or_cut_clip_is_refused(fuse, write_clip, out, name, share):
    noise = np.random.default_rng(0).integers(0, 256, (20, 64, 64), np.uint8)
    good, cut = write_clip("good.mp4", noise), write_clip(name, noise)
    cut.write_bytes(cut.read_bytes()[: int(share * cut.stat().st_size)])
    result = fuse(cut, good)
    assert result.exit_code == 1 and name in result.stderr and result.stderr.count("\n") == 1
    assert not out.exists()


def test_wrong_calls_are_refused_before_any_work(fuse, run, write_clip, write_folder, tmp_path, out):
    clip, folder = write_clip("clip.mp4", numbered(2, True)), write_folder("frames", numbered(2, True))
    for result, remedy in [
        (fuse(clip, clip, name="out.png"), ".mp4"),
        (fuse(clip, clip, name="out.avi"), ".mp4"),
        (fuse(clip, clip, "--fps", 5), "own timing"),
        (fuse(folder, clip, "--fps", 0), "Give a rate"),
        (fuse(folder / "1.png", clip), "clips or folders"),
        (fuse(folder / "1.png", folder / "2.png", "--fps", 5, name="out.png"), "not a video"),
        (run("fuse", "--ir", clip, "-o", out, "--method", "max"), "--vis"),
    ]:
        assert result.exit_code == 2 and remedy in result.stderr
    assert sorted(tmp_path.iterdir()) == [clip, folder]


def test_no_clip_is_replaced_unasked_and_no_input_ever(fuse, write_clip, out):
    clip = write_clip("clip.mp4", numbered(2, True))
    out.write_text("mine")
    assert "--overwrite" in fuse(clip, clip).stderr
    assert "is an input" in fuse(clip, clip, "--overwrite", name="clip.mp4").stderr
    assert out.read_text() == "mine"
    assert fuse(clip, clip, "--overwrite").exit_code == 0
