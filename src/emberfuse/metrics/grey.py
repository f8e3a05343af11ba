"""The planes that metrics take."""

import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
"""An H×W plane on 0 to 255."""

Map = NDArray[np.float32]
"""A value for each pixel or window."""
