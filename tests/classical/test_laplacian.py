import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from emberfuse.classical import laplacian
from emberfuse.pair import Pair


@given(st.integers(1, 40), st.integers(1, 40))
def test_fusing_a_picture_with_itself_returns_it(height, width):
    plane = np.random.default_rng(0).random((height, width), np.float32)
    np.testing.assert_allclose(laplacian.fuse(Pair(plane, plane)), plane, atol=1e-5)


def test_details_are_chosen_by_the_majority_of_local_peaks():
    first, second = np.random.default_rng(0).standard_normal((2, 30, 40), np.float32)
    marks = ndimage.maximum_filter(np.abs(first), 3) > ndimage.maximum_filter(np.abs(second), 3)
    majority = ndimage.convolve(marks.astype(int), np.ones((3, 3), int), mode="nearest") >= 5
    np.testing.assert_array_equal(laplacian.stronger_by_vote(first, second), np.where(majority, first, second))


def test_fine_detail_is_kept_whole_and_brightness_is_averaged():
    checks = 0.1 * (np.indices((64, 64)).sum(axis=0) % 2 * 2 - 1).astype(np.float32)
    fused = laplacian.fuse(Pair(0.3 + checks, np.full((64, 64), 0.7, np.float32)))
    np.testing.assert_allclose(fused, 0.5 + checks, atol=1e-5)
