import numpy as np
from numpy.testing import assert_allclose

import lecture_pca as lp
from lecture_pca import simulation

N = 20_000


def test_spikes_add_to_unit_noise():
    table = simulation.spiked_table(N, 4, [5, 2], rng=0)
    assert_allclose(lp.pca(table).eigenvalues, [6, 3, 1, 1], rtol=0.05)


def test_factors_correlate_their_own_block_only():
    expected = 0.49 * np.kron(np.eye(3), np.ones((4, 4))) + 0.51 * np.eye(12)
    assert_allclose(np.cov(simulation.factor_table(N, rng=0).T), expected, atol=0.04)


def test_the_market_has_one_strong_and_three_weak_components():
    eigenvalues = lp.pca(simulation.market_table(N, rng=0), 5).eigenvalues
    assert_allclose(eigenvalues[:4], [50.98, 0.98, 0.98, 0.98], rtol=0.05)
    assert eigenvalues[4] < 0.6


def test_series_remember_their_last_value():
    series = simulation.random_walks(N, 1, memory=0.5, rng=0)[:, 0]
    assert_allclose(np.corrcoef(series[1:], series[:-1])[0, 1], 0.5, atol=0.03)
