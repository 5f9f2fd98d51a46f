"""Centring and scaling: the first step of every analysis."""

from dataclasses import dataclass

import numpy as np

from ..support.types import BoolArray, FloatArray
from ..support.validation import Table

EPSILON = float(np.finfo(np.float64).eps)
# Squares of numbers outside this range leave the range of float64.
SMALLEST_SPREAD, LARGEST_SPREAD = 1e-140, 1e140


@dataclass(frozen=True, eq=False)
class Centred:
    """`values` is (X − mean) / scale, a fresh array in which constant columns are exactly zero."""

    values: FloatArray
    mean: FloatArray
    scale: FloatArray
    constant: BoolArray
    variances: FloatArray  # of the columns of `values`


def centre(table: Table, *, scale: bool = False) -> Centred:
    """Subtract each column's mean and, if asked, divide by its standard deviation."""
    n, p = table.values.shape
    with np.errstate(over="ignore", invalid="ignore"):
        # Measuring from the first row removes a large offset before any sum can round it.
        values = table.values - table.values[0]
        shift = np.einsum("ij->j", values) / n
        values -= shift
        deviation = np.sqrt(np.einsum("ij,ij->j", values, values) / (n - 1))
    mean = table.values[0] + shift
    _check_range(table, values, deviation)

    # A column that varies only in its last bits, like 0.3 beside 0.1 + 0.2, is constant too.
    constant = deviation <= 2 * EPSILON * np.abs(mean)
    if constant.all():
        raise ValueError("Every column is constant, so there is no variance to analyse.")
    values[:, constant] = 0
    deviation[constant] = 0
    divisor = np.ones(p)
    if scale:
        divisor[~constant] = deviation[~constant]
        values /= divisor
    return Centred(values, mean, divisor, constant, (deviation / divisor) ** 2)


def _check_range(table: Table, values: FloatArray, deviation: FloatArray) -> None:
    in_range = (deviation > SMALLEST_SPREAD) & (deviation < LARGEST_SPREAD)
    for j in np.flatnonzero(~in_range).tolist():
        if values[:, j].any():
            size = "small" if deviation[j] <= SMALLEST_SPREAD else "large"
            raise ValueError(
                f"The values of column {table.column_name(j)} are too {size} to square. Change its "
                f"units so that they vary by between {SMALLEST_SPREAD:g} and {LARGEST_SPREAD:g}."
            )
