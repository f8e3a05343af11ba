"""What a fusion method receives."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Plane = NDArray[np.float32]
"""One band of a picture: H×W, C-contiguous, in [0, 1]."""


@dataclass(frozen=True)
class Pair:
    """Two planes that show the same view. `sensor_ir` may have fewer pixels than `vis`."""

    vis: Plane
    sensor_ir: Plane
    upscale: Callable[[Plane], Plane] = np.asarray
    """Brings `sensor_ir` to the size of `vis`. The default serves planes of equal size."""

    @cached_property
    def ir(self) -> Plane:
        """The infrared at the visible size, upscaled on first use."""
        return self.upscale(self.sensor_ir)
