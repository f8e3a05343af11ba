"""Read a picture, upright and at its own depth, from a file, a PIL image or an array."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from emberfuse.errors import InputError
from emberfuse.io.metadata import Metadata, read_metadata
from emberfuse.options import Options

Source = str | os.PathLike[str] | np.ndarray | Image.Image
Pixels = NDArray[Any]
"""H×W or H×W×3 RGB, C-contiguous: uint8, uint16 or float32."""

QUARTER_TURNS = (5, 6, 7, 8)
"""The EXIF orientations that swap height and width."""

_FORMATS = ("PNG", "JPEG", "BMP", "PPM", "TIFF", "WEBP", "AVIF")
_TIFF_SUFFIXES = (".tif", ".tiff")
_pillow_limit_lock = threading.Lock()


@dataclass(frozen=True)
class Picture:
    """One source, with the name that messages call it by."""

    pixels: Pixels
    name: str
    metadata: Metadata | None = None

    @property
    def shape(self) -> tuple[int, int]:
        """Height and width."""
        return self.pixels.shape[0], self.pixels.shape[1]


class Outline(NamedTuple):
    """What a file's header tells of the camera that took it."""

    shape: tuple[int, int]
    """Upright."""
    camera: tuple[str, ...] = ()


def read_picture(source: Source, max_megapixels: float = Options.max_megapixels, role: str = "the picture") -> Picture:
    """Read `source`, or refuse it in one line. `role` names a source that has no path.

    Grey that a file stores as colour comes back as H×W. An array keeps its three channels, so that the frames of a
    camera all give results of one shape.
    """
    if isinstance(source, np.ndarray):
        return Picture(as_pixels(source, role), role)
    if isinstance(source, Image.Image):
        with refusing_damage(role):
            return _from_image(source, _decode_with_pillow(source), role)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{role}: is a {type(source).__name__}. Give a path, a NumPy array or a PIL image")
    path = Path(source)
    with refusing_damage(path):
        return _read_file(path, max_megapixels)


def read_outline(path: Path, max_megapixels: float = Options.max_megapixels) -> Outline:
    """The outline of a file, without decoding it where the format allows."""
    with refusing_damage(path):
        try:
            image = open_header(path)
        except UnidentifiedImageError:
            return Outline(_read_file(path, max_megapixels).shape)
        with image:
            check_size(path, image.size, max_megapixels)
            if image.format == "PNG" and "exif" not in image.info:  # Pillow would decode it all to look further.
                return Outline((image.height, image.width))
            metadata = read_metadata(image)
            on_its_side = image.format != "TIFF" and orientation_of(image) in QUARTER_TURNS
            return Outline(
                image.size if on_its_side else (image.height, image.width), metadata.camera if metadata else ()
            )


@contextmanager
def refusing_damage(name: str | Path) -> Iterator[None]:
    """Turn whatever a reader raises into a refusal. Decoders fail on damaged files in too many ways to list."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except FileNotFoundError:
        raise InputError(f"{name}: no such file. Check the path") from None
    except (IsADirectoryError, PermissionError) as error:
        raise InputError(f"{name}: cannot be read ({error.strerror}). Give a readable picture file") from None
    except UnidentifiedImageError:
        raise InputError(f"{name}: is empty, damaged or not a picture. Give PNG, JPEG, TIFF, BMP or WebP") from None
    except Exception as error:
        cause = " ".join(str(error).split()) or type(error).__name__
        raise InputError(f"{name}: is damaged or cut short ({cause}). Copy or export it again") from error


def open_header(path: Path | BytesIO) -> ImageFile.ImageFile:
    """Open a file without decoding it, whatever its size: the limit is ours to apply, and ours is higher."""
    with _pillow_limit_lock:
        limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            return Image.open(path, formats=_FORMATS)
        finally:
            Image.MAX_IMAGE_PIXELS = limit


def as_pixels(array: np.ndarray, name: str) -> Pixels:
    """Drop alpha and bring the values to one of three types. Arrays that are in form already are not copied."""
    if array.ndim not in (2, 3) or array.size == 0 or (array.ndim == 3 and array.shape[2] > 4):
        raise InputError(f"{name}: has the shape {array.shape}. Give H×W, or H×W×3 for RGB")
    if array.dtype.kind not in "buif":
        raise InputError(f"{name}: holds {array.dtype} values. Give integers or floats")
    if hasattr(array, "mask"):  # A masked array; asking `np.ma` would import it.
        array = np.ma.filled(array.astype(np.float32), np.nan)
    if array.ndim == 3:
        array = array[..., 0] if array.shape[2] < 3 else array[..., :3]
    if array.dtype.kind == "b":
        array = array * np.uint8(255)
    return np.ascontiguousarray(array, _plain_type(array))


def turn_upright(pixels: Pixels, orientation: int | None) -> Pixels:
    """Apply an EXIF orientation."""
    if orientation in QUARTER_TURNS:
        pixels = cv2.transpose(pixels)
    flip = {2: 1, 6: 1, 3: -1, 7: -1, 4: 0, 8: 0}.get(orientation or 1)
    return pixels if flip is None else cv2.flip(pixels, flip)


def orientation_of(image: Image.Image) -> int | None:
    """The EXIF orientation that is still to be applied to the image's pixels."""
    return image.getexif().get(ExifTags.Base.Orientation)


def _plain_type(array: np.ndarray) -> type:
    if array.dtype.kind == "f":
        return np.float32
    if array.dtype.kind == "u" and array.itemsize <= 2:
        return np.uint8 if array.itemsize == 1 else np.uint16
    lowest, highest = array.min(), array.max()
    if lowest < 0 or highest > 65535:
        return np.float32
    return np.uint8 if highest <= 255 else np.uint16


def _read_file(path: Path, max_megapixels: float) -> Picture:
    if path.suffix.lower() == ".npy":
        mapped = np.lib.format.open_memmap(path, "r")
        check_size(path, mapped.shape[:2], max_megapixels)
        return Picture(_without_idle_colour(as_pixels(np.array(mapped), str(path))), str(path))
    try:
        image = open_header(path)
    except UnidentifiedImageError:
        if path.suffix.lower() not in _TIFF_SUFFIXES:
            raise
        return Picture(_read_tiff(path, max_megapixels), str(path))
    with image:
        check_size(path, (image.height, image.width), max_megapixels)
        if image.format == "TIFF" and not _pillow_reads_tiff(image):
            return Picture(_read_tiff(path, max_megapixels), str(path), read_metadata(image))
        if image.format == "PPM" or (image.format == "PNG" and ";16" in str(image.tile[0].args)):
            return _from_image(image, _decode_with_opencv(image, path), str(path))
        decoded = _decode_with_pillow(image)
        if image.format == "JPEG" and _jpeg_ends_early(decoded, path):
            raise ValueError("the pixels are incomplete")
        return _from_image(image, decoded, str(path))


def _from_image(image: Image.Image, decoded: np.ndarray, name: str) -> Picture:
    pixels = _without_idle_colour(as_pixels(decoded, name))
    return Picture(turn_upright(pixels, orientation_of(image)), name, read_metadata(image))


def _decode_with_pillow(image: Image.Image) -> np.ndarray:
    """Pillow is the first choice, because it refuses a cut file where OpenCV fills the rest with grey."""
    direct = image.mode in ("L", "LA", "RGB", "RGBA", "F") or image.mode.startswith("I")
    return np.asarray(image if direct else image.convert("RGBA" if image.has_transparency_data else "RGB"))


def _decode_with_opencv(image: Image.Image, path: Path) -> np.ndarray:
    """Pillow cuts 16-bit colour to 8 bits, and rescales the counts of a PGM."""
    if image.format == "PNG":
        decoded = _decode_with_pillow(image)
        if decoded.ndim == 2:
            return decoded
    flags = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR | cv2.IMREAD_IGNORE_ORIENTATION
    pixels = cv2.imdecode(np.fromfile(path, np.uint8), flags)
    if pixels is None:
        raise ValueError("the pixels are incomplete")
    return pixels if pixels.ndim == 2 else pixels[..., ::-1]


def _jpeg_ends_early(decoded: np.ndarray, path: Path) -> bool:
    """Recovery tools close a cut JPEG with an end mark, and the decoder then fills the rest with mid grey.

    A whole picture that happens to end in that grey ignores bytes put before the mark; a cut one reads them as pixels.
    """
    if (decoded[-1, -1] != 128).any():
        return False
    content, end_mark, _ = path.read_bytes().rpartition(b"\xff\xd9")
    with open_header(BytesIO(content + b"\x55" * 32 + end_mark)) as extended:
        return not np.array_equal(_decode_with_pillow(extended), decoded)


def _pillow_reads_tiff(image: Image.Image) -> bool:
    """Pillow knows more colour models. It misreads deep samples, and applies its own size limit while decoding."""
    bits = image.getexif().get(ExifTags.Base.BitsPerSample, 1)
    return np.max(bits) <= 8 and image.width * image.height <= (Image.MAX_IMAGE_PIXELS or np.inf)


def _read_tiff(path: Path, max_megapixels: float) -> Pixels:
    import tifffile

    with tifffile.TiffFile(path) as file:
        page = file.pages.first
        check_size(path, (page.imagelength, page.imagewidth), max_megapixels)
        if max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))) > file.filehandle.size:
            raise ValueError("the pixels are incomplete")
        array = np.moveaxis(page.asarray(), 0, -1) if page.axes == "SYX" else page.asarray()
        if "GDAL_NODATA" in page.tags and array.dtype.kind == "f":
            array[array == float(page.tags.valueof("GDAL_NODATA"))] = np.nan
        pixels = _without_idle_colour(as_pixels(array, str(path)))
        return turn_upright(pixels, page.tags.valueof("Orientation"))


def _without_idle_colour(pixels: Pixels) -> Pixels:
    sample = pixels[::16, ::16]
    if pixels.ndim == 2 or (sample != sample[..., :1]).any():
        return pixels
    red, green, blue = cv2.split(pixels)
    return red if np.array_equal(red, green) and np.array_equal(red, blue) else pixels


def check_size(path: Path, shape: tuple[int, ...], max_megapixels: float) -> None:
    """Refuse a picture that is too large, from the size in its header."""
    megapixels = np.prod(shape, dtype=float) / 1e6
    if megapixels > max_megapixels:
        raise InputError(
            f"{path}: has {megapixels:.4g} megapixels, over the limit of {max_megapixels:g}. "
            "If memory allows, raise it with --max-megapixels"
        )
