import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from emberfuse.prepare.tone import apply_tone, estimate_tone


@given(
    arrays(st.sampled_from([np.uint16, np.float32]), array_shapes(min_dims=2, max_dims=2, max_side=9)), st.booleans()
)
def test_any_values_map_into_the_unit_range_in_order(values, black_hot):
    plane = apply_tone(values, estimate_tone(values, black_hot))
    assert (plane.shape, plane.dtype) == (values.shape, np.float32)
    assert 0 <= plane.min() <= plane.max() <= 1
    known = np.isfinite(values)
    steps = np.diff(plane[known][np.argsort(values[known])])
    assert ((-steps if black_hot else steps) >= -1e-6).all()


def test_a_small_warm_figure_keeps_its_shades():
    celsius = np.tile(np.linspace(5, 10, 200, dtype=np.float32), (200, 1))
    celsius[50:70, 50:56], celsius[44:50, 50:56] = 25, 34
    plane = apply_tone(celsius, estimate_tone(celsius))
    assert plane[0, -1] + 0.1 < plane[60, 53] < plane[47, 53] - 0.05
