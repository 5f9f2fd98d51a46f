"""Find the rows and columns of a table that only repeat the others (Chapter 9).

A copy or a total shares its noise with its sources, so it would pass for a component.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr

from ..decompositions.spectrum import gram
from ..support.types import BoolArray, FloatArray

# An eigenvalue below this share of the largest is round-off: a millionth, as a standard deviation.
ROUND_OFF = 1e-12
# Equal rows count as copies when chance would give fewer than this many equal pairs.
CHANCE_PAIRS = 0.01


@dataclass(frozen=True, eq=False)
class Redundancy:
    """Which rows and columns to analyse, and the rank if the table has no noise at all."""

    rows: BoolArray
    columns: BoolArray
    exact_rank: int | None = None


def find_redundancy(values: FloatArray) -> Redundancy:
    """Examine a standardised table that has no constant column."""
    n, p = values.shape
    rows, columns = np.ones(n, dtype=bool), np.ones(p, dtype=bool)
    products = gram(values)
    squares = np.linalg.eigvalsh(products)
    rank = int(np.count_nonzero(squares > ROUND_OFF * squares[-1]))
    most = min(n - 1, p)

    if rank < most:
        # The null space holds the exact linear relations among the columns (rows, if fewer).
        relations = np.linalg.eigh(products).eigenvectors[:, :-rank]
        all_involved = np.sum(relations**2, axis=1).min() > ROUND_OFF
        if 3 * rank <= 2 * most and all_involved:
            return Redundancy(rows, columns, exact_rank=rank)

    rows = _distinct_rows(values)
    if rank < p and np.count_nonzero(rows) > p:
        columns[_most_involved(relations)] = False
    else:
        # With more columns than rows every column is a combination of others. Only copies go.
        columns = _first_of_each(np.abs(_fingerprints(values.T)))
    return Redundancy(rows, columns)


def _most_involved(relations: FloatArray) -> np.ndarray:
    """One column for each relation: a total before its parts, and the later of two copies."""
    later_first = 1 + 1e-6 * np.arange(len(relations)) / len(relations)
    pivots = qr(relations.T * later_first, mode="r", pivoting=True)[1]
    return pivots[: relations.shape[1]]


def _distinct_rows(values: FloatArray) -> BoolArray:
    """All the rows but later copies. Rows of a few whole numbers agree by chance, and stay."""
    n = len(values)
    first = _first_of_each(_fingerprints(values))
    if not first.all():
        chance_pairs = n * (n - 1) / 2
        for column in values.T:
            chance_pairs *= np.sum((np.unique(column, return_counts=True)[1] / n) ** 2)
            if chance_pairs < CHANCE_PAIRS:
                return first
    return np.ones(n, dtype=bool)


def _fingerprints(vectors: FloatArray) -> FloatArray:
    """Three fixed projections of each row, which only equal rows share."""
    length = vectors.shape[1]
    return vectors @ np.random.default_rng(0).standard_normal((length, 3)) / np.sqrt(length)


def _first_of_each(fingerprints: FloatArray) -> BoolArray:
    order = np.argsort(fingerprints[:, 0])
    differs = np.abs(np.diff(fingerprints[order], axis=0)).max(axis=1) > np.sqrt(ROUND_OFF)
    first = np.zeros(len(order), dtype=bool)
    first[np.minimum.reduceat(order, np.flatnonzero(np.append(True, differs)))] = True
    return first
