"""How time and memory grow at ten times the rows, the columns and the draws."""

from collections.abc import Callable
from functools import partial
from typing import Any

import lecture_pca as lp

from .timing import best_time, duration, peak_megabytes, print_header, print_row

N, P = 1000, 40
FEATURES: dict[str, Callable[..., Any]] = {
    "`pca`": lp.pca,
    "`parallel_analysis`": partial(lp.parallel_analysis, n_resamples=199),
    "`parallel_analysis`, Gaussian": partial(
        lp.parallel_analysis, n_resamples=199, null="gaussian"
    ),
    "`choose_rank`": lp.choose_rank,
    "`shrink_covariance`": lp.shrink_covariance,
    "`diagnose`": lp.diagnose,
}


def cost(feature: Callable[..., Any], n: int, p: int, **options: int) -> str:
    work = partial(feature, lp.simulation.spiked_table(n, p, [8, 5, 3], rng=0), **options)
    return f"{duration(best_time(work)[0])}, {peak_megabytes(work):.1f} MB"


def main() -> None:
    print_header(
        "Growth", ("Work", f"{N} × {P}", "10 × the rows", "10 × the columns", "10 × the draws")
    )
    for name, feature in FEATURES.items():
        draws = cost(feature, N, P, n_resamples=1999) if isinstance(feature, partial) else ""
        print_row(
            name, *(cost(feature, *shape) for shape in ((N, P), (10 * N, P), (N, 10 * P))), draws
        )


if __name__ == "__main__":
    main()
