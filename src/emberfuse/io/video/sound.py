"""Carry a clip's sound over to another file."""

from collections.abc import Generator, Iterator
from fractions import Fraction
from itertools import takewhile
from typing import TypeVar

import av
from av.container import OutputContainer

from emberfuse.io.video.reading import VideoFile, open_clip
from emberfuse.io.video.timing import exact

_COPIED_CODECS = ("aac", "mp3")
"""Every container that is written can hold these. Other sound becomes AAC."""
_SAMPLE_RATE = 48000
_LEAD_IN = Fraction(1, 20)
"""A decoder needs the packet before the first one that is heard."""

Piece = TypeVar("Piece", av.Packet, av.AudioFrame)


class Sound:
    """The first `length` seconds of a clip's first sound track, as a track of `target`. Close it after use."""

    def __init__(self, clip: VideoFile, length: Fraction, target: OutputContainer) -> None:
        self._clip, self._length, self._target = clip, length, target
        self._packets = self._read_packets()
        self._next = next(self._packets, None)  # This adds the track, which must precede the first picture.

    def write_until(self, time: Fraction | float) -> None:
        """Keep pace with the pictures, or the container would hold them all back in memory."""
        while self._next is not None and _time_of(self._next) <= time:
            self._target.mux(self._next)
            self._next = next(self._packets, None)

    def close(self) -> None:
        self._packets.close()

    def _read_packets(self) -> Generator[av.Packet, None, None]:
        with open_clip(self._clip.path) as source:
            track = source.streams.audio[0]
            if track.codec_context.codec.canonical_name in _COPIED_CODECS:
                copy = self._target.add_stream_from_template(track)
                for packet in self._shifted(source.demux(track)):
                    packet.dts, packet.stream = packet.pts, copy
                    yield packet
            else:
                layout = "mono" if track.codec_context.channels == 1 else "stereo"
                encoder = self._target.add_stream("aac", _SAMPLE_RATE, layout=layout)
                for frame in self._shifted(source.decode(track)):
                    yield from encoder.encode(frame)
                yield from encoder.encode(None)

    def _shifted(self, pieces: Iterator[Piece]) -> Iterator[Piece]:
        timed = (piece for piece in pieces if piece.pts is not None)
        for piece in takewhile(lambda piece: _time_of(piece) < self._clip.start + self._length, timed):
            if (time := _time_of(piece) - self._clip.start) >= -_LEAD_IN:
                piece.pts = round(time / exact(piece.time_base or 1))
                yield piece


def _time_of(piece: av.Packet | av.AudioFrame) -> Fraction:
    return (piece.pts or 0) * exact(piece.time_base or 1)
