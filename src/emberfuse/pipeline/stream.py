"""Fuse the frames of one rig, one after the other."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain

from emberfuse.errors import InputError
from emberfuse.io.images import Source
from emberfuse.options import Options
from emberfuse.pipeline.preparation import Estimates, Prepared, Preparer, view_of
from emberfuse.pipeline.sources import Sources, read_sources
from emberfuse.prepare.alignment import Alignment, InfraredView
from emberfuse.prepare.alignment.geometry import Shape
from emberfuse.prepare.palettes import GREY
from emberfuse.prepare.planes import Levels
from emberfuse.prepare.tone import Tone
from emberfuse.prepare.tone_smoothing import is_even, smooth_tone


class Stream:
    """Keeps one alignment, and tone limits that move smoothly. It serves one thread; make one for each rig."""

    def __init__(self, options: Options, render: Callable[[Prepared], Levels]) -> None:
        self._render = render
        self._preparer = Preparer(replace(options, upscaler=options.upscaler or "bicubic"))
        self.alignment: Alignment | None = None
        """Set by `calibrate`, or by the first frame in which both cameras show something."""
        self._view: InfraredView | None = None
        self._shapes: tuple[Shape, Shape] | None = None
        self._tone: Tone | None = None
        self._palette: str | None = None
        self._white = 0.0

    def __call__(self, *, ir: Source, vis: Source | None = None) -> Levels:
        """Fuse the next frame. After a refusal, the stream can be given another frame."""
        sources = read_sources(ir, vis, self._preparer.options)
        return self.render(sources, self.advance(sources))

    def calibrate(self, frames: Iterable[tuple[Source, Source]]) -> None:
        """Find the alignment from several (infrared, visible) frames, which is surer than from the first alone."""
        self.calibrate_on(read_sources(ir, vis, self._preparer.options) for ir, vis in frames)

    def calibrate_on(self, samples: Iterable[Sources]) -> None:
        """`calibrate`, for frames that have been read. All but the first are taken only if an estimate needs them."""
        samples = iter(samples)
        if (first := next(samples, None)) is None:
            raise InputError("There are no frames to line up")
        planes = (self._preparer.planes(sources, self._estimate_values(sources)) for sources in chain([first], samples))
        alignment = self._preparer.align(first, planes)
        if alignment.confident or not self._preparer.needs_estimate(first):
            self.alignment, self._view = alignment, view_of(alignment)

    def advance(self, sources: Sources) -> Estimates:
        """The parameters of the next frame."""
        values = self._estimate_values(sources)
        if self.alignment is None:
            self.calibrate_on([sources])
        if not is_even(sources.ir.pixels):
            self._tone = smooth_tone(self._tone, values.tone, sources.ir.pixels)
        return replace(values, tone=self._tone or values.tone, view=self._view)

    def render(self, sources: Sources, estimates: Estimates) -> Levels:
        """The picture of a frame. This changes no state, so several frames may be rendered at once."""
        return self._render(self._preparer.apply(sources, estimates))

    def _estimate_values(self, sources: Sources) -> Estimates:
        """A frame's own parameters, but for those that earlier frames have settled."""
        shapes = sources.ir.shape, sources.vis.shape
        if shapes != (self._shapes or shapes):
            raise InputError(f"{sources.vis.name}: the frames change size. Fuse the frames of each size separately")
        self._shapes = shapes
        values = self._preparer.estimate_values(sources, self._palette)
        # A dark frame hides both its palette and how many bits the sensor fills.
        self._palette = None if values.palette == GREY else values.palette
        self._white = max(self._white, values.white)
        return replace(values, white=self._white)
