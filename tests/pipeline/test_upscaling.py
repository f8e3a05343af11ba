import av
import cv2
import numpy as np
import pytest
import tifffile
from click.testing import CliRunner
from PIL import Image

import emberfuse
from emberfuse.cli import main
from emberfuse.networks.mdsnet import MDSNet
from emberfuse.weights import Header
from emberfuse.weights.tensor_file import serialise


def waves(scale=1):
    """A smooth 24×32 picture in [0, 1], sampled `scale` times as finely."""
    y, x = (np.indices((24 * scale, 32 * scale)) + 0.5) / scale
    return 0.5 + 0.4 * np.cos(np.pi * x / 16) * np.cos(np.pi * y / 24)


LEVELS = np.rint(255 * waves()).astype(np.uint8)


def run(*arguments):
    return CliRunner().invoke(main, ["upscale", *map(str, arguments)])


@pytest.mark.parametrize(
    ("dtype", "low", "span"),
    [
        (np.uint8, 0, 255),
        (np.uint16, 7900, 500),
        (np.uint16, 0, 65535),
        (np.int16, -300, 500),
        (np.float32, 0, 1),
        (np.float32, 0.5, 0.002),
        (np.float32, -12, 30),
        (np.float64, 293, 0.5),
    ],
)
def test_type_and_unit_are_kept(dtype, low, span):
    values = low + span * waves()
    large = emberfuse.upscale((values if np.dtype(dtype).kind == "f" else np.rint(values)).astype(dtype), scale=3)
    assert large.dtype == dtype
    np.testing.assert_allclose(large, low + span * waves(3), atol=0.008 * span)
    assert len(np.unique(large)) > (150 if dtype == np.uint8 else 300)


@pytest.mark.parametrize("value", [np.uint8(0), np.uint8(77), np.uint8(255), np.uint16(8001), np.float32(21.5)])
def test_a_flat_picture_stays_flat(value):
    np.testing.assert_allclose(emberfuse.upscale(np.full((9, 13), value), 4), np.full((36, 52), value), rtol=1e-6)


def test_a_very_hot_pixel_leaves_faint_detail_elsewhere_intact():
    counts = np.rint(8000 + 100 * waves()).astype(np.uint16)
    counts[0, 0] = 65535
    np.testing.assert_allclose(emberfuse.upscale(counts, 2)[:, 30:], 8000 + 100 * waves(2)[:, 30:], atol=1.5)


def test_missing_data_neither_spreads_nor_rings():
    celsius = (20 + 10 * waves()).astype(np.float32)
    celsius[5:9, 6:12] = np.nan
    expected = 20 + 10 * waves(2)
    expected[10:18, 12:24] = np.nan
    np.testing.assert_allclose(emberfuse.upscale(celsius, 2), expected, atol=0.2)
    assert np.isnan(emberfuse.upscale(np.full((3, 3), np.nan), 2)).all()


def test_noise_is_given_in_the_pictures_own_unit():
    noisy = waves() + np.random.default_rng(0).normal(0, 0.02, (24, 32))
    kelvin = emberfuse.upscale(280 + 50 * noisy, 2, noise=1)
    np.testing.assert_allclose((kelvin - 280) / 50, emberfuse.upscale(noisy, 2, noise=0.02), atol=1e-4)
    assert np.std(kelvin - 50 * waves(2)) < np.std(emberfuse.upscale(280 + 50 * noisy, 2, noise=0) - 50 * waves(2)) / 2


def test_colour_is_kept():
    def colours(scale):
        return np.dstack([255 * waves(scale), 255 - 255 * waves(scale), 0 * waves(scale) + 40])

    np.testing.assert_allclose(emberfuse.upscale(np.rint(colours(1)).astype(np.uint8), 2), colours(2), atol=2.5)


def test_a_wrong_scale_and_too_large_a_result_are_refused():
    with pytest.raises(emberfuse.UsageError, match="2, 3 or 4"):
        emberfuse.upscale(LEVELS, 5)
    with pytest.raises(emberfuse.InputError, match="would have 256 megapixels"):
        emberfuse.upscale(np.zeros((4000, 4000), np.uint8), 4)


def test_a_users_weights_run_at_their_own_scale_only(tmp_path):
    settings = {"scale": 2, "width": 4, "depth": 3, "residual": True}
    weights = tmp_path / "weights.safetensors"
    weights.write_bytes(serialise(MDSNet(**settings), Header("mdsnet", settings)))
    bicubic = cv2.resize(LEVELS, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    np.testing.assert_allclose(emberfuse.upscale(LEVELS, 2, weights=weights), bicubic, atol=1)
    with pytest.raises(emberfuse.InputError, match="upscales by 2, not 4"):
        emberfuse.upscale(LEVELS, 4, weights=weights)


def test_fusing_upscales_with_the_network():
    edge = np.where(np.add(*np.indices((24, 32))) > 28, 200, 50).astype(np.uint8)
    dark = np.tile(np.arange(128, dtype=np.uint8) // 8, (96, 1))
    fused = emberfuse.fuse(ir=edge, vis=dark, method="max", align="fit")
    np.testing.assert_allclose(fused, np.maximum(emberfuse.upscale(edge, 4), dark), atol=1)


def test_the_command_keeps_sixteen_bits_and_replaces_nothing(tmp_path):
    counts, source, output = (8000 + 500 * waves()).astype(np.uint16), tmp_path / "ir.png", tmp_path / "large.png"
    Image.fromarray(counts).save(source)
    assert run(source, "-o", output, "--scale", 2, "--blur", 1, "--noise", 3).exit_code == 0
    np.testing.assert_array_equal(Image.open(output), emberfuse.upscale(counts, 2, blur=1, noise=3))
    assert "exists already" in run(source, "-o", output).stderr
    assert "is an input" in run(source, "-o", source, "--overwrite").stderr
    assert "no format for uint16" in run(source, "-o", tmp_path / "large.jpg").stderr
    assert sorted(tmp_path.iterdir()) == [source, output]


def test_a_folder_lists_its_failures_and_a_rerun_does_only_what_is_missing(tmp_path):
    folder, output = tmp_path / "ir", tmp_path / "ir" / "large"
    (folder / "day 2").mkdir(parents=True)
    for name in ("a.bmp", "twin.png", "twin.jpg"):
        Image.fromarray(LEVELS).save(folder / name)
    tifffile.imwrite(folder / "day 2" / "b.tif", (20 * waves()).astype(np.float32))
    (folder / "empty.png").touch()
    first = run(folder, "-o", output)
    assert (first.exit_code, "2 upscaled, 0 up to date, 2 failed" in first.stderr) == (1, True)
    assert tifffile.imread(output / "day 2" / "b.tiff").shape == (96, 128)
    (output / "a.png").unlink()
    assert "1 upscaled, 1 up to date, 2 failed" in run(folder, "-o", output).stderr
    assert "0 upscaled, 0 up to date, 4 failed" in run(folder, "-o", output, "--scale", 2).stderr


def write_clip(path, frame, pixel_format):
    with av.open(path, "w") as container:
        stream = container.add_stream("ffv1", 10, width=32, height=24, pix_fmt=pixel_format)
        for _ in range(3):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, pixel_format)))
        container.mux(stream.encode())
    return path


def test_a_video_keeps_its_timing_and_is_never_cut_to_eight_bits(tmp_path):
    assert run(write_clip(tmp_path / "ir.mkv", LEVELS, "gray"), "-o", tmp_path / "large.mp4").exit_code == 0
    with av.open(tmp_path / "large.mp4") as container:
        frames = list(container.decode(video=0))
    assert [frame.time for frame in frames] == pytest.approx([0, 0.1, 0.2])
    assert np.abs(frames[1].to_ndarray(format="rgb24")[..., 0] - 255 * waves(4)).mean() < 2
    deep = write_clip(tmp_path / "deep.mkv", LEVELS + np.uint16(8000), "gray16le")
    assert "over 8 bits" in run(deep, "-o", tmp_path / "deep.mp4").stderr
    assert not (tmp_path / "deep.mp4").exists()
