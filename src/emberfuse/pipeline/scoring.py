"""Score a fused picture against the planes that its sources were prepared into."""

from collections.abc import Iterable

import numpy as np

from emberfuse.errors import InputError
from emberfuse.io.images import Picture, Source
from emberfuse.metrics import Scores, score_planes
from emberfuse.options import Options
from emberfuse.pipeline.preparation import Prepared
from emberfuse.pipeline.sources import read_in_rgb
from emberfuse.prepare.planes import Levels, luma, to_levels
from emberfuse.prepare.visible import apply_white, estimate_white


def score_picture(prepared: Prepared, fused: Source, options: Options, keys: Iterable[str] | None = None) -> Scores:
    """The metrics named by `keys`, or all of them. An undefined one is `None`."""
    return score_planes(*planes_to_score(prepared, read_in_rgb(fused, options, "the fused picture")), keys)


def planes_to_score(prepared: Prepared, fused: Picture) -> tuple[Levels, Levels, Levels]:
    """The infrared, visible and fused planes in 8 bits, over the part of the picture that the infrared sees."""
    ir, vis, view = to_levels(prepared.pair.ir), prepared.luma, prepared.estimates.view
    result = luma(apply_white(fused.pixels, estimate_white(fused)))
    if view is not None:
        whole_ir = np.zeros_like(vis)
        whole_ir[view.window] = ir
        result = result[view.inner_window] if result.shape == vis.shape else result
        ir, vis = whole_ir[view.inner_window], vis[view.inner_window]
    if result.shape != vis.shape:
        height, width = prepared.luma.shape
        raise InputError(
            f"{fused.name}: is {fused.shape[1]}×{fused.shape[0]}, but the visible picture is {width}×{height}. "
            "Give a fused picture of that size"
        )
    return ir, vis, result
