"""One pass of MDSNet over a plane of any size, in bounded memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, product
from pathlib import Path

import numpy as np

from emberfuse.engine import RunNetwork, open_network
from emberfuse.errors import InputError
from emberfuse.networks.blur_kernels import NO_BLUR, gaussian_kernel
from emberfuse.pair import Plane
from emberfuse.weights import read_header

METHOD = "mdsnet"
NETWORK_CLASS = "emberfuse.networks.mdsnet:MDSNet"
DEFAULT_DEPTH = 12
TILE = 340
"""The longest side that goes through the network at once, margins apart."""


@dataclass(frozen=True)
class Upscaler:
    """An opened MDSNet. It may be called from several threads."""

    run: RunNetwork
    scale: int
    depth: int = DEFAULT_DEPTH

    def __call__(self, plane: Plane, blur: float, noise: float) -> Plane:
        """Upscale, given the blur's σ in output pixels and the noise's σ in the plane's unit."""
        told = gaussian_kernel(max(blur, NO_BLUR)).reshape(1, -1), np.full((1, 1), noise, np.float32)
        height, width = plane.shape
        large = np.empty((height * self.scale, width * self.scale), np.float32)
        for rows, columns in product(self._spans(height), self._spans(width)):
            read, kept, written = zip(rows, columns, strict=True)
            large[written] = self.run(np.ascontiguousarray(plane[read])[None, None], *told)[0, 0][kept]
        return large

    def _spans(self, length: int) -> Iterator[tuple[slice, slice, slice]]:
        """Along one axis, for each tile: the input to read, the part of its result to keep, and where that goes."""
        # No output pixel depends on input farther away than this, so tiles join with no seam.
        margin = self.depth + 1
        edges = np.linspace(0, length, -(-length // TILE) + 1, dtype=int)
        for start, stop in pairwise(edges):
            first = max(start - margin, 0)
            kept = slice((start - first) * self.scale, (stop - first) * self.scale)
            yield slice(first, stop + margin), kept, slice(start * self.scale, stop * self.scale)


def open_upscaler(scale: int, weights: Path | None = None, device: str = "cpu", threads: int | None = None) -> Upscaler:
    """The shipped network for `scale`, which is opened once, or a user's."""
    if weights is None:
        return _open_shipped(scale, device, threads)
    run = open_network(METHOD, NETWORK_CLASS, weights, device, threads)
    settings = read_header(weights).settings
    if settings["scale"] != scale:
        raise InputError(f"{weights}: upscales by {settings['scale']}, not {scale}. Give that as --scale")
    return Upscaler(run, scale, settings.get("depth", DEFAULT_DEPTH))


@cache
def _open_shipped(scale: int, device: str, threads: int | None) -> Upscaler:
    return Upscaler(open_network(METHOD, NETWORK_CLASS, None, device, threads, f"{METHOD}_x{scale}"), scale)
