"""Errors that fall as the table grows, with their Monte Carlo error (Chapters 4 to 6)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..support.types import FloatArray
from .style import MARKERS, NOISE, axes


def means_with_bars(ax: Axes, x: FloatArray, draws: FloatArray, **style: Any) -> None:
    """The mean of each column of `draws`, with a bar of two standard errors."""
    error = draws.std(axis=0, ddof=1) / np.sqrt(len(draws))
    ax.errorbar(x, draws.mean(axis=0), 2 * error, capsize=2, elinewidth=1, **style)


def slope(sizes: FloatArray, draws: FloatArray) -> float:
    """The power of the size that fits the mean error best. `draws` has a row for each size."""
    return float(np.polyfit(np.log(sizes), np.log(draws.mean(axis=1)), 1)[0])


def errors(
    sizes: FloatArray,
    series: Mapping[str, FloatArray],
    *,
    ylabel: str,
    bound: FloatArray | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Mean errors against p on logarithmic axes. Each series has a row of draws for each size."""
    ax = axes(ax)
    for marker, (name, draws) in zip(MARKERS, series.items(), strict=False):
        label = f"{name} (slope ${slope(sizes, draws):.2f}$)"
        means_with_bars(ax, sizes, draws.T, marker=marker, label=label)
    if bound is not None:
        ax.plot(sizes, bound, "--", color=NOISE, label="proved bound")
    ax.set(xscale="log", yscale="log", xlabel="number of variables $p$", ylabel=ylabel)
    ax.set_xticks(sizes, [str(size) for size in sizes])
    ax.set_xticks([], minor=True)
    ax.legend()
    return ax
