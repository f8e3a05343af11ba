"""One alignment for all the pairs of a folder that one camera took at one size and zoom, so that nothing jitters."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from emberfuse.errors import InputError
from emberfuse.io.images import read_outline
from emberfuse.io.pairing import FilePair
from emberfuse.options import Options
from emberfuse.pair import Plane
from emberfuse.pipeline.preparation import Prepared, Preparer
from emberfuse.pipeline.sources import Sources, read_sources
from emberfuse.prepare.alignment import Alignment, choose_alignment, spread


def rig_of(pair: FilePair, options: Options) -> tuple:
    """What the pairs of one rig have in common."""
    return tuple(read_outline(path, options.max_megapixels) for path in pair.files)


class Rigs:
    """Groups the pairs and estimates each group's alignment, both only once some pair needs it."""

    def __init__(self, pairs: list[FilePair], preparer: Preparer) -> None:
        self._pairs, self._preparer = pairs, preparer
        self._groups: dict[tuple, list[FilePair]] = defaultdict(list)
        self._alignments: dict[tuple, Alignment | None] = {}
        self._lock = threading.Lock()

    def prepare(self, pair: FilePair) -> Prepared:
        """Read one of the pairs, and prepare it with its rig's alignment."""
        sources = read_sources(pair.ir, pair.vis, self._preparer.options)
        return self._preparer.apply(sources, self._preparer.estimate(sources, self._alignment_of(pair, sources)))

    def _alignment_of(self, pair: FilePair, sources: Sources) -> Alignment | None:
        """The alignment of the pair's rig, or `None` if the pair is to be aligned by itself."""
        if not self._preparer.needs_estimate(sources):
            return None
        rig = rig_of(pair, self._preparer.options)
        with self._lock:
            if not self._groups:
                for other in self._pairs:
                    with suppress(InputError):  # It is reported when its own turn comes.
                        self._groups[rig_of(other, self._preparer.options)].append(other)
            if rig not in self._alignments:
                self._alignments[rig] = self._estimate(self._groups[rig], sources)
            return self._alignments[rig]

    def _estimate(self, group: list[FilePair], example: Sources) -> Alignment | None:
        if len(group) < 2:
            return None
        try:
            return choose_alignment("on", example.ir.shape, example.vis.shape, self._frames(group, example))
        except InputError:  # No one transform fits, so the cameras were not fixed to each other.
            return None

    def _frames(self, group: list[FilePair], example: Sources) -> Iterator[tuple[Plane, Plane]]:
        found = False
        for pair in spread(group):
            with suppress(InputError):
                sources = read_sources(pair.ir, pair.vis, self._preparer.options)
                if (sources.ir.shape, sources.vis.shape) == (example.ir.shape, example.vis.shape):
                    yield self._preparer.planes(sources)
                    found = True
        if not found:
            raise InputError("none of the rig's sample frames can be read")
