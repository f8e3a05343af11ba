"""The two rules that look at one pixel at a time. `max` beats most published networks on MI, VIF and Qabf."""

import numpy as np

from emberfuse.pair import Pair, Plane


def maximum(pair: Pair) -> Plane:
    """The brighter source at each pixel."""
    return np.maximum(pair.ir, pair.vis)


def mean(pair: Pair) -> Plane:
    """The mean of the sources at each pixel."""
    total = pair.ir + pair.vis
    total *= 0.5
    return total
