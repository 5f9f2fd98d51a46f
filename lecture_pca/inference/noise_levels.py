"""Estimate a noise level for every row and every column, given the rank (Chapter 9).

The model is x_ij = mean_j + (a matrix of rank k)_ij + √(row_i · column_j) · z_ij, with z_ij of
variance one. Dividing by √(row_i · column_j) whitens the noise and leaves the rank as it was.
"""

from dataclasses import dataclass

import numpy as np

from ..decompositions.spectrum import gram, leading_eigenpairs
from ..support.types import FloatArray

MAX_SWEEPS = 200
SPARE_DIRECTIONS = 4
# No column is believed to be less noisy than this, relative to the median column. Without a
# floor, a component can collapse onto one column and drive its noise to zero.
COLUMN_FLOOR = 0.005
# Giving the rows weights may cut a column's variance by at most this factor. A column that is
# constant but for a few rows would otherwise be magnified as fast as those rows are shrunk.
RARE_COLUMN_LIMIT = 4.0
KAPPA = 0.25


@dataclass(frozen=True, eq=False)
class LevelFit:
    """A table divided by its noise levels, and what a fit of rank k leaves of it."""

    rank: int
    mean: FloatArray
    rows: FloatArray
    """The n row levels. Their harmonic mean is one."""
    columns: FloatArray
    """The p column levels, as variances."""
    rescaled: FloatArray
    """(x_ij − mean_j) / √(row_i · column_j)."""
    squares: FloatArray
    """The squared residuals of `rescaled`."""
    row_room: FloatArray
    """One minus the leverage: the share of each row's noise that stays in the residual."""
    column_room: FloatArray

    def directions(self, count: int) -> FloatArray:
        """The leading right singular vectors of `rescaled`, as rows."""
        n, p = self.rescaled.shape
        if count == 0:
            return np.empty((0, p))
        squares, vectors = leading_eigenpairs(gram(self.rescaled), count)
        return vectors.T if n >= p else (vectors / np.sqrt(squares)).T @ self.rescaled


def fit_levels(values: FloatArray, rank: int, start: LevelFit | None = None) -> LevelFit:
    """Rescale, fit `rank` components, and read new levels off the residuals, until they settle."""
    n, p = values.shape
    rows, columns = (np.ones(n), np.ones(p)) if start is None else (start.rows, start.columns)
    # A column that a fit of too low a rank had collapsed onto gets a fresh start.
    columns = np.maximum(columns, 0.3 * np.median(columns))
    # Settled means moving by far less than the sampling error of a variance.
    tolerance = 0.02 * np.sqrt(1 / n + 1 / p if n < p else 2 / n)
    rescaled, squares = np.empty_like(values), np.empty_like(values)
    basis = None

    for sweep in range(MAX_SWEEPS):
        mean = (1 / rows) @ values / n
        np.subtract(values, mean, out=rescaled)
        rescaled *= rows[:, None] ** -0.5
        rescaled *= columns**-0.5

        left, singular_values, basis = _leading_triplets(rescaled, rank, basis)
        right = basis[:, :rank]
        np.matmul(left * singular_values, right.T, out=squares)
        np.square(np.subtract(rescaled, squares, out=squares), out=squares)
        # The mean is one more fitted direction, along the weights of the rows.
        row_room = np.maximum(1 - 1 / (n * rows) - np.sum(left**2, axis=1), 1e-12)
        column_room = np.maximum(1 - np.sum(right**2, axis=1), 1e-12)
        fit = LevelFit(rank, mean, rows, columns, rescaled, squares, row_room, column_room)

        rows, columns = _next_levels(fit)
        if sweep and _change(fit, rows, columns) < tolerance:
            break
    fit.__dict__["sweeps"] = sweep
    return fit


def _leading_triplets(
    matrix: FloatArray, rank: int, basis: FloatArray | None
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """U, s and a basis that opens with V, by one step of subspace iteration from the last basis."""
    n, p = matrix.shape
    if rank == 0:
        return np.empty((n, 0)), np.empty(0), np.empty((p, 0))
    if basis is None:
        _, vectors = leading_eigenpairs(gram(matrix), min(rank + SPARE_DIRECTIONS, n - 1, p))
        basis = vectors if n >= p else matrix.T @ vectors
    elif n >= p:
        basis = matrix.T @ (matrix @ basis)
    else:
        basis = matrix.T @ (matrix @ basis)
    basis = np.linalg.qr(basis).Q
    left, singular_values, rotation = np.linalg.svd(matrix @ basis, full_matrices=False)
    return left[:, :rank], singular_values[:rank], basis @ rotation.T


def _next_levels(fit: LevelFit) -> tuple[FloatArray, FloatArray]:
    """Each level is a residual sum of squares over its degrees of freedom."""
    n, p = fit.squares.shape
    free_rows, free_columns = n - 1 - fit.rank, p - fit.rank

    own = fit.rows * fit.squares.sum(axis=1) / (free_columns * fit.row_room)
    # A short row says little about its own level, and dividing skewed entries by their own size
    # makes them correlated. So the taller the table, the more a row leans on the common level.
    lean = KAPPA * np.sqrt(n / free_columns) * n / (n + free_columns) + 0.01
    common = np.minimum(own, np.quantile(own, 1 - min(0.1, 0.5 / (1 + lean)))).mean()
    rows = own + lean * common
    rows *= np.mean(1 / rows)

    weighted, plain = np.stack([fit.rows / rows, fit.rows / np.mean(rows)]) @ fit.squares
    sums = np.maximum(weighted, plain / RARE_COLUMN_LIMIT)
    columns = fit.columns * sums / (free_rows * fit.column_room)
    return rows, np.maximum(columns, COLUMN_FLOOR * np.median(columns))


def _change(fit: LevelFit, rows: FloatArray, columns: FloatArray) -> float:
    """How far the residual variances would move, on the side whose levels matter more."""
    n, p = fit.squares.shape
    if n >= p:
        return float(np.max(fit.column_room * np.abs(np.log(columns / fit.columns))))
    return float(np.max(fit.row_room * np.abs(np.log(rows / fit.rows)))) * np.sqrt(p / n)
