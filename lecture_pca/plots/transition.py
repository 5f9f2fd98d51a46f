"""Figures of the spike model's phase transition (Chapter 5)."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from scipy.stats import binomtest

from ..laws.spike import SpikeModel, spike_eigenvalue, spike_overlap
from ..support.types import FloatArray
from .convergence import means_with_bars
from .style import ACCENT, DATA, MARKERS, NOISE, SIGNAL, THEORY, axes

# The colours of simulations, which leave THEORY to the limit.
COLOURS = (ACCENT, SIGNAL, DATA)


def eigenvalue_curve(
    snrs: FloatArray, sweeps: Mapping[int, Any], gamma: float, *, ax: Axes | None = None
) -> Axes:
    """The top eigenvalue against strength: its limit, and a `spike_sweep` for each n."""
    ax = axes(ax)
    grid = np.linspace(0, snrs.max(), 400)
    ax.plot(grid, spike_eigenvalue(grid, gamma), color=THEORY, label="limit")
    _simulations(ax, snrs, {n: sweep.eigenvalues for n, sweep in sweeps.items()})
    _strength_axis(ax, gamma)
    ax.set_ylabel("top eigenvalue")
    ax.legend(loc="upper left", frameon=True, edgecolor="white", framealpha=1)
    return ax


def overlap_curve(
    snrs: FloatArray, sweeps: Mapping[int, Any], gamma: float, *, ax: Axes | None = None
) -> Axes:
    """The overlap against strength: its limit, and a `spike_sweep` for each n."""
    ax = axes(ax)
    grid = np.linspace(0, snrs.max(), 400)
    ax.plot(grid, spike_overlap(grid, gamma), color=THEORY, label="limit")
    _simulations(ax, snrs, {n: sweep.overlaps for n, sweep in sweeps.items()})
    _strength_axis(ax, gamma)
    ax.set_ylabel("overlap")
    return ax


def cone(
    models: Sequence[SpikeModel], studies: Sequence[FloatArray], *, ax: Axes | None = None
) -> Axes:
    """Estimates of u = e₁, one a row, at their true angle from it. `ax` must be polar."""
    if ax is None:
        ax = plt.figure(figsize=(6.4, 4.2)).add_subplot(projection="polar")
    circle = np.linspace(0, 2 * np.pi, 200)
    for model, directions, colour, marker in zip(models, studies, COLOURS, MARKERS, strict=False):
        angles = np.degrees(np.arccos(np.abs(directions[:, 0])))
        bearings = np.arctan2(directions[:, 2], directions[:, 1])
        label = f"R = {model.snr:g}, limit {model.angle:.0f}°"
        ax.plot(bearings, angles, marker, color=colour, markersize=4, label=label)
        ax.plot(circle, np.full_like(circle, model.angle), color=colour, linewidth=1)
    ax.plot(0, 0, "k+", markersize=10, label="true direction $u$")
    ax.set(ylim=(0, 95), xticks=[], title="angle between the first component and $u$")
    ax.set_yticks([30, 60, 90], ["", "60°", "90°"])
    ax.grid(linestyle=":")
    ax.spines[:].set_visible(False)
    ax.legend(loc="center left", bbox_to_anchor=(1.05, 0.5))
    return ax


def phase_diagram(*, ax: Axes | None = None) -> Axes:
    """The limiting overlap over the plane of aspect ratio and strength."""
    ax = axes(ax)
    gammas, snrs = np.geomspace(0.01, 10, 200), np.geomspace(0.05, 50, 200)
    overlaps = spike_overlap(snrs[:, None], gammas)
    shades = ax.contourf(gammas, snrs, overlaps, levels=np.linspace(0, 1, 21), cmap="Blues")
    lines = ax.contour(gammas, snrs, overlaps, [0.5, 0.9, 0.99], colors=["black", "white", "white"])
    ax.plot(gammas, np.sqrt(gammas), color=THEORY, linewidth=2.5, label=r"$R = \sqrt{\gamma}$")
    ax.set(xscale="log", yscale="log", xlabel=r"$\gamma = p/n$", ylabel="strength $R$")
    ax.clabel(lines, fmt="%g", manual=[(0.3, 1), (0.3, 3.5), (0.1, 11)])
    ax.text(0.62, 0.2, "signal lost: overlap 0", transform=ax.transAxes, ha="center")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.yaxis.set_major_formatter("{x:g}")
    ax.figure.colorbar(shades, ax=ax, label="limiting overlap", ticks=[0, 0.5, 1])
    ax.legend(loc="lower right")
    return ax


def detection_rates(
    snrs: FloatArray, outcomes: Mapping[str, Any], gamma: float, *, ax: Axes | None = None
) -> Axes:
    """Shares of successes (tables × strengths), with Wilson's 95% intervals."""
    ax = axes(ax)
    for (name, found), colour, marker in zip(outcomes.items(), COLOURS, MARKERS, strict=False):
        rates = found.mean(axis=0)
        tests = [binomtest(int(count), len(found)) for count in found.sum(axis=0)]
        intervals = np.array([test.proportion_ci(method="wilson") for test in tests])
        bars = np.abs(intervals.T - rates)
        ax.errorbar(snrs, rates, bars, color=colour, marker=marker, elinewidth=1, label=name)
    ax.axhline(0.05, color=NOISE, linestyle="--", linewidth=1, label="5% level")
    _strength_axis(ax, gamma)
    ax.set_ylabel("share of tables with a detection")
    ax.legend(loc="center right")
    return ax


def dilution(
    widths: FloatArray,
    overlaps: FloatArray,
    *,
    snr: float,
    degrees_of_freedom: int,
    ax: Axes | None = None,
) -> Axes:
    """Overlaps (studies × widths) as variables without signal are added, beside their limit."""
    ax = axes(ax)
    grid = np.geomspace(widths.min(), widths.max(), 400)
    ax.plot(grid, spike_overlap(snr, grid / degrees_of_freedom), color=THEORY, label="limit")
    means_with_bars(ax, widths, overlaps, fmt="o", color=DATA, label="real answers")
    ax.axvline(degrees_of_freedom * snr**2, color=NOISE, linestyle=":", label="threshold")
    ax.set(xscale="log", xlabel="number of questions $p$", ylabel="overlap")
    ax.set_xticks(widths, [str(width) for width in widths])
    ax.set_xticks([], minor=True)
    ax.legend(loc="lower left")
    return ax


def _simulations(ax: Axes, snrs: FloatArray, draws: Mapping[int, FloatArray]) -> None:
    for (n, values), colour, marker in zip(draws.items(), COLOURS, MARKERS, strict=False):
        means_with_bars(ax, snrs, values, fmt=marker, markersize=3.5, c=colour, label=f"n = {n}")


def _strength_axis(ax: Axes, gamma: float) -> None:
    threshold = np.sqrt(gamma)
    ax.axvline(threshold, color=NOISE, linestyle=":")
    ax.text(threshold, 1.01, r"$\sqrt{\gamma}$", transform=ax.get_xaxis_transform(), ha="center")
    ax.set_xlabel("strength $R$")
