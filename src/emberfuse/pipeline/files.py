"""From files to files."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from emberfuse.errors import UsageError
from emberfuse.io.pairing import are_folders
from emberfuse.io.safe_write import atomic_write, check_output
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

    def add(self, other: "Report") -> None:
        """Count the inputs of `other` too."""
        self.written += other.written
        self.up_to_date += other.up_to_date
        self.problems += other.problems
        self.kept_location |= other.kept_location


ShowProgress = Callable[[Iterable[Report], int], Iterable[Report]]
"""Passes on the reports of single pairs, given their number."""


def fuse_paths(
    ir: Path,
    vis: Path | None,
    output: Path,
    options: Options,
    overwrite: bool = False,
    file_format: str | None = None,
    progress: ShowProgress = lambda reports, _: reports,
) -> Report:
    """Fuse a pair of files into a file, or folders into a folder of pictures in `file_format`."""
    suffix = f".{(file_format or 'png').lower().lstrip('.')}"
    if suffix not in FORMATS:
        raise UsageError(f"There is no format {file_format!r}. Choose from: {', '.join(name[1:] for name in FORMATS)}")
    if are_folders(ir, vis):
        from emberfuse.pipeline.folders import fuse_folders  # One pair starts sooner without it.

        return fuse_folders(ir, vis, output, options, overwrite, suffix, progress)
    if file_format is not None and FORMATS[suffix] != check_format(output):
        raise UsageError(f"{output}: its name chooses the format, and --format {file_format} disagrees. Leave that out")
    return _fuse_pair(ir, vis, output, options, overwrite)


def _fuse_pair(ir: Path, vis: Path | None, output: Path, options: Options, overwrite: bool) -> Report:
    check_format(output)
    check_output(output, (ir, vis, *settings_files(options)), overwrite)
    fuser = Fuser(options)
    content, kept_location = encode_fused(fuser, fuser.preparer.prepare(ir, vis), output)
    with atomic_write(output) as partial:
        partial.write_bytes(content)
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
