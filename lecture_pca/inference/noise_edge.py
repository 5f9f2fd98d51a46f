"""Where the largest eigenvalue of rescaled noise falls, read off the residuals (Chapter 9)."""

import numpy as np
from scipy.optimize import brentq

from .noise_levels import LevelFit

SHIFT = 0.0
FLOOR = lambda n, q: q - 1


def noise_edge(fit: LevelFit) -> tuple[float, float]:
    """Centre and scale that make the top squared singular value of the residual Tracy–Widom.

    White noise whose columns and rows have sums of squares c and r has its edge at (√c + √r)².
    Rows of unequal sums r_i have it at the minimum over g of 1/g + c · Σ w_i / (1 − r_i · g),
    where w_i is row i's share of the total (El Karoui, 2007). In both sums we leave out the
    product of an entry with itself, which rescaling has fixed and which so adds no randomness.
    """
    squares = fit.squares
    n, p = squares.shape
    free_rows, free_columns = n - 1 - fit.rank, p - fit.rank
    row_sums, column_sums = squares.sum(axis=1), squares.sum(axis=0)
    fourth_powers = np.einsum("ij,ij->i", squares, squares)
    shares = row_sums / row_sums.sum()

    # Taking out k directions blurs each entry over its neighbours, which hides part of its size.
    own_entry = fourth_powers / np.maximum(row_sums, 1e-300)
    own_entry *= free_columns / np.sum(fit.column_room**2)
    rows = np.maximum(row_sums - own_entry, 0) / fit.row_room
    columns = column_sums / fit.column_room
    column = columns.max() * (1 - min(shares @ own_entry, 3) / (free_rows + 2))
    independent = FLOOR(free_rows, free_columns) * columns.max() / free_rows
    rows = rows + max(independent - shares @ rows, 0)
    rows = rows * (1 + SHIFT / (free_columns - 1))

    def slope(g: float) -> float:
        return column * g**2 * np.sum(shares * rows / (1 - rows * g) ** 2) - 1

    pole = 1 / rows.max()
    g = brentq(slope, 0, pole * (1 - 1e-12), xtol=1e-14 * pole)
    centre = 1 / g + column * np.sum(shares / (1 - rows * g))
    curvature = 1 / g**3 + column * np.sum(shares * rows**2 / (1 - rows * g) ** 3)
    return float(centre) / (n - 1), float(np.cbrt(curvature / free_columns**2)) / (n - 1)
