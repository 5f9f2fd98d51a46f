"""Recognise a matrix of correlations or distances, which is not a table of samples."""

import numpy as np

from ..support.types import FloatArray

_ADVICE = {
    "correlation": "Its rows are variables, not samples, and it does not record the sample size, "
    "on which the noise level depends. Use the table from which it was computed.",
    "distance": "Its columns are not variables. To draw a map from it, use "
    "lecture_pca.classical_mds (Chapter 2).",
}


def matrix_kind(values: FloatArray) -> str | None:
    """What a square table holds if it is symmetric or half blank, and otherwise None."""
    if values.shape[1] == len(values) + 1:  # a triangle without its diagonal has lost a blank row
        values = values[:, ~np.isnan(values).all(axis=0)]
    n, p = values.shape
    if n != p or n < 3:
        return None
    upper, lower = (side[np.triu_indices(n, 1)] for side in (values, values.T))
    half_blank = not (np.nan_to_num(upper).any() and np.nan_to_num(lower).any())
    rounding = 1e-9 * np.abs(np.nan_to_num(upper)).max()
    if not (half_blank or np.allclose(upper, lower, rtol=0.01, atol=rounding, equal_nan=True)):
        return None
    diagonal = np.diag(values)
    if np.allclose(diagonal, 1):
        return "correlation"
    if not np.nan_to_num(diagonal).any() and not np.any(values < 0):
        return "distance"
    return "covariance, similarity or distance"


def refuse_matrix(values: FloatArray) -> None:
    """Stop before a matrix of pairs is analysed as if its rows were samples."""
    if kind := matrix_kind(values):
        advice = _ADVICE.get(kind, "Use the table from which it was computed, or see Chapter 2.")
        raise ValueError(f"This is a {kind} matrix, not a table of samples. {advice}")
