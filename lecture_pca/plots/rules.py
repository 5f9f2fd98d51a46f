"""Figures for choosing the rank (Chapter 9)."""

from collections.abc import Mapping
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator

from ..inference.rank_choice import RankChoice
from .style import DATA, SIGNAL, THEORY, axes, literal


def evidence(result: RankChoice, *, ranks: int | None = None, ax: Axes | None = None) -> Axes:
    """The leading eigenvalues of the rescaled table, against the threshold of its noise."""
    ax = axes(ax)
    k = result.n_components
    shown = result.eigenvalues[: max(15, k + 5) if ranks is None else ranks]
    rank = np.arange(1, len(shown) + 1)
    ax.plot(rank, shown, "o-", color=DATA, mfc="white", label="rescaled table")
    if result.law is not None:
        threshold = result.thresholds[-1]
        ax.axhline(threshold, ls="--", color=THEORY, label="threshold")
        if shown[0] > 10 * threshold:
            ax.set_yscale("log")
            ax.yaxis.set_major_formatter("{x:g}")
            ax.minorticks_off()
            if shown[0] < 500 * threshold:
                ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    if k:
        ax.plot(rank[:k], shown[:k], "o", color=SIGNAL, ms=7, label=f"kept ({k})")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    scale = "eigenvalue" if result.law is None else "eigenvalue on the noise scale"
    ax.set(xlabel="component", ylabel=scale)
    ax.legend()
    return ax


def scorecard(shares: Mapping[str, Mapping[str, float]], *, ax: Axes | None = None) -> Axes:
    """A grid of `shares[family][rule]`, the share of tables that each rule counts exactly."""
    ax = axes(ax)
    rules = list(next(iter(shares.values())))
    grid = np.array([[row[rule] for rule in rules] for row in shares.values()])
    ax.imshow(grid, vmin=0, vmax=1, aspect="auto")
    for (i, j), share in np.ndenumerate(grid):
        colour = "black" if share > 0.5 else "white"
        ax.text(j, i, f"{share:.0%}", ha="center", va="center", color=colour)
    names = [fill(literal(rule).replace("–", "– "), 11).replace("– ", "–") for rule in rules]
    ax.set_xticks(range(len(rules)), names, fontsize="small")
    ax.set_yticks(range(len(shares)), map(literal, shares))
    ax.set(xlabel="rule", ylabel="family of tables")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax
