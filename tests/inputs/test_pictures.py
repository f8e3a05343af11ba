import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps

import emberfuse


def ycbcr(pixels):
    return (
        np.asarray(pixels, float)
        @ np.array([[0.299, 0.587, 0.114], [-0.1687, -0.3313, 0.5], [0.5, -0.4187, -0.0813]]).T
    )


def as_rgb(grey):
    return np.dstack([grey] * 3)


def test_colour_is_the_fused_luma_with_the_visible_chroma(scene, fuse):
    fused = fuse()
    unclipped = fused.max(axis=2) < 255
    assert np.abs(ycbcr(fused)[..., 0] - scene.brighter).max() <= 1.5
    assert np.abs(ycbcr(fused) - ycbcr(scene.vis))[unclipped][:, 1:].max() <= 1
    assert np.array_equal(fuse(grey=True), scene.brighter)


def save_with_pillow(mode, **settings):
    return lambda path, grey: Image.fromarray(grey).convert(mode).save(path, **settings)


def save_planar(dtype, gain):
    return lambda path, grey: tifffile.imwrite(
        path, np.stack([grey] * 3).astype(dtype) * gain, photometric="rgb", planarconfig="separate", compression="lzw"
    )


GREY_FILES = {
    "rgb.png": save_with_pillow("RGB"),
    "rgba.png": save_with_pillow("RGBA"),
    "alpha.png": save_with_pillow("LA"),
    "palette.png": save_with_pillow("P"),
    "plain.BMP": save_with_pillow("RGB"),
    "lzw.tif": save_with_pillow("L", compression="tiff_lzw"),
    "rgba.tif": save_with_pillow("RGBA"),
    "planar.tif": save_planar(np.uint8, 1),
    "inverted.tif": lambda path, grey: tifffile.imwrite(path, 255 - grey, photometric="miniswhite"),
    "lossless.webp": save_with_pillow("RGB", lossless=True),
    "plain.pgm": save_with_pillow("L"),
    "png_inside.jpg": save_with_pillow("L", format="PNG"),
    "unit.npy": lambda path, grey: np.save(path, grey / 255),
    "unit.tif": lambda path, grey: tifffile.imwrite(path, grey / 255),
}


@pytest.mark.parametrize("name", GREY_FILES)
def test_grey_is_the_same_however_it_is_stored(scene, fuse, name):
    GREY_FILES[name](f"ir_{name}", scene.ir)
    GREY_FILES[name](f"vis_{name}", scene.grey)
    assert np.array_equal(fuse(f"ir_{name}", f"vis_{name}"), scene.brighter)


def test_cmyk_jpeg(scene, fuse):
    Image.fromarray(scene.vis).convert("CMYK").save("vis.jpg", quality=100)
    assert np.abs(fuse(vis="vis.jpg") - fuse()).mean() < 1


@pytest.mark.parametrize("name", ["turned.jpg", "turned.tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(scene, name, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    Image.fromarray(scene.vis).save(name, exif=exif)
    with Image.open(name) as image:
        upright = np.asarray(ImageOps.exif_transpose(image))
        expected = emberfuse.fuse(ir=upright[..., 0], vis=upright, method="max")
    assert upright.shape[:2] == ((160, 120) if orientation > 4 else (120, 160))
    assert np.array_equal(emberfuse.fuse(ir=upright[..., 0], vis=name, method="max"), expected)
    with Image.open(name) as image:
        assert np.array_equal(emberfuse.fuse(ir=upright[..., 0], vis=image, method="max"), expected)


def test_turned_files_give_an_upright_file(scene, fuse):
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(np.rot90(scene.ir)).save("ir.jpg", exif=exif, quality=100)
    tifffile.imwrite("vis.tif", np.rot90(scene.grey) * np.uint16(257), extratags=[(274, "H", 1, 6)])
    assert np.abs(fuse("ir.jpg", "vis.tif") - scene.brighter).max() <= 2


@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (4, 1), (2, 3), (3, 3), (3, 97), (31, 17)])
def test_any_size(fuse, shape):
    rng = np.random.default_rng(0)
    ir, vis = rng.integers(256, size=shape, dtype=np.uint8), rng.integers(100, 140, size=(*shape, 3), dtype=np.uint8)
    Image.fromarray(ir).save("ir.png")
    Image.fromarray(ir * np.uint16(20)).save("deep.png")
    Image.fromarray(vis).save("vis.png")
    assert np.abs(ycbcr(fuse())[..., 0] - np.maximum(ir, ycbcr(vis)[..., 0])).max() <= 1.5
    assert fuse("deep.png", method="mrsvd", style="thermal", balance=0.5).shape == vis.shape


@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_source_shows_the_other(scene, fuse, level):
    Image.new("L", (160, 120), level).save("blank.png")
    Image.fromarray(np.full((120, 160), level * 257, np.uint16)).save("deep.png")
    assert np.array_equal(fuse(ir="blank.png"), scene.vis)
    assert np.array_equal(fuse(ir="deep.png"), scene.vis)
    assert np.array_equal(fuse(vis="blank.png"), scene.ir)
    scores = emberfuse.score(ir="blank.png", vis="blank.png", fused="blank.png")
    assert all(value is None or np.isfinite(value) for value in scores.values())


def test_8_bit_infrared_is_not_stretched(scene, fuse):
    Image.fromarray(100 + scene.ir // 8).save("dull.png")
    assert np.array_equal(fuse("dull.png", grey=True, balance=1), 100 + scene.ir // 8)


@pytest.mark.parametrize("flaw", ["tint", "noise", "caption"])
def test_nearly_grey_infrared_is_grey(scene, fuse, flaw):
    ir = as_rgb(scene.ir).astype(float)
    if flaw == "tint":
        ir += (6, -1, -10)
    elif flaw == "noise":
        ir += np.random.default_rng(0).normal(0, 5, ir.shape)
    else:
        ir[:12] = (255, 200, 0)
    Image.fromarray(ir.clip(0, 255).astype(np.uint8)).save("ir.jpg", quality=95)
    assert np.abs(fuse("ir.jpg", grey=True) - scene.brighter)[16:].mean() < 3


RAW_FILES = {
    "narrow.png": lambda path, heat: Image.fromarray((7900 + 500 * heat).astype(np.uint16)).save(path),
    "fourteen.pgm": lambda path, heat: cv2.imwrite(path, (2000 + 12000 * heat).astype(np.uint16)),
    "big_endian.tif": lambda path, heat: tifffile.imwrite(path, (7900 + 500 * heat).astype(">u2"), byteorder=">"),
    "signed.tif": lambda path, heat: tifffile.imwrite(path, (3000 * heat - 900).astype(np.int16)),
    "colour.png": lambda path, heat: cv2.imwrite(path, as_rgb(7900 + 500 * heat).astype(np.uint16)),
    "celsius.tif": lambda path, heat: tifffile.imwrite(path, np.float32(30 * heat - 12), compression="lzw"),
    "kelvin.npy": lambda path, heat: np.save(path, 280 + 20 * heat),
}


@pytest.mark.parametrize("name", RAW_FILES)
def test_raw_infrared_is_stretched_to_full_contrast(scene, fuse, name):
    heat = np.linspace(0, 1, scene.ir.size).reshape(scene.ir.shape)
    RAW_FILES[name](name, heat)
    assert np.abs(fuse(name, grey=True, balance=1) - 255 * heat).max() < 2


@pytest.mark.parametrize(("dtype", "level", "noise"), [(np.uint16, 8000, 5), (np.float32, 21, 0.05)])
def test_the_noise_of_a_lens_cap_stays_flat(scene, fuse, dtype, level, noise):
    np.save("cap.npy", np.random.default_rng(0).normal(level, noise, scene.ir.shape).astype(dtype))
    shown = fuse("cap.npy", grey=True, balance=1)
    assert shown.std() < 4
    assert shown.mean() < 16


def test_dead_pixels_and_a_fire_leave_the_scene_its_contrast(scene, fuse):
    counts = np.linspace(7900, 8400, scene.ir.size).reshape(scene.ir.shape).astype(np.uint16)
    counts[5::20, 5::20], counts[15::20, 15::20] = 0, 65535
    Image.fromarray(counts).save("pixels.png")
    assert np.ptp(fuse("pixels.png", grey=True, balance=1)[:, 0]) > 250
    counts[40:80, 60:100] = 30000
    Image.fromarray(counts).save("fire.png")
    shown = fuse("fire.png", grey=True, balance=1)
    assert 200 < np.ptp(shown[:, 0]) < 210
    assert (shown[40:80, 60:100] == 255).all()


@pytest.mark.parametrize("gap", [np.nan, -np.inf, -9999, -3.4e38])
def test_missing_data_does_not_spread(scene, fuse, gap):
    celsius = np.float32(scene.ir / 8 - 5)
    np.save("whole.npy", celsius)
    celsius[60:64, 20:26] = gap
    np.save("gaps.npy", celsius)
    fused, expected = fuse("gaps.npy", grey=True), fuse("whole.npy", grey=True)
    expected[60:64, 20:26] = scene.grey[60:64, 20:26]
    assert np.abs(fused - expected).max() <= 2


def test_infrared_with_no_data_at_all_shows_the_visible_picture(scene, fuse):
    np.save("nothing.npy", np.full(scene.ir.shape, np.nan))
    assert np.array_equal(fuse("nothing.npy"), scene.vis)


ARRAY_FORMS = {
    "float64": lambda pixels: pixels / 255,
    "float16": lambda pixels: np.float16(pixels / 255),
    "int64": lambda pixels: pixels.astype(np.int64),
    "fortran": np.asfortranarray,
    "backwards": lambda pixels: pixels[::-1].copy()[::-1],
    "channels": np.atleast_3d,
    "pil": Image.fromarray,
}


@pytest.mark.parametrize("form", ARRAY_FORMS)
def test_arrays_give_what_files_give(scene, form):
    fuser, convert = emberfuse.load("max"), ARRAY_FORMS[form]
    assert np.array_equal(fuser(ir=convert(scene.ir), vis=convert(scene.vis)), fuser(ir="ir.png", vis=Path("vis.png")))


def test_the_order_of_arrays_does_not_touch_files(scene):
    emberfuse.fuse_files(ir="ir.png", vis="vis.png", output="out.png", method="max", balance=-1, bgr=True)
    assert np.array_equal(Image.open("out.png"), scene.vis)


def test_arrays_in_opencv_order(scene):
    fused = emberfuse.fuse(ir=scene.ir, vis=scene.vis[..., ::-1], method="max", bgr=True)
    assert np.array_equal(fused[..., ::-1], emberfuse.fuse(ir=scene.ir, vis=scene.vis, method="max"))


@pytest.mark.parametrize(
    "array", [np.zeros(5), np.zeros((0, 4)), np.zeros((3, 8, 8)), np.zeros((4, 4), complex), [[1]]]
)
def test_an_array_that_is_no_picture_is_refused(scene, array):
    with pytest.raises(emberfuse.InputError, match=r"^the infrared: .* Give "):
        emberfuse.fuse(ir=array, vis=scene.vis, method="max")


@pytest.mark.parametrize("bits", [10, 12, 14, 16])
@pytest.mark.parametrize("name", ["deep.png", "deep.tif", "deep.ppm"])
def test_deep_visible_pictures(scene, fuse, bits, name):
    cv2.imwrite(name, np.round(scene.vis[..., ::-1] / 255 * (2**bits - 1)).astype(np.uint16))
    assert np.array_equal(fuse(vis=name), fuse())


def test_a_dark_16_bit_picture_stays_dark(scene, fuse):
    save_planar(np.uint16, 257)("dark.tif", scene.grey // 8)
    assert np.array_equal(fuse(vis="dark.tif", balance=-1), scene.grey // 8)


def test_visible_floats_beyond_one_are_refused(scene, refusal):
    np.save("floats.npy", np.linspace(-2, 255, scene.grey.size).reshape(scene.grey.shape))
    assert "floats.npy: holds floats from -2 to 255, and they must lie in [0, 1]" in refusal(vis="floats.npy")


@pytest.mark.parametrize("palette", ["INFERNO", "JET", "TURBO", "RAINBOW"])
def test_a_known_palette_is_inverted(scene, fuse, palette):
    cv2.imwrite("false.png", cv2.applyColorMap(scene.ir, getattr(cv2, f"COLORMAP_{palette}")))
    assert np.abs(fuse("false.png", grey=True) - scene.brighter).max() <= 1


def test_ironbow_in_a_jpeg_is_inverted(scene, fuse):
    steps = [(0, 0, 10), (75, 0, 150), (193, 6, 149), (233, 80, 16), (251, 156, 0), (255, 230, 50), (255, 255, 246)]
    channels = [np.interp(scene.ir, (0, 39, 88, 137, 180, 228, 255), channel) for channel in zip(*steps, strict=True)]
    Image.fromarray(np.dstack(channels).astype(np.uint8)).save("iron.jpg", quality=95, subsampling=0)
    assert np.corrcoef(fuse("iron.jpg", grey=True, balance=1).ravel(), scene.ir.ravel())[0, 1] > 0.99


def test_an_unknown_palette_is_refused(scene, refusal):
    Image.fromarray(np.dstack([scene.ir // 2, 255 - scene.ir, 200 - scene.ir // 2])).save("odd.png")
    assert "Export it again in grey" in refusal("odd.png")


def test_swapped_sources_are_refused_unless_forced(scene, refusal, fuse):
    assert "Swap --ir and --vis, or force it with --ir-as-grey" in refusal("vis.png", "ir.png")
    assert np.array_equal(fuse("vis.png", "ir.png", ir_as_grey=True), scene.brighter)


def test_black_hot(scene, fuse):
    counts = scene.ir * np.uint16(4)
    for name, pixels in (("dark", 255 - scene.ir), ("deep", 7000 + counts), ("deep_dark", 9000 - counts)):
        Image.fromarray(pixels).save(f"{name}.png")
    assert np.array_equal(fuse("dark.png", black_hot=True), fuse())
    assert np.abs(fuse("deep_dark.png", black_hot=True, grey=True) - fuse("deep.png", grey=True)).max() <= 1


def test_a_huge_header_is_refused_before_decoding(scene, refusal, fuse):
    header = b"IHDR" + struct.pack(">IIBBBBB", 20000, 15000, 8, 0, 0, 0, 0)
    small = Path("grey.png").read_bytes()
    Path("huge.png").write_bytes(small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:])
    assert "huge.png: has 300 megapixels, over the limit of 250" in refusal(vis="huge.png")
    assert "--max-megapixels" in refusal(max_megapixels=0.01)
    assert fuse(max_megapixels=0.02).shape == scene.vis.shape


@pytest.mark.parametrize("name", ["cut.png", "cut.jpg", "cut.bmp", "cut.tif", "cut.webp", "cut.pgm", "cut.npy"])
@pytest.mark.parametrize("kept", [0, 0.6])
def test_a_cut_file_is_refused(scene, refusal, name, kept):
    np.save(name, scene.ir) if name.endswith("npy") else cv2.imwrite(name, scene.ir)
    content = Path(name).read_bytes()
    Path(name).write_bytes(content[: int(kept * len(content))])
    assert name in refusal(ir=name)
    assert name in refusal(vis=name)


def test_a_cut_jpeg_that_was_closed_again_is_refused_but_a_grey_corner_is_not(scene, refusal, fuse):
    scene.vis[-24:] = 128
    Image.fromarray(scene.vis).save("whole.jpg")
    content = Path("whole.jpg").read_bytes()
    Path("closed.jpg").write_bytes(content[: len(content) // 2] + content[-2:])
    assert "closed.jpg: is damaged or cut short" in refusal(vis="closed.jpg")
    assert (fuse(vis="whole.jpg")[-1, -1] == 128).all()


def test_what_is_no_picture_is_refused(scene, refusal):
    Path("notes.png").write_text("not a picture")
    np.save("objects.npy", np.array([{}]), allow_pickle=True)
    assert "notes.png: is empty, damaged or not a picture" in refusal("notes.png")
    assert "objects.npy" in refusal("objects.npy")
    assert "missing.png: no such file" in refusal(vis="missing.png")


def test_the_output_is_checked_before_any_work(scene, refusal):
    assert "out.xyz: names no format" in refusal("missing.png", output="out.xyz")
    assert "--overwrite" in refusal(output="grey.png")


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_is_never_replaced(scene, refusal, link):
    link(Path("link.png"), "vis.png")
    for output in ("ir.png", "link.png"):
        assert "is an input" in refusal(output=output, overwrite=True)


@pytest.mark.parametrize("suffix", ["png", "JPG", "tif", "webp", "bmp"])
def test_the_extension_chooses_the_format(scene, fuse_files, fuse, suffix):
    assert fuse_files("ir.png", "vis.png", f"new/folder/out.{suffix}") == []
    with Image.open(f"new/folder/out.{suffix}") as saved:
        assert saved.format == Image.registered_extensions()[f".{suffix.lower()}"]
        assert np.abs(np.asarray(saved) - fuse()).mean() <= (3 if suffix == "JPG" else 0)
