"""Fill the gaps in a table without adding a component to it (Chapter 10).

Filling with column means makes the gaps quieter than the data, and filling at random breaks the
correlations in them. Either way, a pattern of gaps turns into a component. So the question "is
there a component k + 1?" is put to a table whose gaps are *simulated* from a model with k factors,
noise included. If k is right, that table behaves like one that never had gaps.
"""

import math
from collections.abc import Iterator

import numpy as np

from ..decompositions.spectrum import gram, leading_eigenpairs
from ..support.types import BoolArray, FloatArray, RandomSource

# No variable is taken to be predictable to better than this share of its variance.
_NOISE_FLOOR = 1e-3
_BATCH_ENTRIES = 2_000_000


def completions(values: FloatArray, rng: RandomSource = 0) -> Iterator[FloatArray]:
    """Yield the table with its NaNs drawn from a model of 0 factors, then 1 factor, and so on.

    Every column needs two different observed values. The gaps are assumed to be missing at
    random: whether a cell is blank may depend on other cells, but not on its own value.
    """
    generator = np.random.default_rng(rng)
    gaps = np.isnan(values)
    n, p = values.shape
    mean, deviation = np.nanmean(values, axis=0), np.nanstd(values, axis=0)
    table = np.where(gaps, 0, (values - mean) / deviation)
    # A sweep keeps a share of its starting error that is about the column's share of gaps.
    sweeps = math.ceil(math.log(0.01) / math.log(max(gaps.mean(axis=0).max(), 0.01)))
    noise = np.ones(p)

    for k in range(min(n - 1, p)):
        for _ in range(sweeps if k else 1):
            centre = table.mean(axis=0)
            centred = table - centre
            loadings, noise = _fit_factors(centred, k, noise)
            fitted = _draw_factors(centred, ~gaps, loadings, noise, generator) @ loadings.T
            drawn = centre + fitted + _resample(centred - fitted, gaps, generator)
            table = np.where(gaps, drawn, table)
        yield np.where(gaps, mean + deviation * table, values)


def _fit_factors(centred: FloatArray, k: int, noise: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Loadings W (p × k) and noise variances ψ such that the covariance is near WWᵀ + diag(ψ)."""
    n, p = centred.shape
    variances = np.mean(centred**2, axis=0)
    if k == 0:
        return np.empty((p, 0)), variances
    covariance = gram(centred) / n if n >= p else None
    for _ in range(2 if covariance is None else 10):
        deviation = np.sqrt(noise)
        if covariance is None:
            whitened = centred / deviation / np.sqrt(n)
            eigenvalues, left = leading_eigenpairs(gram(whitened), k)
            directions = whitened.T @ left / np.sqrt(np.maximum(eigenvalues, 1))
        else:
            whitened = covariance / np.outer(deviation, deviation)
            eigenvalues, directions = leading_eigenpairs(whitened, k)
        loadings = deviation[:, None] * directions * np.sqrt(np.maximum(eigenvalues - 1, 0))
        noise = np.maximum(variances - np.sum(loadings**2, axis=1), _NOISE_FLOOR * variances)
    return loadings, noise


def _draw_factors(
    centred: FloatArray,
    observed: BoolArray,
    loadings: FloatArray,
    noise: FloatArray,
    generator: np.random.Generator,
) -> FloatArray:
    """Each row's factors, drawn from their normal law given the row's observed cells.

    With W and Ψ cut down to those cells, the precision is P = I + WᵀΨ⁻¹W, and the mean is
    P⁻¹WᵀΨ⁻¹x. Adding to WᵀΨ⁻¹x a normal vector of covariance P gives the draw covariance P⁻¹.
    """
    n, k = len(centred), loadings.shape[1]
    if k == 0:
        return np.empty((n, 0))
    weights = loadings / noise[:, None]
    jittered = centred + np.sqrt(noise) * generator.standard_normal(centred.shape)
    targets = (observed * jittered) @ weights + generator.standard_normal((n, k))

    full = np.eye(k) + weights.T @ loadings
    factors = np.linalg.solve(full, targets.T).T.astype(np.float64)
    incomplete = np.flatnonzero(~observed.all(axis=1))
    batch = max(_BATCH_ENTRIES // (k * len(noise)), 1)
    for rows in np.split(incomplete, range(batch, len(incomplete), batch)):
        precisions = np.eye(k) + (observed[rows, None, :] * weights.T) @ loadings
        factors[rows] = np.linalg.solve(precisions, targets[rows, :, None])[..., 0]
    return factors


def _resample(residuals: FloatArray, gaps: BoolArray, generator: np.random.Generator) -> FloatArray:
    """For each gap, one of its column's observed residuals, so that skew and tails carry over."""
    observed_first = np.argsort(gaps, axis=0, kind="stable")
    columns = np.nonzero(gaps)[1]
    picks = generator.integers(np.sum(~gaps, axis=0)[columns])
    drawn = np.zeros_like(residuals)
    drawn[gaps] = residuals[observed_first[picks, columns], columns]
    return drawn
