"""Where the largest eigenvalue of rescaled noise falls, read off the residuals (Chapter 9)."""

import numpy as np
from scipy.optimize import brentq

from ..laws.spike import spike_snr
from ..support.types import FloatArray
from .noise_levels import LevelFit, cushion_size


def noise_edge(fit: LevelFit, eigenvalues: FloatArray) -> tuple[float, float]:
    """The centring and scaling that make eigenvalue k + 1 Tracy–Widom, if the rank is k.

    White noise whose columns and rows have sums of squares c and r has its edge at (√c + √r)².
    Rows of unequal sums r_i have it at the minimum over g of 1/g + c · Σ w_i / (1 − r_i · g),
    where w_i is row i's share of the total, and the curvature there sets the scale
    (El Karoui, 2007).
    """
    n = len(fit.rows)
    shares, rows, column, full_column = _sums_of_squares(fit)

    def slope(g: float) -> float:
        return column * g**2 * np.sum(shares * rows / (1 - rows * g) ** 2) - 1

    pole = 1 / rows.max()
    g = brentq(slope, 0, pole * (1 - 1e-12), xtol=1e-14 * pole)
    centring = 1 / g + column * np.sum(shares / (1 - rows * g))
    curvature = 1 / g**3 + column * np.sum(shares * rows**2 / (1 - rows * g) ** 3)
    scaling = np.cbrt(curvature * (column / full_column / fit.freedom[1]) ** 2)
    centring, scaling = float(centring) / (n - 1), float(scaling) / (n - 1)
    centring += _margin(fit.freedom[1]) * scaling - _repulsion(fit, eigenvalues, scaling)
    return centring + _skewness_allowance(fit), scaling


def _margin(free_columns: int) -> float:
    """How many scalings are added to the centring, to cover the error of the approximations.

    Among few columns the largest eigenvalue varies less than Tracy–Widom says, so the margin
    shrinks. The numbers are from simulation: Gaussian noise then alarms at up to 0.8 alpha.
    """
    return 0.3 - min(0.5, 4 / free_columns)


def _sums_of_squares(fit: LevelFit) -> tuple[FloatArray, FloatArray, float, float]:
    """The rows' shares w_i and sums r_i, the columns' sum c, and c before its correction.

    The product of an entry with itself adds no randomness once the table is rescaled, so r_i and
    c leave it out. Sparse or heavy-tailed entries get no more credit for this than Gaussian ones.
    """
    free_rows, free_columns = fit.freedom
    row_sums = fit.squares.sum(axis=1)
    shares = row_sums / row_sums.sum()
    full_column = float(np.max(fit.squares.sum(axis=0) / fit.column_room))

    own_entry = np.einsum("ij,ij->i", fit.squares, fit.squares) / np.maximum(row_sums, 1e-300)
    # Taking out k directions blurs each entry over its neighbours, which hides part of its size.
    own_entry *= free_columns / np.sum(fit.column_room**2)
    rows = np.maximum(row_sums - own_entry, 0) / fit.row_room
    independent = (free_columns - 1) * full_column / free_rows
    independent *= 1 - 2 / (free_columns + 2) / (1 + cushion_size(free_rows, free_columns))
    rows += max(independent - shares @ rows, 0)
    column = full_column * (1 - min(shares @ own_entry / free_rows, 3 / (free_rows + 2)))

    # These two factors play the part of the n − ½ and p − ½ in Chapter 7.
    rows *= free_columns / (free_columns + 1)
    column *= free_rows / (free_rows + 1)
    # Fitting p levels, not p − k, to the residual covariances leaves that many fewer to chance.
    rows *= 1 - 2 * fit.rank / (free_columns * (free_columns + 1))
    # The corrections to c are first-order terms, which overshoot with only two or three columns.
    column += (full_column - column) * 1.5 / free_columns
    return shares, rows, column, full_column


def _repulsion(fit: LevelFit, eigenvalues: FloatArray, scaling: float) -> float:
    """How far the fitted components push the edge down: b / (n · (R − √γ)) each.

    The formula fails for a spike within the edge's own fluctuations, so the push is capped.
    """
    n, (free_rows, free_columns) = len(fit.rows), fit.freedom
    gamma, share = free_columns / free_rows, free_rows / (n - 1)
    margins = spike_snr(eigenvalues[: fit.rank] / share, gamma) - np.sqrt(gamma)
    push = (1 + np.sqrt(gamma)) ** 2 / (n - 1)
    return min(float(np.sum(push / np.maximum(margins, 2 * push / scaling))), scaling)


def _skewness_allowance(fit: LevelFit) -> float:
    """The false spike that dividing short, skewed columns by their own size makes in a wide table.

    It lies along the rows' third moments t, with strength 2‖t‖²/n² to leading order. Centring
    removes it if the rows are alike, and it is harmless well below the detection threshold.
    """
    (n, p), (free_rows, free_columns) = fit.squares.shape, fit.freedom
    moments = np.einsum("ij,ij->i", fit.squares, fit.residuals) / p
    fitted = np.column_stack([(n * fit.rows) ** -0.5, fit.left])
    moments -= fitted @ (fitted.T @ moments)
    # Short columns hide much of their skewness. The factor that restores it is from simulation.
    strength = 2 * (moments @ moments) / n**2 * (1 + 6 / free_rows) ** 3
    return max(float(strength - np.sqrt(free_rows / free_columns) / 2), 0) * free_columns / (n - 1)
