import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from emberfuse.training.data.augment import VaryPair

EVERYTHING = VaryPair(cold=0.5, tone=0.8, night=0.5, veil=0.8, fog=0.3, grain=0.8)


def warm_spot():
    ir = np.full((48, 64), 0.4, np.float32)
    ir[10:16, 8:14] = 0.9
    return ir


@given(seed=st.integers(0, 10**6), level=st.sampled_from([0, 0.5, 1]))
def test_results_are_8_bit_planes_that_the_seed_repeats(seed, level):
    pair = warm_spot(), np.full((48, 64), level, np.float32)
    first, second = (np.stack(EVERYTHING(*pair, np.random.default_rng(seed))) for _ in range(2))
    assert first.dtype == np.float32
    assert np.array_equal(first, second)
    np.testing.assert_allclose(first * 255, np.rint(first * 255).clip(0, 255), atol=1e-4)


@given(seed=st.integers(0, 10**6))
def test_the_pair_stays_registered(seed):
    ir, vis = VaryPair(cold=0.5, tone=1, night=0.5)(warm_spot(), warm_spot(), np.random.default_rng(seed))
    assert np.array_equal(ir > ir.min(), vis > vis.min())


@given(seed=st.integers(0, 10**6))
def test_a_veil_lies_over_the_warm_spot(seed):
    ir, vis = VaryPair(veil=1)(warm_spot(), np.zeros((48, 64), np.float32), np.random.default_rng(seed))
    assert vis[ir > 0.8].mean() > 0.2
    assert vis[ir > 0.8].mean() > vis.mean()
