"""Every rule assumes that the rows are independent draws. These checks ask whether they are."""

from collections.abc import Iterator

import numpy as np

from ..decompositions.principal_components import PCA
from ..decompositions.spectrum import gram
from ..inference.parallel import ParallelAnalysis
from ..inference.rank_choice import RankChoice
from ..support.display import counted
from ..support.types import FloatArray
from ..tables.wording import listing, quote
from .findings import Finding
from .preparation import Prepared

SIGNIFICANT = 4.0  # standard errors
WEAK_DEPENDENCE, STRONG_DEPENDENCE = 0.1, 0.35
LAGS = np.arange(1, 6)
OUTLYING = 4.0  # times the usual distance from the centre


def dependent_rows(prepared: Prepared, parallel: ParallelAnalysis, k: int) -> Iterator[Finding]:
    """Rows that resemble their neighbours, beyond what sorting into groups explains."""
    n, p = prepared.table.shape
    drift = min(_drift(prepared.standardised), 0.99)
    autocorrelations = max(
        drift**LAGS, _memory_of_the_noise(prepared.standardised), key=np.linalg.norm
    )
    if abs(autocorrelations[0]) < WEAK_DEPENDENCE:
        return
    # By Bartlett's formula the rows say as much about a covariance as this many independent ones,
    # and the edge of the noise rises accordingly.
    effective = n / (1 + 2 * np.sum(autocorrelations**2))
    rise = ((1 + np.sqrt(p / effective)) / (1 + np.sqrt(p / n))) ** 2
    # In a wide table, small sorted groups drift a little too, so only the first must clear it.
    j = max(parallel.n_components - 1, 0) if n >= p else 0
    survives = parallel.eigenvalues[j] > rise * parallel.thresholds[j]
    evidence = f"Neighbouring rows are related (autocorrelation about {autocorrelations[0]:.2f})."
    if drift >= STRONG_DEPENDENCE or (k > 0 and not survives):
        yield Finding(
            "dependent rows",
            True,
            "the rows depend on each other",
            f"{evidence} Such rows give convincing components even when the columns have nothing "
            "to do with each other.",
            "For a time series, analyse the changes from row to row, or rows far apart. For "
            "repeated measurements, average each subject's rows. If you know that the rows are "
            "independent samples and were only sorted, shuffle them and run again.",
            9,
        )
    else:
        yield Finding(
            "ordered rows",
            False,
            "the order of the rows is not random",
            f"{evidence} That is too weak to account for the leading components.",
            "It is harmless if the table was only sorted. In a series, or with repeated "
            "measurements, it can add weak ones.",
            9,
        )


def _drift(standardised: FloatArray) -> float:
    """How much further apart rows two steps apart are than neighbours; 0 if not significant.

    The ratio of the squared distances, less one, is ρ for an AR(1) series and 1 for a random walk.
    In a table sorted by group it is 0 everywhere but at the few borders, which a median ignores.
    """
    table = np.clip(standardised, -4, 4)
    before, here, after = table[:-2], table[1:-1], table[2:]
    near = ((here - before) ** 2 + (after - here) ** 2) / 2
    excess = np.nansum((after - before) ** 2 - near, axis=1)
    if excess.mean() <= SIGNIFICANT * excess.std() / np.sqrt(len(excess)):
        return 0.0
    return float(min(excess.mean(), 2 * np.median(excess)) / np.nansum(near, axis=1).mean())


def _memory_of_the_noise(standardised: FloatArray) -> FloatArray:
    """The median component's autocorrelation at each lag; zeros unless the weak ones have some.

    Sorting makes a few strong components smooth. Dependence reaches the weak ones as well.
    """
    n, p = standardised.shape
    if n < 5 * p:  # so many components cannot all be smooth, whatever the order of the rows
        return np.zeros(len(LAGS))
    table = np.clip(np.nan_to_num(standardised), -4, 4)
    table -= table.mean(axis=0)
    squares, directions = np.linalg.eigh(gram(table))
    usable = squares > 1e-10 * squares[-1]
    scores = table @ directions[:, usable] / np.sqrt(squares[usable])
    by_lag = np.array([np.einsum("ij,ij->j", scores[lag:], scores[:-lag]) for lag in LAGS])
    weak = by_lag[0, : (scores.shape[1] + 1) // 2]
    significant = abs(weak.mean()) * np.sqrt(n * len(weak)) > SIGNIFICANT
    return np.median(by_lag, axis=1) * significant


def outlying_rows(
    prepared: Prepared, rank: RankChoice, components: PCA, n_major: int
) -> Iterator[Finding]:
    """A few rows far from the rest, and whether a component is about them alone."""
    table = prepared.standardised
    distances = np.sqrt(np.nanmean((table - np.nanmedian(table, axis=0)) ** 2, axis=1))
    # Half the rows of a sparse table may be nearly alike, so the yardstick is the upper quartile.
    usual = np.quantile(distances, 0.75)
    rows = np.flatnonzero(distances > OUTLYING * usual)
    if rows.size == 0 or usual == 0:
        yield from _wild_cells(prepared)
        return
    rows = rows[np.argsort(-distances[rows], kind="stable")]
    few = rows[: max(3, len(table) // 40)]
    squares = np.zeros((len(table), components.n_components))
    squares[~np.isnan(rank.row_noise)] = components.scores**2
    owned = np.flatnonzero(squares[few].sum(axis=0) > 0.5 * squares.sum(axis=0))
    # Where there are dozens of components, one of the later ones is no cause for alarm.
    serious = bool(owned.size and owned[0] < max(3, n_major // 2))
    evidence = (
        f"Far from the rest, by up to {distances[rows[0]] / usual:.0f} times the usual distance: "
        f"{counted(len(rows), 'sample')} ({listing(map(prepared.row_name, rows.tolist()))})."
    )
    if owned.size:
        evidence += f" Most of component {listing(owned + 1)} comes from there."
    yield Finding(
        "outlying rows",
        serious,
        f"a component rests on {counted(len(few), 'outlying row')}",
        evidence + ("" if owned.size else " The count gives such rows little weight."),
        "Check for errors of entry or of units. If the values are right, take logarithms of "
        "skewed columns, or report the result with and without these rows.",
        9,
    )


def _wild_cells(prepared: Prepared) -> Iterator[Finding]:
    """One misplaced decimal point can drown everything else that a column has to say."""
    squares = np.nan_to_num(prepared.standardised) ** 2
    shares = squares.max(axis=0) / squares.sum(axis=0)
    table = prepared.table
    columns = [j for j in np.flatnonzero(shares > 0.9)[:100] if table.iloc[:, j].nunique() >= 20]
    if columns:
        cells = listing(
            f"{table.iat[i, j]:g} (sample {prepared.row_name(i)}, {quote(table.columns[j])})"
            for i, j in zip(squares.argmax(axis=0)[columns], columns, strict=True)
        )
        yield Finding(
            "outlying value",
            False,
            "one value dominates its column",
            f"One value holds over 90% of its column's variance: {cells}.",
            "Check it for an error of entry.",
            10,
        )
