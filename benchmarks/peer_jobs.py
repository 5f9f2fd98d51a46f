"""The timed work of the peers that live in their own environments. Reads and prints JSON."""

import json
import sys
from typing import Any

import numpy as np

from .timing import best_time


def horns(path: str, draws: int, method: str) -> tuple[float, Any]:
    from horns import parallel_analysis

    data = np.load(path)
    parallel_analysis(data[:, :5].copy(), 20, method)  # compiling is not timed
    seconds, _ = best_time(lambda: parallel_analysis(data, draws, method), repeats=3)
    # Thresholds are a finer check than the count. horns leaves each draw's eigenvalues unsorted.
    spectra = parallel_analysis(data, draws, method, full_output=True)["random_eigenvalues"]
    return seconds, np.quantile(np.sort(spectra), 0.95, axis=0)[::-1].tolist()


def law(name: str, parameter: float, method: str, points: Any) -> tuple[float, Any]:
    from skrmt.ensemble import spectral_law

    function = getattr(getattr(spectral_law, f"{name}Distribution")(parameter), method)
    argument = np.array(points)
    seconds, values = best_time(lambda: function(argument), repeats=20)
    return seconds, values.tolist()


def wishart(n: int, p: int) -> tuple[float, Any]:
    from skrmt.ensemble.wishart_ensemble import WishartEnsemble

    # Its tridiagonal form needs p ≤ n, and the transpose has the same non-zero spectrum.
    def draw() -> float:
        return WishartEnsemble(1, min(n, p), max(n, p), tridiagonal_form=True).eigvals().max() / n

    return best_time(draw, repeats=20)


if __name__ == "__main__":
    jobs = {"horns": horns, "law": law, "wishart": wishart}
    print(json.dumps([jobs[name](*arguments) for name, *arguments in json.load(sys.stdin)]))
