"""Figures about correcting eigenvalues and denoising tables (Chapter 8)."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..inference.shrinkage import shrink_eigenvalues
from ..support.types import FloatArray
from .style import DATA, MARKERS, NOISE, SIGNAL, THEORY, axes, literal


def spectra(variances: Mapping[str, ArrayLike], *, ax: Axes | None = None) -> Axes:
    """Several sequences of variances, component by component."""
    ax = axes(ax)
    for (label, values), marker in zip(variances.items(), MARKERS, strict=False):
        ranks = np.arange(1, np.size(values) + 1)
        ax.plot(ranks, values, marker=marker, lw=0.8, label=literal(label))
    ax.locator_params(axis="x", integer=True)
    ax.set(xlabel="component", ylabel="variance", ylim=(0, None))
    ax.legend()
    return ax


def shrinkers(gamma: float, *, ax: Axes | None = None) -> Axes:
    """What each loss puts in place of a sample eigenvalue, for noise of variance 1."""
    ax = axes(ax)
    edge = (1 + np.sqrt(gamma)) ** 2
    outside = edge * (1 + np.linspace(1e-6, 1.2, 300) ** 2)
    ax.axvspan((1 - np.sqrt(gamma)) ** 2, edge, color=NOISE, alpha=0.15, lw=0, label="bulk")
    ax.plot([0, outside[-1]], [0, outside[-1]], color=NOISE, lw=1, label="no shrinkage")
    ax.plot([0, edge], [1, 1], color="black")
    for loss, label, style in [
        ("operator", "operator: the true eigenvalue", "--"),
        ("frobenius", "Frobenius", "-"),
        ("stein", "Stein", ":"),
    ]:
        ax.plot(outside, shrink_eigenvalues(outside, gamma, loss=loss), ls=style, label=label)
    ax.set(xlabel="sample eigenvalue", ylabel="shrunken eigenvalue")
    ax.legend(loc="upper left")
    return ax


def keep_or_drop(
    strengths: ArrayLike,
    kept: FloatArray,
    shrunk: FloatArray,
    gamma: float,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Simulated squared errors (draws × strengths, ± 2 standard errors) over their limits."""
    ax = axes(ax)
    r = np.linspace(0, np.max(strengths), 400)
    seen = np.maximum(r, np.sqrt(gamma))
    y_squared, gain = (1 + seen) * (1 + gamma / seen), seen - gamma / seen
    ax.plot(r, r, color=NOISE, ls="--", label="drop it")
    for errors, limit, colour, marker, label in [
        (kept, r + y_squared - 2 * gain, DATA, "o", "keep it"),
        (shrunk, r - gain**2 / y_squared, SIGNAL, "s", "shrink it"),
    ]:
        spread = 2 * errors.std(axis=0, ddof=1) / np.sqrt(len(errors))
        ax.plot(r, limit, color=colour, lw=1.2)
        ax.errorbar(strengths, errors.mean(axis=0), spread, fmt=marker, color=colour, label=label)
    ax.axvline(np.sqrt(gamma), color=THEORY, lw=1, ls=":", label="phase transition")
    ax.set(xlabel="strength $R$", ylabel="squared error / $n$")
    ax.legend(loc="lower right")
    return ax


def digit_rows(tables: Mapping[str, ArrayLike], *, count: int = 10, ax: Axes | None = None) -> Axes:
    """The first rows of each table of 64 columns, as a labelled strip of 8 × 8 images."""
    ax = axes(ax)
    images = np.array([np.asarray(table)[:count].reshape(-1, 8, 8) for table in tables.values()])
    framed = np.pad(images, [(0, 0), (0, 0), (1, 1), (1, 1)])
    ax.imshow(np.block([list(strip) for strip in framed]), cmap="gray_r", vmin=0, vmax=16)
    ax.set_yticks(4.5 + 10 * np.arange(len(tables)), list(map(literal, tables)))
    ax.set_xticks([])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax
