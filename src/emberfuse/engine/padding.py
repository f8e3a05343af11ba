"""The one place that pads a method's input and crops its output."""

import numpy as np
from numpy.typing import NDArray

from emberfuse.engine import RunNetwork


def at_any_size(run: RunNetwork, multiple: int) -> RunNetwork:
    """Let `run`, whose arrays need a height and a width of some `multiple`, take any size."""

    def run_padded(*arrays: NDArray[np.float32]) -> NDArray[np.float32]:
        height, width = arrays[0].shape[-2:]
        if height % multiple == 0 and width % multiple == 0:
            return run(*arrays)
        margins = [(0, 0)] * (arrays[0].ndim - 2) + [(0, -height % multiple), (0, -width % multiple)]
        return np.ascontiguousarray(run(*(np.pad(array, margins, "edge") for array in arrays))[..., :height, :width])

    return run_padded
