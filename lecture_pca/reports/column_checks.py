"""Columns that would make a component out of bookkeeping: codes, copies and totals."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..inference.rank_choice import RankChoice
from ..support.display import counted
from ..support.types import FloatArray
from ..tables.wording import listing, option, quote
from .findings import Finding
from .preparation import Prepared

_NINES = [10**digits - last for digits in range(2, 8) for last in (1, 2, 3)]
_CODES = [*_NINES, 77, 88, 777, 888, 7777, 8888, 99.9, 99.99, 999.9, 9999.9]
MISSING_VALUE_CODES = np.array([9, -1, -7, -8, -9, *_CODES, *(-code for code in _CODES)])
NEAR_COPY = 0.999


def missing_value_codes(prepared: Prepared) -> Iterator[Finding]:
    """Customary codes such as −99 that lie far from the other values of their column."""
    values = prepared.table.to_numpy()
    customary = np.isin(values, MISSING_VALUE_CODES)
    if not customary.any():
        return
    others = ~customary & ~np.isnan(values)
    low = np.min(values, axis=0, where=others, initial=np.inf)
    high = np.max(values, axis=0, where=others, initial=-np.inf)
    varies = low < high
    coded = np.zeros_like(customary)
    codes = []
    for code in np.unique(values[customary]):
        cells = values == code
        counts = cells.sum(axis=0)
        gap, span = np.maximum(code - high, low - code), high - low
        far = varies & ((gap >= 0.5 * span) | ((code <= -9) & (low >= 0)))
        far &= gap >= max(2, 0.1 * abs(code))  # not the −1 of −1, 0, 1, or the year 99 after 95
        # A long tail passes through 9 or 99 now and then. A code stands apart nearly wherever it
        # occurs, and it recurs, unless it is absurdly far out.
        if counts[far].sum() < (0.5 if abs(code) > 9 else 0.9) * counts.sum():
            continue
        if counts[far].sum() < 3:
            far &= (abs(code) > 9) & (gap >= 3 * span)
        if counts[far].any():
            coded |= cells & far
            codes.append(int(code) if code % 1 == 0 else float(code))
    if not codes:
        return
    rows, columns = np.flatnonzero(coded.any(axis=1)), prepared.table.columns[coded.any(axis=0)]
    shown = listing(codes)
    verb = "looks like a code" if len(codes) == 1 else "look like codes"
    samples = listing(map(prepared.row_name, rows.tolist()))
    yield Finding(
        "missing-value code",
        True,
        f"{shown} {verb} for a missing value",
        f"{shown} {verb}, far from the other values, in {counted(coded.sum(), 'cell')}: "
        f"{counted(len(rows), 'sample')} ({samples}) and "
        f"{counted(len(columns), 'column')} ({listing(map(quote, columns))}).",
        f"If so, say it with {option('missing', codes[0])} when reading the file, or replace the "
        "code by NaN, and run again.",
        10,
    )


def copied_columns(prepared: Prepared, rank: RankChoice) -> Iterator[Finding]:
    """Columns that repeat another, perhaps in other units, or that are sums of others."""
    if rank.law is None:  # with no noise at all, every column is a combination of others
        return
    standardised = prepared.standardised
    n, p = standardised.shape
    names = [quote(name) for name in prepared.table.columns]
    groups = _near_copies(standardised) if n > p else _exact_copies(standardised)
    if groups:
        # m copies add a spike of strength m − 1, which shows only near the threshold √γ or above.
        serious = max(map(len, groups)) - 1 > 0.5 * np.sqrt(p / n)
        pairs = listing(
            f"{names[j]} repeats {names[group[0]]}" for group in groups for j in group[1:]
        )
        yield Finding(
            "copied column",
            bool(serious),
            f"column {names[groups[0][1]]} is a copy of {names[groups[0][0]]}",
            f"Up to units and rounding, {pairs}. A column and its copy make a component"
            + ("." if serious else ", though in a table this wide it is too weak to be counted."),
            "Keep one of each: choose the columns with --columns, or drop the copy from the table.",
            10,
        )
    repeats = [j for group in groups for j in group[1:]]
    originals = np.setdiff1d(np.arange(p), repeats)
    complete = standardised[~np.isnan(standardised).any(axis=1)]
    if len(complete) >= 2 * len(originals) + 10:
        originals = originals[np.ptp(complete[:, originals], axis=0) > 0]
        if len(originals) > 2:
            yield from _exact_relation(complete[:, originals], [names[j] for j in originals], rank)


def _near_copies(standardised: FloatArray) -> list[list[int]]:
    correlations = np.abs(_pairwise_correlations(standardised))
    # Neighbouring wavelengths of a spectrum are nearly equal too, but as part of a continuum.
    in_continuum = np.any((correlations > 0.98) & (correlations <= NEAR_COPY), axis=1)
    alike = (correlations > 1 - 1e-12) | (
        (correlations > NEAR_COPY) & ~in_continuum & ~in_continuum[:, None]
    )
    groups = {tuple(np.flatnonzero(row).tolist()) for row in alike if row.sum() > 1}

    def are_copies(group: tuple[int, ...]) -> bool:
        if len(group) > 2:  # several readings, each with its own small error, are a real component
            return bool(correlations[np.ix_(group, group)].min() > 1 - 1e-6)
        # One huge row makes any two columns correlate, but it does not put them in the same order.
        return bool(abs(pd.DataFrame(standardised[:, group]).corr("spearman").iat[0, 1]) > 0.99)

    return [list(group) for group in sorted(groups) if are_copies(group)]


def _pairwise_correlations(standardised: FloatArray) -> FloatArray:
    """Each pair of columns over the rows where both are present, or 0 if those are too few."""
    present = (~np.isnan(standardised)).astype(float)
    values = np.nan_to_num(standardised)
    counts = present.T @ present
    sums = values.T @ present
    spreads = counts * ((values**2).T @ present) - sums**2
    products = np.where(
        (counts >= 10) & (spreads > 1e-6) & (spreads.T > 1e-6), spreads * spreads.T, np.inf
    )
    return (counts * (values.T @ values) - sums * sums.T) / np.sqrt(products)


def _exact_copies(standardised: FloatArray) -> list[list[int]]:
    """Found without a p × p matrix. Columns with few values coincide by chance, and are skipped."""
    groups = defaultdict(list)
    rounded = np.nan_to_num(standardised).round(7).T
    for j, column in enumerate(rounded):
        signed = column * np.sign(column[np.abs(column).argmax()]) + 0.0  # no negative zeros
        groups[signed.tobytes()].append(j)
    return [g for g in groups.values() if len(g) > 1 and len(np.unique(rounded[g[0]])) >= 8]


def _exact_relation(complete: FloatArray, names: list[str], rank: RankChoice) -> Iterator[Finding]:
    eigenvalues, vectors = np.linalg.eigh(np.corrcoef(complete, rowvar=False))
    # Rounding leaves a total a little noise, so look for a cliff at the foot of the spectrum.
    cliffs = np.flatnonzero(
        (eigenvalues[:-1] < 1e-4) & (eigenvalues[1:] > 300 * np.maximum(eigenvalues[:-1], 1e-12))
    )
    if cliffs.size == 0:
        return
    weights = np.linalg.norm(vectors[:, : cliffs[-1] + 1], axis=1)
    involved = [names[j] for j in np.argsort(-weights) if weights[j] > 0.03 * weights.max()]
    if len(involved) < 3:
        return
    # choose_rank leaves out an exact combination by itself, but not one hidden by rounding or gaps.
    left_out = [name for name in map(quote, rank.redundant_columns) if name in involved]
    mended = len(left_out) > cliffs[-1]
    derived = left_out[0] if mended else involved[0]
    yield Finding(
        "derived column",
        not mended,
        f"column {derived} is computed from other columns",
        f"Column {derived} is a linear combination of "
        f"{listing(name for name in involved if name != derived)}, as a total, a difference or the "
        "last of a set of percentages is. The arithmetic alone makes them correlated.",
        (f"The count leaves out {listing(left_out)}." if mended else "Leave it out and run again.")
        + " For parts of a whole, analyse the logarithms of their ratios.",
        10,
    )
