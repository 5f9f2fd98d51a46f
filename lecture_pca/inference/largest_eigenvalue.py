"""Is the largest eigenvalue too large for white noise? The Tracy–Widom test (Chapter 7).

Where a function takes n and p, n counts degrees of freedom (one less than the rows of a centred
table), and the eigenvalues are those of YᵀY/n.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..decompositions.centring import centre
from ..decompositions.spectrum import covariance_eigenvalues
from ..laws.tracy_widom import TracyWidom
from ..support.display import Summarised, Summary, listed
from ..support.types import FloatArray
from ..support.validation import as_table, check_level, check_positive


def centring_and_scaling(n: ArrayLike, p: ArrayLike) -> tuple[Any, Any]:
    """The μ and τ with (λ₁ − μ)/τ nearly Tracy–Widom, for white noise of variance 1.

    These are Johnstone's (2001) constants, with Ma's (2012) n − ½ and p − ½ for n and p.
    """
    n, p = np.asarray(n, dtype=float), np.asarray(p, dtype=float)
    if not np.all((n >= 1) & (p >= 1)):
        raise ValueError("n and p must both be at least 1.")
    root_n, root_p = np.sqrt(n - 0.5), np.sqrt(p - 0.5)
    edge = root_n + root_p
    return edge**2 / n, edge * np.cbrt(1 / root_n + 1 / root_p) / n


def ratio_centring_and_scaling(n: ArrayLike, p: ArrayLike) -> tuple[Any, Any]:
    """The same for U = λ₁/T, where T = trace/p stands in for an unknown noise variance.

    T has mean 1 and variance 2/(np), and is independent of U. So U has the mean of λ₁ and a
    smaller variance, and these constants match both. They need n and p of at least 2.
    """
    if not np.all(np.minimum(n, p) >= 2):
        raise ValueError("With an unknown noise variance, n and p must both be at least 2.")
    law = TracyWidom()
    centring, scaling = centring_and_scaling(n, p)
    mean = centring + scaling * law.mean()
    trace_variance = 2 / np.multiply(n, p, dtype=float)
    variance = (scaling**2 * law.var() - trace_variance * mean**2) / (1 + trace_variance)
    scaling = np.sqrt(variance / law.var())
    return mean - scaling * law.mean(), scaling


def sequential_pvalues(eigenvalues: ArrayLike, n: int, p: int) -> FloatArray:
    """For k = 0, 1, …, the p-value of eigenvalue k + 1 if those before it are spikes.

    What k spikes leave is at most white noise of size (n − k) × (p − k). Pass the min(n, p)
    eigenvalues, descending. The last has nothing to be compared with, and its p-value is 1.
    """
    values = np.asarray(eigenvalues, dtype=float)[: min(n, p)]
    if len(values) < min(n, p):
        raise ValueError(f"All {min(n, p)} eigenvalues are needed, not {len(values)}.")
    k = np.arange(len(values) - 1)
    remaining = np.cumsum(values[::-1])[::-1][k]
    share = np.divide(values[k], remaining, out=np.zeros(len(k)), where=remaining > 0)
    centring, scaling = ratio_centring_and_scaling(n - k, p - k)
    return np.append(TracyWidom().sf(((p - k) * share - centring) / scaling), 1.0)


@dataclass(frozen=True, repr=False)
class LargestEigenvalueTest(Summarised):
    """The largest eigenvalue of a table, set against that of white noise."""

    eigenvalue: float
    """The largest eigenvalue of the sample covariance (or correlation) matrix."""
    threshold: float
    """What white noise exceeds with probability `alpha`, in the same units."""
    statistic: float
    """The eigenvalue, centred and scaled to be compared with the Tracy–Widom law."""
    pvalue: float
    """The Tracy–Widom probability of a larger statistic."""
    noise_variance: float
    """The variance of the noise under the null: as given, or else the columns' mean variance."""
    alpha: float
    scaled: bool
    constant_columns: tuple[str, ...]
    """The columns that do not vary, which the test leaves out."""

    @property
    def significant(self) -> bool:
        """Whether the test rejects white noise at level `alpha`."""
        return self.pvalue <= self.alpha

    def summary(self) -> Summary:
        matrix = "correlation" if self.scaled else "covariance"
        verdict = "too large for" if self.significant else "consistent with"
        pvalue = f"{self.pvalue:.2g}" if self.pvalue > 1e-15 else "< 1e-15"
        null = "independent entries" + ("" if self.scaled else ", all with the same variance")
        notes = [f"White noise means {null}."]
        if self.constant_columns:
            notes.append(f"Constant columns, left out: {listed(self.constant_columns)}.")
        return Summary(
            f"The largest eigenvalue of the {matrix} matrix is {verdict} white noise",
            ("eigenvalue", f"{100 * self.alpha:g}% threshold", "statistic", "p-value"),
            [(f"{self.eigenvalue:.4g}", f"{self.threshold:.4g}", f"{self.statistic:.2f}", pvalue)],
            notes,
        )


def largest_eigenvalue_test(
    data: ArrayLike,
    *,
    noise_variance: float | None = None,
    scale: bool = False,
    alpha: float = 0.05,
) -> LargestEigenvalueTest:
    """Test whether `data` is white noise, by its largest eigenvalue.

    The noise variance is estimated unless it is given. With `scale=True` the columns are
    standardised first, so their units do not matter; the test is then somewhat conservative.
    """
    alpha = check_level(alpha)
    table = as_table(data, min_rows=3)
    centred = centre(table, scale=scale)
    n, p = len(centred.values) - 1, int(np.count_nonzero(~centred.constant))
    if p < 2:
        raise ValueError("data needs at least 2 columns that vary, but has 1.")

    if noise_variance is None:
        variance = float(centred.variances.sum()) / p
        centring, scaling = ratio_centring_and_scaling(n, p)
    elif scale:
        raise ValueError("Scaling makes each variance 1: pass noise_variance or scale, not both.")
    else:
        variance = check_positive(noise_variance, "noise_variance")
        centring, scaling = centring_and_scaling(n, p)

    law = TracyWidom()
    eigenvalue = float(covariance_eigenvalues(centred.values)[0])
    statistic = float((eigenvalue / variance - centring) / scaling)
    return LargestEigenvalueTest(
        eigenvalue=eigenvalue,
        threshold=float(variance * (centring + scaling * law.isf(alpha))),
        statistic=statistic,
        pvalue=float(law.sf(statistic)),
        noise_variance=variance,
        alpha=alpha,
        scaled=bool(scale),
        constant_columns=tuple(map(table.column_name, np.flatnonzero(centred.constant).tolist())),
    )
