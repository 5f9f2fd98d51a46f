import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binomtest

import lecture_pca as lp
from lecture_pca.inference.largest_eigenvalue import (
    centring_and_scaling,
    ratio_centring_and_scaling,
    sequential_pvalues,
)

LAW = lp.TracyWidom()


def noise_spectra(n, p, draws):
    tables = np.random.default_rng(0).standard_normal((draws, n, p))
    return np.linalg.svd(tables, compute_uv=False) ** 2 / n


def consistent_with(rate, events):
    return binomtest(int(np.sum(events)), len(events), rate).pvalue > 0.001


@pytest.mark.parametrize(("n", "p"), [(49, 8), (20, 20), (10, 100), (300, 2)])
def test_false_alarms_with_known_and_unknown_variance(n, p):
    spectra = noise_spectra(n, p, 4000)
    top, mean = spectra[:, 0], spectra.sum(axis=1) / p
    for values, constants in [
        (top, centring_and_scaling),
        (top / mean, ratio_centring_and_scaling),
    ]:
        centring, scaling = constants(n, p)
        assert consistent_with(0.05, (values - centring) / scaling > LAW.isf(0.05))


def test_constants_tend_to_the_edge_and_its_width():
    n, gamma = 10**8, 0.25
    edge = (1 + gamma**0.5) ** 2
    expected = [edge, (edge / n) ** (2 / 3) * gamma ** (-1 / 6)]
    assert_allclose(centring_and_scaling(n, gamma * n), expected, rtol=1e-6)
    assert_allclose(ratio_centring_and_scaling(n, gamma * n), expected, rtol=1e-4)


def test_ratio_constants_exist_for_every_shape():
    sizes = np.array([2, 3, 4, 10, 1000, 10**9])
    assert np.all(ratio_centring_and_scaling(sizes, sizes[:, None])[1] > 0)


def test_with_only_two_columns_the_level_errs_on_the_safe_side_by_under_a_fifth():
    """For p = 2, P(U > u) = (1 − (u − 1)²)^((n − 1)/2)."""
    n = 500
    centring, scaling = ratio_centring_and_scaling(n, 2)
    levels = np.array([0.1, 0.05, 0.01])
    u = centring + scaling * LAW.isf(levels)
    exact = (1 - (u - 1) ** 2) ** ((n - 1) / 2)
    assert np.all((0.8 * levels < exact) & (exact < levels))


def test_the_eigenvalue_after_huge_spikes_is_tested_at_its_level():
    rng = np.random.default_rng(0)
    tables = rng.standard_normal((1500, 40, 20)) * np.r_[[1e4] * 5, [1] * 15]
    spectra = np.linalg.svd(tables, compute_uv=False) ** 2
    assert consistent_with(0.05, [sequential_pvalues(row, 40, 20)[5] < 0.05 for row in spectra])


@pytest.mark.parametrize("options", [{}, {"noise_variance": 9}])
def test_level_on_tables_with_a_mean(options):
    tables = 100 + 3 * np.random.default_rng(0).standard_normal((1500, 12, 60))
    tests = [lp.largest_eigenvalue_test(table, **options) for table in tables]
    assert consistent_with(0.05, [test.significant for test in tests])
    assert all(test.significant == (test.eigenvalue > test.threshold) for test in tests)


def test_finds_a_spike_whatever_the_units():
    table = lp.SpikeModel(1.5, 0.25).sample(200, rng=0)
    test = lp.largest_eigenvalue_test(table)
    assert 0 < test.pvalue < 1e-4
    assert_allclose(test.eigenvalue, np.linalg.eigvalsh(np.cov(table.T))[-1])
    assert_allclose(lp.largest_eigenvalue_test(1e-9 * table).pvalue, test.pvalue)
    assert_allclose(
        lp.largest_eigenvalue_test(table * np.geomspace(0.01, 100, 50), scale=True).pvalue,
        lp.largest_eigenvalue_test(table, scale=True).pvalue,
    )


def test_constant_columns_are_named_and_left_out():
    frame = pd.DataFrame(np.random.default_rng(0).standard_normal((100, 4)))
    test = lp.largest_eigenvalue_test(frame.assign(batch=0.1))
    assert_allclose(test.pvalue, lp.largest_eigenvalue_test(frame).pvalue)
    assert "left out: batch" in repr(test)


@pytest.mark.parametrize(
    ("shape", "options", "message"),
    [
        ((2, 5), {}, "at least 3 rows"),
        ((9, 1), {}, "2 columns that vary"),
        ((9, 3), {"alpha": 5}, "alpha"),
        ((9, 3), {"noise_variance": 0}, "noise_variance"),
        ((9, 3), {"noise_variance": 1, "scale": True}, "not both"),
    ],
)
def test_bad_input(shape, options, message):
    with pytest.raises(ValueError, match=message):
        lp.largest_eigenvalue_test(np.random.default_rng(0).random(shape), **options)
