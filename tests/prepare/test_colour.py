import colorsys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from emberfuse.prepare.colour import recolour
from emberfuse.prepare.planes import luma, to_levels, to_plane

shapes = st.shared(st.tuples(st.integers(1, 6), st.integers(1, 6)))


@given(arrays(np.uint8, shapes.map(lambda shape: (*shape, 3))), arrays(np.uint8, shapes))
def test_any_colour_takes_any_luma(picture, wanted):
    assert np.abs(recolour(picture, luma(picture), wanted) @ [0.299, 0.587, 0.114] - wanted).max() <= 1.51
    assert np.array_equal(recolour(picture, luma(picture), luma(picture)), picture)


@pytest.mark.parametrize("wanted", [40, 230])
def test_amber_stays_amber_where_a_channel_would_clip(wanted):
    amber = np.array([[[255, 128, 0]]], np.uint8)
    result = recolour(amber, luma(amber), np.array([[wanted]], np.uint8))
    assert 360 * colorsys.rgb_to_hsv(*result[0, 0] / 255)[0] == pytest.approx(30, abs=1)


def test_every_level_survives_the_plane():
    levels = np.arange(256, dtype=np.uint8).reshape(16, 16)
    assert (to_plane(levels).min(), to_plane(levels).max()) == (0, 1)
    assert np.array_equal(to_levels(to_plane(levels)), levels)
