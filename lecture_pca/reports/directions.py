"""How well each direction of a PCA is known, from its eigenvalues alone (Chapter 10)."""

import numpy as np

from ..support.types import FloatArray

# Two equal eigenvalues land within a factor exp(TIE / √n) of each other in 95% of samples.
TIE = 2 * np.sqrt(-2 * np.log(0.05))


def tied_with(eigenvalues: FloatArray, j: int, k: int, n: int) -> list[int]:
    """Which of the first k components (from 0) cannot be told from component j by strength."""
    close = np.abs(np.log(eigenvalues[:k] / eigenvalues[j])) < TIE / np.sqrt(n)
    return [other for other in np.flatnonzero(close).tolist() if other != j]


def estimated_overlap(eigenvalues: FloatArray, j: int, tied: list[int], n: int) -> float:
    """The squared cosine between direction j and the span of the true j-th and its ties.

    With λ the j-th eigenvalue, and t running over the others of the Gram matrix (n − 1 in all,
    zeros included), it is Σ 1/(λ − t) over λ Σ 1/(λ − t)². When the others follow the
    Marchenko–Pastur law this is Chapter 5's formula, but it holds for any noise spectrum.
    """
    others = np.delete(np.pad(eigenvalues, (0, n - 1 - len(eigenvalues))), [j, *tied])
    gaps = 1 - others / eigenvalues[j]
    if gaps.size == 0 or np.any(gaps == 0):
        return float(gaps.size == 0)
    return float(np.clip(np.sum(1 / gaps) / np.sum(1 / gaps**2), 0, 1))
