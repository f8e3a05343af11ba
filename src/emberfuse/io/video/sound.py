"""Carry a clip's sound over to another file."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import takewhile
from typing import TypeVar

import av
from av.container import InputContainer, OutputContainer

_COPIED_CODECS = ("aac", "mp3")
"""Every container that is written can hold these. Other sound becomes AAC."""
_SAMPLE_RATE = 48000
_LEAD_IN = Fraction(1, 20)
"""A decoder needs the packet before the first one that is heard."""

Piece = TypeVar("Piece", av.Packet, av.AudioFrame)


class Sound:
    """The first sound track of `source`, from the time `start` and for `length` seconds, as a track of `target`."""

    def __init__(self, source: InputContainer, target: OutputContainer, start: Fraction, length: Fraction) -> None:
        self._source, self._target, self._start, self._length = source, target, start, length
        track = source.streams.audio[0]
        if track.codec_context.codec.canonical_name in _COPIED_CODECS:
            self._packets = self._copied(track, target.add_stream_from_template(track))
        else:
            layout = "mono" if track.codec_context.channels == 1 else "stereo"
            self._packets = self._encoded(track, target.add_stream("aac", _SAMPLE_RATE, layout=layout))
        self._written = Fraction(-1)

    def write_until(self, time: Fraction | float) -> None:
        """Keep pace with the pictures, or the container would hold them all back in memory."""
        while self._written < time and (packet := next(self._packets, None)) is not None:
            self._written = _time_of(packet)
            self._target.mux(packet)

    def _copied(self, track: av.AudioStream, copy: av.AudioStream) -> Iterator[av.Packet]:
        for packet in self._shifted(self._source.demux(track)):
            packet.dts, packet.stream = packet.pts, copy
            yield packet

    def _encoded(self, track: av.AudioStream, encoder: av.AudioStream) -> Iterator[av.Packet]:
        for frame in self._shifted(self._source.decode(track)):
            yield from encoder.encode(frame)
        yield from encoder.encode(None)

    def _shifted(self, pieces: Iterator[Piece]) -> Iterator[Piece]:
        timed = (piece for piece in pieces if piece.pts is not None)
        for piece in takewhile(lambda piece: _time_of(piece) < self._start + self._length, timed):
            if (time := _time_of(piece) - self._start) >= -_LEAD_IN:
                piece.pts = round(time / (piece.time_base or 1))
                yield piece


def _time_of(piece: av.Packet | av.AudioFrame) -> Fraction:
    return (piece.pts or 0) * Fraction(piece.time_base or 1)
