"""Read and write clips with PyAV. Only the submodules import it, so that fusing a picture never waits for it."""

from pathlib import Path

WRITTEN_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv")
_OTHER_SUFFIXES = (".avi", ".webm", ".mpg", ".mpeg", ".ts", ".mts", ".m2ts", ".wmv", ".flv", ".3gp", ".ogv", ".mxf")
_RAW_SUFFIXES = (".h264", ".h265", ".hevc", ".mjpeg", ".y4m", ".nut")


def is_video(path: Path | None) -> bool:
    """Whether `path` has a clip's name, and is no folder."""
    suffixes = WRITTEN_SUFFIXES + _OTHER_SUFFIXES + _RAW_SUFFIXES
    return path is not None and path.suffix.lower() in suffixes and not path.is_dir()
