"""The loop inside `choose_rank`: fit the noise at rank k, test eigenvalue k + 1 (Chapter 9)."""

from dataclasses import dataclass

import numpy as np

from ..decompositions.spectrum import gram
from ..laws.tracy_widom import TracyWidom
from ..support.types import FloatArray
from .noise_edge import noise_edge
from .noise_levels import LevelFit, refine_levels
from .redundancy import Reduced

# The levels have settled when a sweep moves them by about this share of their sampling error.
SETTLED = 0.05
# After these sweeps we look at the test. It ends early if it would be passed at PLAIN_PVALUE
# even after the levels had moved at their present speed for SWEEPS_AHEAD more.
CHECKS = (3, 6, 9, 13, 18, 25, 35, 50, 100, 200)
PLAIN_PVALUE = 1e-4
SWEEPS_AHEAD = 10


@dataclass(frozen=True, eq=False)
class EdgeTest:
    """The spectrum of a rescaled table, and where the largest eigenvalue of its noise falls."""

    fit: LevelFit
    eigenvalues: FloatArray
    centring: float
    scaling: float

    def threshold(self, alpha: float) -> float:
        """What the largest noise eigenvalue exceeds with probability `alpha`."""
        return float(self.centring + self.scaling * TracyWidom().isf(alpha))

    def pvalues(self) -> FloatArray:
        """The p-values of the eigenvalues after the fitted ones."""
        return TracyWidom().sf((self.eigenvalues[self.fit.rank :] - self.centring) / self.scaling)


def run_tests(table: Reduced, alpha: float) -> tuple[EdgeTest, list[float]]:
    """The last test, and the p-values up to the first above `alpha` or the last testable."""
    pvalues: list[float] = []
    start = None
    while True:
        k = len(pvalues)
        test = _test_at_rank(table, k, start, alpha)
        candidates = test.pvalues()
        # Components not yet fitted only add to the noise levels, so when many eigenvalues pass
        # at once we admit half of them before we fit again.
        admitted = max(1, int(np.sum(candidates <= alpha)) // 2)
        while admitted > 1 and not _testable(table, k + admitted):
            admitted -= 1
        pvalues += candidates[:admitted].tolist()
        if pvalues[-1] > alpha or not _testable(table, len(pvalues)):
            return test, pvalues
        start = test.fit


def _test_at_rank(table: Reduced, k: int, start: LevelFit | None, alpha: float) -> EdgeTest:
    """Refine the levels until they settle, or until eigenvalue k + 1 is plainly not noise."""
    n, p = table.values.shape
    tolerance = SETTLED / np.sqrt(max(n, p))
    for sweep, (fit, change) in enumerate(refine_levels(table, k, start), start=1):
        done = sweep == CHECKS[-1] or (sweep > 1 and change < tolerance)
        if done or sweep in CHECKS:
            squares = np.linalg.eigvalsh(gram(fit.rescaled))[::-1][: min(table.freedom(0))]
            eigenvalues = np.maximum(squares, 0) / (n - 1)
            test = EdgeTest(fit, eigenvalues, *noise_edge(fit, eigenvalues))
            plain = test.threshold(min(alpha, PLAIN_PVALUE)) * (1 + SWEEPS_AHEAD * change)
            if done or eigenvalues[k] > plain:
                break
    return test


def _testable(table: Reduced, k: int) -> bool:
    """Whether k components leave more covariances than there are noise levels to fit to them."""
    return all(
        free > 0 and free * (free + 1) // 2 > levels
        for free, levels in zip(table.freedom(k), table.values.shape, strict=True)
    )
