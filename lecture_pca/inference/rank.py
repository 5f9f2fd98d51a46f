"""How many components are real? Rescale the noise until it is white, then test (Chapter 9)."""

import numpy as np
from numpy.typing import ArrayLike

from ..decompositions.centring import Centred, centre
from ..decompositions.principal_components import pca
from ..decompositions.spectrum import fixed_signs
from ..laws.marchenko_pastur import MarchenkoPastur
from ..laws.spike import spike_overlap, spike_snr
from ..support.types import BoolArray, FloatArray
from ..support.validation import Table, as_table, check_level
from .rank_choice import CLOSE_FACTOR, Evidence, NoiseScaledPCA, RankChoice
from .redundancy import MIN_ROWS, Reduced, reduce_table
from .sequential import EdgeTest, run_tests


def choose_rank(data: ArrayLike, *, alpha: float = 0.05) -> RankChoice:
    """Count the components that stand clear of the noise, and weigh the evidence for each.

    Every row and every column may have its own noise level, and the noise need not be Gaussian,
    but its entries must be uncorrelated. Given k components, we estimate the levels from what
    they leave, divide by them, and test eigenvalue k + 1 against the Tracy–Widom law. In
    simulations, pure noise gives 0 with probability at least 1 − `alpha`. The columns' units do
    not matter, and copies and totals of other columns are left out.
    """
    alpha = check_level(alpha)
    table = as_table(data, min_rows=MIN_ROWS)
    centred = centre(table, scale=True)
    if np.count_nonzero(~centred.constant) < 2:
        raise ValueError("data needs at least 2 columns that vary, but has 1.")
    reduced = reduce_table(centred.values, ~centred.constant)
    if reduced.exact_rank is not None:
        return _without_noise(data, centred, reduced.exact_rank, alpha)

    test, pvalues = run_tests(reduced, alpha)
    k = sum(pvalue <= alpha for pvalue in pvalues)
    free_rows, free_columns = reduced.freedom(k)
    row_noise, column_noise = test.fit.deviations()
    components = _rescaled_pca(table, centred, reduced.columns, test, column_noise, k)
    redundant = np.flatnonzero(~reduced.columns & ~centred.constant).tolist()
    return RankChoice(
        evidence=_evidence(reduced, test, pvalues, k, alpha),
        eigenvalues=test.eigenvalues,
        law=MarchenkoPastur(free_columns / free_rows, free_rows / (len(reduced.values) - 1)),
        pca=components,
        row_noise=_spread(row_noise, reduced.rows, np.nan),
        column_noise=np.where(reduced.columns, components.scale, np.nan),
        redundant_columns=tuple(map(table.column_name, redundant)),
        repeated_rows=tuple(map(table.row_name, np.flatnonzero(~reduced.rows).tolist())),
        alpha=alpha,
    )


def _evidence(
    reduced: Reduced, test: EdgeTest, pvalues: list[float], k: int, alpha: float
) -> tuple[Evidence, ...]:
    """Read each kept eigenvalue as one spike in the table that the other kept ones leave."""
    free_rows, free_columns = reduced.freedom(max(k - 1, 0))
    gamma, share = free_columns / free_rows, free_rows / (len(reduced.values) - 1)
    strengths = spike_snr(test.eigenvalues[: len(pvalues)] / share, gamma)
    strengths[k:] = 0
    overlaps = spike_overlap(strengths, gamma)
    threshold = test.threshold(alpha)
    return tuple(
        Evidence(
            component=j + 1,
            eigenvalue=float(test.eigenvalues[j]),
            threshold=threshold,
            pvalue=pvalue,
            strength=float(strengths[j] * share),
            overlap=float(overlaps[j]),
            kept=j < k,
            close_call=alpha / CLOSE_FACTOR < pvalue < alpha * CLOSE_FACTOR,
        )
        for j, pvalue in enumerate(pvalues)
    )


def _rescaled_pca(
    table: Table,
    centred: Centred,
    columns: BoolArray,
    test: EdgeTest,
    column_noise: FloatArray,
    k: int,
) -> NoiseScaledPCA:
    """The first k components of the rescaled table, as a PCA of the table that was passed in."""
    offset, noise = _spread(test.fit.mean, columns, 0.0), _spread(column_noise, columns, 1.0)
    components = np.zeros((k, len(columns)))
    components[:, columns] = test.fit.directions(k)
    components *= fixed_signs(components)[:, None]
    weights = (components / noise).T
    return NoiseScaledPCA(
        mean=centred.mean + offset * centred.scale,
        scale=noise * centred.scale,
        components=components,
        eigenvalues=test.eigenvalues[:k],
        scores=centred.values @ weights - offset @ weights,
        total_variance=float(test.eigenvalues.sum()),
        scaled=True,
        constant_columns=tuple(map(table.column_name, np.flatnonzero(centred.constant).tolist())),
        feature_names=table.columns,
        _index=table.index,
    )


def _without_noise(data: ArrayLike, centred: Centred, rank: int, alpha: float) -> RankChoice:
    """The answer for a table of exact rank, on the scale of its correlation matrix."""
    components = pca(data, rank, scale=True)
    n, p = len(centred.values), int(np.sum(~centred.constant))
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


def _spread(values: FloatArray, used: BoolArray, fill: float) -> FloatArray:
    """`values` in the places that were used, and `fill` in the rest."""
    full = np.full(len(used), fill)
    full[used] = values
    return full
