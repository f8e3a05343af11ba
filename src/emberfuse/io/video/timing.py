"""When a video file's frames are shown. Headers round or leave out the length, so it is read from the packets."""

from array import array
from fractions import Fraction
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from emberfuse.errors import InputError

_SLACK_SECONDS = 0.5


class Timing(NamedTuple):
    times: NDArray[np.float64]
    """Of every frame, in seconds from the first."""
    length: Fraction


def exact(ratio: av.AVRational | Fraction | int) -> Fraction:
    return Fraction(ratio.numerator, ratio.denominator)


def stamp_of(item: av.Packet | av.VideoFrame, container: InputContainer) -> int | None:
    """The time in ticks, if there is one. AVI stores only the order of decoding, and FFmpeg guesses the rest badly."""
    return item.dts if container.format.name == "avi" else item.pts


def read_timing(container: InputContainer, frame_ticks: int, name: str) -> Timing:
    """Go through a file without decoding it, and refuse one that was cut short."""
    video = container.streams.video[0]
    stamps, end, file_end, last_is_cut = array("q"), 0, 0.0, False
    for packet in container.demux():
        if not packet.size:
            continue
        stamp, tick = stamp_of(packet, container), packet.time_base
        file_end = max(file_end, ((stamp or 0) + (packet.duration or 0)) * float(tick or 0))
        if packet.stream_index == video.index and not packet.is_discard:
            stamps.append(end if stamp is None else stamp)
            end = max(end, stamps[-1] + (packet.duration or frame_ticks))
            last_is_cut = packet.is_corrupt
    ticks, time_base = np.sort(stamps), exact(video.time_base or 1)
    if last_is_cut or not stamps or file_end + _SLACK_SECONDS + frame_ticks * time_base < _promised_seconds(container):
        raise InputError(f"{name}: is cut short. Copy or export the clip again")
    return Timing((ticks - ticks[0]) * float(time_base), (end - int(ticks[0])) * time_base)


def _promised_seconds(container: InputContainer) -> float:
    """The length in the header. For other formats FFmpeg only estimates one."""
    return (container.duration or 0) / av.time_base if container.format.name.startswith(("mov", "matroska")) else 0
