"""What a video file and a folder of frames have in common, and how two of them are matched in time."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from emberfuse.io.images import Source

ROUNDING = Fraction(1, 1000)
"""Matroska stores times to the millisecond."""


@dataclass(frozen=True)
class Frame:
    time: Fraction
    """Seconds since the clip's first frame."""
    load: Callable[[], Source]
    """Frames that find no partner are never converted."""


class Clip(Protocol):
    name: str
    times: NDArray[np.float64]
    """Of every frame, ascending from 0."""
    length: Fraction
    """In seconds."""
    rate: Fraction
    """Frames a second, on average."""
    time_base: Fraction
    """Every frame's time is a multiple of this."""

    def frames(self) -> Generator[Frame, None, None]: ...


class FrameFiles:
    """Picture files, shown one after the other."""

    def __init__(self, folder: Path, paths: Sequence[Path], rate: Fraction) -> None:
        self.name, self.rate, self.time_base, self.length = str(folder), rate, 1 / rate, len(paths) / rate
        self.times = np.arange(len(paths), dtype=np.float64) / float(rate)
        self._paths = paths

    def frames(self) -> Generator[Frame, None, None]:
        for index in range(len(self._paths)):
            yield Frame(index / self.rate, partial(self._paths.__getitem__, index))


def match_by_time(ir: Clip, vis: Clip) -> Generator[tuple[Frame, Frame], None, None]:
    """Each visible frame with the infrared frame nearest in time, for as long as both clips last."""
    with closing(ir.frames()) as ir_frames, closing(vis.frames()) as vis_frames:
        nearest, following = next(ir_frames), next(ir_frames, None)
        for frame in vis_frames:
            if frame.time >= ir.length - ROUNDING:
                return
            while following is not None and following.time - frame.time < frame.time - nearest.time:
                nearest, following = following, next(ir_frames, None)
            yield nearest, frame
