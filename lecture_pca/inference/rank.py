"""How many components are real? Rescale the noise until it is white, then test (Chapter 9)."""

import numpy as np
from numpy.typing import ArrayLike

from ..decompositions.centring import Centred, centre
from ..decompositions.principal_components import pca
from ..decompositions.spectrum import covariance_eigenvalues, fixed_signs
from ..laws.marchenko_pastur import MarchenkoPastur
from ..laws.spike import spike_overlap, spike_snr
from ..laws.tracy_widom import TracyWidom
from ..support.types import BoolArray, FloatArray
from ..support.validation import Table, as_table, check_level
from .noise_edge import noise_edge
from .noise_levels import LevelFit, fit_levels
from .rank_choice import CLOSE_FACTOR, Evidence, NoiseScaledPCA, RankChoice
from .redundancy import find_redundancy

MIN_ROWS = 4


def choose_rank(data: ArrayLike, *, alpha: float = 0.05) -> RankChoice:
    """Count the components that stand clear of the noise, and weigh the evidence for each.

    Every row and every column may have its own noise level, and the noise need not be Gaussian,
    but its entries must be uncorrelated. Given k components, we estimate the levels from what
    they leave, divide by them, and test eigenvalue k + 1 against the Tracy–Widom law. Pure noise
    gives 0 with probability at least 1 − `alpha`. The columns' units do not matter.
    """
    alpha = check_level(alpha)
    table = as_table(data, min_rows=MIN_ROWS)
    centred = centre(table, scale=True)
    columns = ~centred.constant
    if np.count_nonzero(columns) < 2:
        raise ValueError("data needs at least 2 columns that vary, but has 1.")

    redundancy = find_redundancy(_part(centred.values, None, columns))
    if redundancy.exact_rank is not None:
        return _without_noise(table, centred, redundancy.exact_rank, alpha)
    rows = redundancy.rows
    columns[columns] = redundancy.columns
    fit, eigenvalues, threshold, pvalues = _test_in_turn(
        _part(centred.values, rows, columns), alpha
    )

    k = sum(pvalue <= alpha for pvalue in pvalues)
    n, p = len(fit.rows) - 1, len(fit.columns)
    components = _rescaled_pca(table, centred, columns, fit, eigenvalues, k)
    redundant = np.flatnonzero(~columns & ~centred.constant).tolist()
    return RankChoice(
        evidence=_evidence(eigenvalues, threshold, pvalues, alpha, n, p),
        eigenvalues=eigenvalues,
        law=MarchenkoPastur((p - k) / (n - k), variance=(n - k) / n),
        pca=components,
        row_noise=_spread(np.sqrt(fit.rows), rows, np.nan),
        column_noise=np.where(columns, components.scale, np.nan),
        redundant_columns=tuple(map(table.column_name, redundant)),
        repeated_rows=tuple(map(table.row_name, np.flatnonzero(~rows).tolist())),
        alpha=alpha,
    )


def _test_in_turn(
    values: FloatArray, alpha: float
) -> tuple[LevelFit, FloatArray, float, list[float]]:
    """The last fit, its spectrum and threshold, and the p-values up to the first above alpha."""
    n, p = values.shape
    law = TracyWidom()
    pvalues: list[float] = []
    fit = None
    while True:
        k = len(pvalues)
        fit = fit_levels(values, k, start=fit)
        eigenvalues = covariance_eigenvalues(fit.rescaled)
        centring, scaling = noise_edge(fit)
        candidates = law.sf((eigenvalues[k:] - centring) / scaling)

        # Components not yet fitted only raise the noise levels, so when many eigenvalues pass
        # at once we can admit half of them before we fit again.
        admitted = max(1, np.count_nonzero(candidates <= alpha) // 2)
        pvalues += candidates[:admitted].tolist()
        while len(pvalues) > k + 1 and not _testable(n, p, len(pvalues)):
            pvalues.pop()
        if pvalues[-1] > alpha or not _testable(n, p, len(pvalues)):
            return fit, eigenvalues, float(centring + scaling * law.isf(alpha)), pvalues


def _testable(n: int, p: int, k: int) -> bool:
    """Whether k components leave more covariances than there are noise levels to fit to them."""
    return all(
        free > 0 and free * (free + 1) // 2 > levels
        for free, levels in ((p - k, p), (n - 1 - k, n))
    )


def _evidence(
    eigenvalues: FloatArray, threshold: float, pvalues: list[float], alpha: float, n: int, p: int
) -> tuple[Evidence, ...]:
    """Read each kept eigenvalue as one spike in the table that the other kept ones leave."""
    k = sum(pvalue <= alpha for pvalue in pvalues)
    others = max(k - 1, 0)
    gamma, share = (p - others) / (n - others), (n - others) / n
    strengths = spike_snr(eigenvalues[: len(pvalues)] / share, gamma)
    strengths[k:] = 0
    overlaps = spike_overlap(strengths, gamma)
    return tuple(
        Evidence(
            component=j + 1,
            eigenvalue=float(eigenvalues[j]),
            threshold=threshold,
            pvalue=pvalue,
            strength=float(strengths[j] * share),
            overlap=float(overlaps[j]),
            kept=j < k,
            close_call=j >= k - 1 and alpha / CLOSE_FACTOR < pvalue < alpha * CLOSE_FACTOR,
        )
        for j, pvalue in enumerate(pvalues)
    )


def _rescaled_pca(
    table: Table,
    centred: Centred,
    columns: BoolArray,
    fit: LevelFit,
    eigenvalues: FloatArray,
    k: int,
) -> NoiseScaledPCA:
    """The first k components of the rescaled table, as a PCA of the table that was passed in."""
    offset, noise = _spread(fit.mean, columns, 0.0), _spread(np.sqrt(fit.columns), columns, 1.0)
    components = np.zeros((k, len(columns)))
    components[:, columns] = fit.directions(k)
    components *= fixed_signs(components)[:, None]
    weights = (components / noise).T
    return NoiseScaledPCA(
        mean=centred.mean + offset * centred.scale,
        scale=noise * centred.scale,
        components=components,
        eigenvalues=eigenvalues[:k],
        scores=centred.values @ weights - offset @ weights,
        total_variance=float(eigenvalues.sum()),
        scaled=True,
        constant_columns=tuple(map(table.column_name, np.flatnonzero(centred.constant).tolist())),
        feature_names=table.columns,
        _index=table.index,
    )


def _without_noise(table: Table, centred: Centred, rank: int, alpha: float) -> RankChoice:
    """The answer for a table of exact rank, on the scale of its correlation matrix."""
    components = pca(table, rank, scale=True)
    n, p = len(centred.values), np.count_nonzero(~centred.constant)
    return RankChoice(
        evidence=tuple(
            Evidence(j + 1, float(eigenvalue), 0.0, 0.0, np.inf, 1.0, kept=True, close_call=False)
            for j, eigenvalue in enumerate(components.eigenvalues)
        ),
        eigenvalues=np.pad(components.eigenvalues, (0, min(n - 1, p) - rank)),
        law=None,
        pca=components,
        row_noise=np.ones(n),
        column_noise=np.where(centred.constant, np.nan, 0.0),
        redundant_columns=(),
        repeated_rows=(),
        alpha=alpha,
    )


def _part(values: FloatArray, rows: BoolArray | None, columns: BoolArray) -> FloatArray:
    """The chosen rows and columns, copied only if some are left out."""
    values = values if columns.all() else values[:, columns]
    return values if rows is None or rows.all() else values[rows]


def _spread(values: FloatArray, used: BoolArray, fill: float) -> FloatArray:
    """`values` in the places that were used, and `fill` in the rest."""
    full = np.full(len(used), fill)
    full[used] = values
    return full
