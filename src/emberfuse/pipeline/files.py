"""From files to files."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from emberfuse.errors import UsageError
from emberfuse.io.pairing import are_folders
from emberfuse.io.safe_write import check_output, write_bytes
from emberfuse.io.video import is_video
from emberfuse.io.writing import FORMATS, FORMATS_WITH_METADATA, check_format, encode_picture
from emberfuse.options import Options
from emberfuse.pipeline.fuser import Fuser
from emberfuse.pipeline.preparation import Prepared


@dataclass
class Report:
    """What became of the inputs."""

    written: int = 0
    up_to_date: int = 0
    """Pictures that an earlier run made from the same inputs and settings."""
    problems: list[str] = field(default_factory=list)
    """One line for each input that was not fused."""
    kept_location: bool = False
    """Whether any picture that was written tells where it was taken."""
    note: str | None = None
    """A line for the user, such as that two clips differ in length."""

    def add(self, other: "Report") -> None:
        """Count the inputs of `other` too."""
        self.written += other.written
        self.up_to_date += other.up_to_date
        self.problems += other.problems
        self.kept_location |= other.kept_location


ShowProgress = Callable[[Iterable[Any], int], Iterable[Any]]
"""Passes on the results of single pairs, given their number."""


def fuse_paths(
    ir: Path,
    vis: Path | None,
    output: Path,
    options: Options,
    overwrite: bool = False,
    file_format: str | None = None,
    progress: ShowProgress = lambda reports, _: reports,
    fps: float | None = None,
    may_fork: bool = False,
) -> Report:
    """Fuse a pair of files into a file, folders into a folder of pictures in `file_format`, or either into a clip."""
    options = replace(options, bgr=False)  # It concerns arrays, and none comes in or out here.
    if any(map(is_video, (ir, vis, output))):
        if file_format is not None:
            raise UsageError(f"{output}: its name chooses the format of a video. Leave --format out")
        from emberfuse.pipeline.video import fuse_video  # PyAV is slow to import.

        return fuse_video(ir, vis, output, options, overwrite, fps, progress)
    if fps is not None:
        raise UsageError(f"{output}: is not a video, so --fps has no meaning. End the name with .mp4, or leave it out")
    suffix = f".{(file_format or 'png').lower().lstrip('.')}"
    if suffix not in FORMATS:
        raise UsageError(f"There is no format {file_format!r}. Choose from: {', '.join(name[1:] for name in FORMATS)}")
    if are_folders(ir, vis):
        from emberfuse.pipeline.folders import fuse_folders  # One pair starts sooner without it.

        return fuse_folders(ir, vis, output, options, overwrite, suffix, progress, may_fork)
    if file_format is not None and FORMATS[suffix] != check_format(output):
        raise UsageError(f"{output}: its name chooses the format, and --format {file_format} disagrees. Leave that out")
    return _fuse_pair(ir, vis, output, options, overwrite)


def _fuse_pair(ir: Path, vis: Path | None, output: Path, options: Options, overwrite: bool) -> Report:
    check_format(output)
    check_output(output, (ir, vis, *settings_files(options)), overwrite)
    fuser = Fuser(options)
    content, kept_location = encode_fused(fuser, fuser.preparer.prepare(ir, vis), output)
    write_bytes(output, content)
    return Report(written=1, kept_location=kept_location)


def encode_fused(fuser: Fuser, prepared: Prepared, output: Path) -> tuple[memoryview, bool]:
    """The content of the file `output`, and whether it tells where the picture was taken."""
    metadata = prepared.metadata if check_format(output) in FORMATS_WITH_METADATA else None
    if metadata is not None and fuser.options.strip_metadata:
        metadata = metadata.stripped()
    return encode_picture(output, fuser.render(prepared), metadata), metadata is not None and metadata.has_location


def settings_files(options: Options) -> list[Path]:
    """The files that `options` name."""
    return [path for path in (options.weights, options.align) if isinstance(path, Path)]
