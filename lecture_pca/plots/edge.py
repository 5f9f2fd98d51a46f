"""Figures about the largest eigenvalue of noise (Chapter 7)."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..laws.tracy_widom import TracyWidom
from ..support.types import FloatArray
from .style import DATA, MARKERS, NOISE, THEORY, axes, literal

_LINE_STYLES = (":", "--", "-")


def largest_eigenvalues(
    draws: Mapping[str, FloatArray], edge: float, *, ax: Axes | None = None
) -> Axes:
    """One outline histogram of largest eigenvalues for each label, beside the bulk's edge."""
    ax = axes(ax)
    for i, (label, values) in enumerate(draws.items()):
        style = _LINE_STYLES[i % len(_LINE_STYLES)]
        ax.hist(values, 30, density=True, histtype="step", lw=1.6, ls=style, label=literal(label))
    ax.axvline(edge, color="black", lw=1, label="edge of the bulk")
    ax.set(xlabel="largest eigenvalue", ylabel="density")
    ax.legend()
    return ax


def against_law(statistics: ArrayLike, *, alpha: float = 0.05, ax: Axes | None = None) -> Axes:
    """Centred and scaled largest eigenvalues under the Tracy–Widom density and a Gaussian one."""
    ax, law = axes(ax), TracyWidom()
    s = np.linspace(-6, 5, 400)
    gaussian = np.exp(-((s - law.mean()) ** 2) / (2 * law.var())) / np.sqrt(2 * np.pi * law.var())
    ax.hist(
        statistics, bins=44, range=(-6, 5), density=True, color=DATA, alpha=0.4, label="simulated"
    )
    ax.plot(s, law.pdf(s), color=THEORY, label="Tracy–Widom")
    ax.plot(s, gaussian, color="black", lw=1, ls="--", label="Gaussian")
    rejected = np.linspace(law.isf(alpha), 5, 100)
    label = f"top {100 * alpha:g}%"
    ax.fill_between(rejected, law.pdf(rejected), fc="none", ec=THEORY, hatch="////", label=label)
    ax.set(xlabel="largest eigenvalue, centred and scaled", ylabel="density")
    ax.legend()
    return ax


def power(
    multiples: ArrayLike,
    rejections: Mapping[str, ArrayLike],
    *,
    alpha: float = 0.05,
    ax: Axes | None = None,
) -> Axes:
    """Rejection rates ± 2 standard errors, from a draws × strengths array for each label."""
    ax = axes(ax)
    for (label, rejected), marker in zip(rejections.items(), MARKERS, strict=False):
        events = np.asarray(rejected)
        rate = events.mean(axis=0)
        error = 2 * np.sqrt(rate * (1 - rate) / len(events))
        ax.errorbar(multiples, rate, error, marker=marker, elinewidth=1, label=literal(label))
    ax.axvline(1, color="black", lw=1, label="phase transition")
    ax.axhline(alpha, color=NOISE, lw=1, ls="--", label="level of the test")
    ax.set(xlabel=r"strength over threshold, $R/\sqrt{\gamma}$", ylabel="share of tables rejected")
    ax.legend()
    return ax
