"""The reduced models must have the law of the dense tables that they stand for."""

import numpy as np
import pytest
from scipy.stats import ks_2samp

from lecture_pca import simulation

DRAWS = 1500
SHAPES = [(9, 4), (4, 9), (5, 5), (6, 1), (1, 3)]


def dense_eigenpairs(n, p, snr=0):
    tables = np.random.default_rng(1).standard_normal((DRAWS, n, p))
    tables[:, :, 0] *= np.sqrt(1 + snr)
    return np.linalg.eigh(tables.mT @ tables / n)


def same_law(first, second):
    return ks_2samp(first, second).pvalue > 1e-4


@pytest.mark.parametrize(("n", "p"), SHAPES)
def test_white_spectra(n, p):
    dense = dense_eigenpairs(n, p).eigenvalues[:, ::-1]
    reduced = simulation.wishart_eigenvalues(n, p, DRAWS, rng=0)
    assert all(same_law(reduced[:, j], dense[:, j]) for j in range(min(n, p)))
    assert not reduced[:, n:].any()
    assert same_law(simulation.largest_wishart_eigenvalue(n, p, DRAWS, rng=2), dense[:, 0])


@pytest.mark.parametrize(("n", "p"), SHAPES)
def test_spiked_eigenvalue_and_overlap(n, p):
    values, vectors = dense_eigenpairs(n, p, snr=2)
    sweep = simulation.spike_sweep(n, p, [0, 2], DRAWS, rng=0)
    assert same_law(sweep.eigenvalues[:, 1], values[:, -1])
    assert same_law(sweep.overlaps[:, 1], vectors[:, 0, -1] ** 2)
    assert np.all(sweep.eigenvalues[:, 1] > sweep.eigenvalues[:, 0])
