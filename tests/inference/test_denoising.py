import numpy as np
import pytest
from numpy.testing import assert_allclose

import lecture_pca as lp
from lecture_pca.inference.denoising import (
    hard_threshold,
    known_noise_coefficient,
    median_coefficient,
    shrink_singular_values,
)


def signal_and_table(n, p, sizes, seed=0):
    """Singular values `sizes` in units of √(longer side), column means of 5, and unit noise."""
    rng = np.random.default_rng(seed)
    left, right = (np.linalg.qr(rng.standard_normal((side, len(sizes)))).Q for side in (n, p))
    signal = 5 + left * sizes @ right.T * np.sqrt(max(n, p))
    return signal, signal + rng.standard_normal((n, p))


@pytest.mark.parametrize(
    ("ratio", "known", "median"),
    [(0.05, 1.5066, 1.519), (0.25, 1.7580, 1.837), (0.5, 1.9786, 2.171), (1, 2.3094, 2.858)],
)
def test_published_coefficients(ratio, known, median):
    assert_allclose(known_noise_coefficient(ratio), known, atol=1e-4)
    assert_allclose(median_coefficient(ratio), median, atol=1e-3)


@pytest.mark.parametrize("shape", [(400, 100), (100, 400)])
def test_the_median_finds_the_noise(shape):
    noise = 3 * np.random.default_rng(0).standard_normal(shape)
    values = np.linalg.svd(noise, compute_uv=False)
    assert_allclose(hard_threshold(values, *shape), hard_threshold(values, *shape, 9), rtol=0.02)


@pytest.mark.parametrize("shape", [(600, 300), (150, 900)])
def test_shrunken_values_are_the_signal_along_each_singular_pair(shape):
    signal, table = signal_and_table(*shape, [5, 2.5, 1.6])
    left, values, right = np.linalg.svd(table - 5, full_matrices=False)
    best = np.diag(left.T @ (signal - 5) @ right.T)
    shrunk = shrink_singular_values(values, *shape, 1)
    assert_allclose(shrunk[:3], best[:3], rtol=0.1)
    assert not shrunk[5:].any()


@pytest.mark.parametrize("shape", [(300, 300), (120, 500), (500, 120)])
def test_the_threshold_picks_the_best_rank_and_shrinking_does_better(shape):
    signal, table = signal_and_table(*shape, [6, 3, 1.1])
    fit = lp.pca(table)
    errors = [np.linalg.norm(fit.reconstruct(k) - signal) for k in range(6)]
    denoised = lp.denoise(table)
    assert denoised.n_components == np.argmin(errors) == 2
    assert_allclose(denoised.values, fit.reconstruct(2))
    assert np.linalg.norm(lp.denoise(table, shrink=True).values - signal) < min(errors)


def test_noise_leaves_the_column_means():
    table = signal_and_table(100, 40, [])[1]
    denoised = lp.denoise(table)
    assert_allclose(denoised.values, np.tile(table.mean(axis=0), (100, 1)))
    assert "0 components" in repr(denoised)


@pytest.mark.parametrize("shrink", [False, True])
def test_units_and_a_table_without_noise(shrink):
    signal, table = signal_and_table(60, 30, [6, 3])
    expected = 1e-9 * lp.denoise(table, shrink=shrink).values
    assert_allclose(lp.denoise(1e-9 * table, shrink=shrink).values, expected)
    clean = lp.denoise(signal, shrink=shrink)
    assert clean.n_components == 2
    assert_allclose(clean.values, signal)


def test_a_given_noise_variance_is_used():
    table = signal_and_table(101, 100, [6, 3])[1]
    denoised = lp.denoise(table, noise_variance=4)
    assert_allclose(denoised.threshold, 4 / np.sqrt(3) * 2 * 10)
    assert denoised.n_components == 1


def test_bad_input():
    with pytest.raises(ValueError, match="shorter side over the longer"):
        known_noise_coefficient(2)
    with pytest.raises(ValueError, match="All 10 singular values"):
        hard_threshold([3, 2], 10, 20)
    with pytest.raises(ValueError, match="noise_variance"):
        lp.denoise(np.eye(4), noise_variance=-1)
