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
    n, p = values.shape
    if n != p or n < 3:
        return None
    upper, lower = (side[np.triu_indices(n, 1)] for side in (values, values.T))
    both = ~np.isnan(upper) & ~np.isnan(lower)
    if both.any():
        largest = np.abs(upper[both]).max()
        symmetric = np.allclose(upper[both], lower[both], rtol=0.01, atol=1e-9 * largest)
        triangular = not (upper[both].any() and lower[both].any())
        if not (symmetric or triangular):
            return None
    diagonal = np.diag(values)
    if np.allclose(diagonal, 1):
        return "correlation"
    if not np.nan_to_num(diagonal).any() and not np.any(values < 0):
        return "distance"
    return "covariance or similarity"


def refuse_matrix(values: FloatArray) -> None:
    """Stop before a matrix of pairs is analysed as if its rows were samples."""
    if kind := matrix_kind(values):
        advice = _ADVICE.get(kind, _ADVICE["correlation"])
        raise ValueError(f"This is a {kind} matrix, not a table of samples. {advice}")
