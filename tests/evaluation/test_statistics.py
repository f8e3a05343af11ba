import numpy as np
import pytest
from scipy import stats

from emberfuse.evaluation.statistics import bootstrap_intervals, paired_p_values


def test_the_interval_of_a_large_sample_is_the_normal_one():
    values = np.random.default_rng(1).normal(5, 2, 400)
    expected = stats.norm.interval(0.95, values.mean(), stats.sem(values))
    assert bootstrap_intervals(values[None], np.ones(400))[0] == pytest.approx(expected, abs=0.02)


def test_weights_pull_the_interval():
    low, high = bootstrap_intervals(np.tile([0.0, 1.0], (1, 200)), np.tile([1.0, 9.0], 200))[0]
    assert 0.87 < low < 0.9 < high < 0.93


@pytest.mark.parametrize("shift", [0, 0.4, 0.9])
def test_p_is_that_of_the_exact_permutation_test(shift):
    differences = np.random.default_rng(2).normal(shift, 1, 10)
    exact = stats.permutation_test((differences,), np.mean, permutation_type="samples").pvalue
    assert paired_p_values(differences[None], np.ones(10))[0] == pytest.approx(exact, abs=0.03)


def test_equal_methods_and_a_single_pair_prove_nothing():
    assert paired_p_values(np.zeros((1, 30)), np.ones(30)) == 1
    assert paired_p_values(np.array([[0.3]]), np.ones(1)) == 1
