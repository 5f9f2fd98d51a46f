"""The rules for counting components, behind one interface: a table in, a count out (Chapter 9).

`RULES` maps each rule's name to its function, and `compare(data)` runs them all.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ..decompositions.centring import centre
from ..decompositions.spectrum import covariance_eigenvalues
from ..support.types import FloatArray, RandomSource
from ..support.validation import as_table, check_level, check_positive
from . import parallel, rank
from .denoising import hard_threshold
from .largest_eigenvalue import sequential_pvalues

Rule = Callable[[ArrayLike], int]

# Eigenvalues below this share of the largest are round-off, and no rule may count them.
ROUND_OFF = 1e-24


def kaiser(data: ArrayLike) -> int:
    """The number of eigenvalues of the correlation matrix that exceed 1."""
    eigenvalues, _, _ = _spectrum(data, scale=True)
    return int(np.count_nonzero(eigenvalues > 1 + 1e-12))


def share_of_variance(data: ArrayLike, *, share: float = 0.95, scale: bool = False) -> int:
    """The fewest components that hold `share` of the variance."""
    if check_positive(share, "share") > 1:
        raise ValueError(f"share must be at most 1 (such as 0.95), not {share!r}.")
    totals = np.cumsum(_spectrum(data, scale)[0])
    return int(np.searchsorted(totals, share * totals[-1] * (1 - 1e-12))) + 1


def parallel_analysis(
    data: ArrayLike, *, n_resamples: int = 199, alpha: float = 0.05, rng: RandomSource = 0
) -> int:
    """Permutation parallel analysis of the correlation matrix (Chapter 3)."""
    result = parallel.parallel_analysis(data, n_resamples=n_resamples, alpha=alpha, rng=rng)
    return result.n_components


def tracy_widom(data: ArrayLike, *, scale: bool = False, alpha: float = 0.05) -> int:
    """Test each eigenvalue against white noise of the variance left; stop at the first to fail."""
    alpha = check_level(alpha)
    eigenvalues, n, p = _spectrum(data, scale)
    return int(np.argmax(sequential_pvalues(eigenvalues, n, p) > alpha))


def gavish_donoho(data: ArrayLike, *, scale: bool = False) -> int:
    """The number of singular values above the hard threshold set by their median (Chapter 8)."""
    eigenvalues, n, p = _spectrum(data, scale)
    singular_values = np.sqrt(n * eigenvalues)
    return int(np.count_nonzero(singular_values > hard_threshold(singular_values, n, p)))


def choose_rank(data: ArrayLike, *, alpha: float = 0.05) -> int:
    """The count of `lecture_pca.choose_rank`."""
    return rank.choose_rank(data, alpha=alpha).n_components


RULES: dict[str, Rule] = {
    "Kaiser": kaiser,
    "95% of variance": share_of_variance,
    "parallel analysis": parallel_analysis,
    "Tracy–Widom": tracy_widom,
    "Gavish–Donoho": gavish_donoho,
    "choose_rank": choose_rank,
}


def compare(data: ArrayLike) -> dict[str, int]:
    """Each rule's count for one table, by the rule's name."""
    return {name: rule(data) for name, rule in RULES.items()}


def _spectrum(data: ArrayLike, scale: bool) -> tuple[FloatArray, int, int]:
    """The eigenvalues, the degrees of freedom and the number of columns that vary."""
    centred = centre(as_table(data), scale=scale)
    values = centred.values[:, ~centred.constant]
    eigenvalues = covariance_eigenvalues(values)
    eigenvalues[eigenvalues < ROUND_OFF * eigenvalues[0]] = 0
    return eigenvalues, len(values) - 1, values.shape[1]
