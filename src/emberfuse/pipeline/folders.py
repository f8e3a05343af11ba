"""Fuse two folders, or a camera's card, into a folder. A rerun does only what is missing."""

import os
import time
from collections.abc import Iterable
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from emberfuse.errors import InputError, UsageError
from emberfuse.io.cards import find_pairs
from emberfuse.io.ledger import Ledger, digest_files
from emberfuse.io.pairing import FilePair
from emberfuse.io.safe_write import Inputs, atomic_write, remove_partial_files
from emberfuse.options import Options
from emberfuse.pipeline.files import Report, ShowProgress, encode_fused, settings_files
from emberfuse.pipeline.fuser import Fuser
from emberfuse.pipeline.rigs import Rigs
from emberfuse.pipeline.workers import count_workers, map_in_threads, usable_cores
from emberfuse.prepare.alignment import Alignment


def fuse_folders(
    ir: Path,
    vis: Path | None,
    output: Path,
    options: Options,
    overwrite: bool,
    suffix: str,
    progress: ShowProgress,
) -> Report:
    """Fuse every pair that can be fused, and list the rest. Only an output that cannot be written ends the run."""
    started = time.time()
    check_output_folder(output, (ir, vis))
    pairing = find_pairs(ir, vis, exclude=[output])
    workers = count_workers(pairing.pairs, options)
    threads = (options.threads or usable_cores()) // workers
    job = _Job(Fuser(replace(options, threads=threads)), pairing.pairs, output, suffix, overwrite)

    total = Report(problems=pairing.problems)
    for report in progress(map_in_threads(job.fuse, pairing.pairs, workers), len(pairing.pairs)):
        total.written += report.written
        total.up_to_date += report.up_to_date
        total.problems += report.problems
        total.kept_location |= report.kept_location
    remove_partial_files(output, older_than=started)
    return total


class _Job:
    """What the workers of one run share."""

    def __init__(self, fuser: Fuser, pairs: list[FilePair], folder: Path, suffix: str, overwrite: bool) -> None:
        self._fuser, self._folder, self._suffix, self._overwrite = fuser, folder, suffix, overwrite
        self._inputs = Inputs(path for pair in pairs for path in pair.files)
        self._rigs = Rigs(pairs, fuser.preparer)
        self._ledger = Ledger(folder)
        self._recipe = _recipe(fuser)

    def fuse(self, pair: FilePair) -> Report:
        try:
            return self._fuse(pair, self._folder / f"{pair.name}{self._suffix}")
        except InputError as error:
            return Report(problems=[str(error)])

    def _fuse(self, pair: FilePair, output: Path) -> Report:
        origin = self._recipe + digest_files(pair.files)
        if os.path.lexists(output):
            self._inputs.protect(output)
            if not self._overwrite:
                if self._ledger.vouches_for(output, origin):
                    return Report(up_to_date=1)
                raise InputError(f"{output}: was not made from these inputs and settings. Replace it with --overwrite")
        content, kept_location = encode_fused(self._fuser, self._rigs.prepare(pair), output)
        with atomic_write(output) as partial:
            partial.write_bytes(content)
            self._ledger.record(content, origin)
        return Report(written=1, kept_location=kept_location)


def check_output_folder(output: Path, inputs: Iterable[Path | None]) -> None:
    """Refuse an output that is a file, or one of the input folders."""
    if output.exists() and not output.is_dir():
        raise UsageError(f"{output}: is a file, but a folder of inputs gives a folder. Choose another output")
    if output.resolve() in {folder.resolve() for folder in inputs if folder is not None}:
        raise UsageError(f"{output}: is an input folder, and inputs are never replaced. Choose another, or a subfolder")


def _recipe(fuser: Fuser) -> bytes:
    """All but the two sources that decides a picture. Files count by their contents, not their names."""
    options = fuser.options
    settings = vars(options) | {"method": fuser.method.name, "release": version("emberfuse")}
    for name in ("weights", "device", "threads", "max_megapixels"):
        del settings[name]
    if not isinstance(options.align, str):
        settings["align"] = options.align.to_json() if isinstance(options.align, Alignment) else "file"
    settings["balance"] = float(options.balance)
    return repr(settings).encode() + digest_files(settings_files(options))
