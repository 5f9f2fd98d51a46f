"""Find the parts of a table that only repeat the rest (Chapter 9).

A copy or a total shares its noise with its sources, so it would pass for a component. A
constraint, such as rows that sum to one, takes a direction away from the noise.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import null_space, qr

from ..decompositions.spectrum import gram
from ..support.types import BoolArray, FloatArray

# Three rows have no more covariances between them than noise levels, which leaves no test.
MIN_ROWS = 4
# An eigenvalue below this share of the largest is round-off: a millionth, as a standard deviation.
ROUND_OFF = 1e-12
# Eigenvalues this many times smaller than all the others mark relations blurred by rounding.
GAP = 100
# A total holds at least half the weight of the relation that defines it; a part holds less.
TOTAL_WEIGHT = 0.4
# Equal rows count as copies when chance would give fewer than this many equal pairs.
CHANCE_PAIRS = 0.01


@dataclass(frozen=True, eq=False)
class Reduced:
    """A standardised table without its copies and totals."""

    values: FloatArray
    rows: BoolArray
    """Which of the original rows remain."""
    columns: BoolArray
    row_constraints: FloatArray
    """As columns, the vectors u orthogonal to the ones with uᵀ · `values` = 0."""
    column_constraints: FloatArray
    """As columns, the vectors v with `values` · v = 0."""
    exact_rank: int | None = None
    """The rank, if the table has no noise at all."""

    def freedom(self, rank: int) -> tuple[int, int]:
        """The size of the white table left by the mean, the constraints and `rank` components."""
        n, p = self.values.shape
        return (
            n - 1 - self.row_constraints.shape[1] - rank,
            p - self.column_constraints.shape[1] - rank,
        )


def reduce_table(values: FloatArray, varying: BoolArray) -> Reduced:
    """Leave out the constant columns, copies and totals of a standardised table."""
    rows = _distinct_rows(values)
    columns = varying & _first_of_each(np.abs(_fingerprints(values.T)))
    most = min(len(values) - 1, np.count_nonzero(varying))
    if not (rows.all() and columns.all()):
        values = values[np.ix_(rows, columns)]
        values -= values.mean(axis=0)
    n, p = values.shape
    reduced = Reduced(values, rows, columns, np.empty((n, 0)), np.empty((p, 0)))

    relations, exact = _relations(values)
    rank = min(n - 1, p) - relations.shape[1]
    mostly_copies = 4 * rank <= most or p == 1 or n < MIN_ROWS
    if exact and (mostly_copies or _lacks_noise(relations, rank)):
        return replace(reduced, exact_rank=rank)
    if n <= p:
        return replace(reduced, row_constraints=relations)

    kept = np.ones(p, dtype=bool)
    kept[_totals(relations)] = False
    if kept.all():
        return replace(reduced, column_constraints=relations)
    columns[columns] = kept
    constraints = (relations @ null_space(relations[~kept]))[kept]
    return replace(reduced, values=values[:, kept], column_constraints=constraints)


def _relations(values: FloatArray) -> tuple[FloatArray, bool]:
    """The linear relations among the columns (rows, if fewer), and whether all are exact."""
    n, p = values.shape
    products = values @ values.T if n <= p else gram(values)
    if n <= p:
        products += np.trace(products) / n**2  # centring is a relation that we know about
    shares = np.linalg.eigvalsh(products)
    shares = np.maximum(shares / shares[-1], ROUND_OFF / 1000)
    gaps = shares[1:] / shares[:-1]
    none = np.empty((len(shares), 0))

    if shares[0] < ROUND_OFF:
        count = 1 + np.argmax(gaps * (shares[:-1] < 1000 * ROUND_OFF))
        return np.linalg.eigh(products).eigenvectors[:, :count], True
    # A nearly square table has tiny eigenvalues by chance.
    wide_gaps = np.flatnonzero(gaps[: len(shares) // 5] > GAP)
    if abs(n - p) < 10 or not wide_gaps.size:
        return none, True
    relations = np.linalg.eigh(products).eigenvectors[:, : wide_gaps[-1] + 1]
    # Columns that nearly equal one another in twos or threes are a strong component instead.
    involved = np.count_nonzero(np.sum(relations**2, axis=1) > 1e-3)
    return (relations, False) if involved >= 3 * relations.shape[1] else (none, True)


def _lacks_noise(relations: FloatArray, rank: int) -> bool:
    """Whether exact relations are too many, or too tangled, to be totals and constraints."""
    count = relations.shape[1]
    if count < max(2, rank / 4) or 2 * count >= rank:
        return 2 * count >= rank
    # Solved for some columns in terms of the rest, totals of groups have zero coefficients.
    triangle = qr(relations.T, mode="r", pivoting=True)[0]
    coefficients = np.linalg.solve(triangle[:, :count], triangle[:, count:])
    return bool(np.abs(coefficients).min() > 1e-9)


def _totals(relations: FloatArray) -> np.ndarray:
    """The columns that each hold most of a relation, heaviest first."""
    if not relations.size:
        return np.empty(0, dtype=int)
    triangle, pivots = qr(relations.T, mode="r", pivoting=True)
    return pivots[: relations.shape[1]][np.diag(triangle) ** 2 > TOTAL_WEIGHT]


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
