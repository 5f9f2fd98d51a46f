"""Chapter 5: the spike leaves the bulk."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes

from ...laws.marchenko_pastur import MarchenkoPastur
from ...laws.spike import SpikeModel, spike_overlap
from ...plots.style import DATA, NOISE, SIGNAL, THEORY
from ...support.types import FloatArray
from ..engine.definition import Draw, Slider
from ..engine.explorer import Explorer
from .marks import density, guide, histogram, spot, steps

P = 300
RATIOS = [0.25, 0.5, 1]
STRENGTHS = steps(0, 2.5, 0.1)


def spike() -> Explorer:
    """The top eigenvalue leaving the bulk, with the overlap beside it."""
    return Explorer(
        title="The spike leaves the bulk",
        alt="A histogram of noise eigenvalues with one eigenvalue standing apart, to the right "
        "of both the bulk and the true value. Beside it, the overlap is zero up to a threshold "
        "strength and then climbs, with the sample's overlap close to the curve.",
        tries=[
            "Raise R from 0. The true eigenvalue moves at once, but the top sample eigenvalue "
            "waits near the edge until R passes √γ. The overlap waits with it.",
            "Beyond the threshold, compare the top eigenvalue with the truth. Which way is it "
            "biased, and does a stronger signal close the gap?",
            "Set R = 1 and move γ from 0.25 to 1. The signal is the same, but with a quarter of "
            "the samples the limit of the overlap falls from 0.6 to 0.",
        ],
        sliders=[
            Slider("Strength R", STRENGTHS, 1.8, "{:.1f}".format),
            Slider("Ratio γ = p/n", RATIOS, 0.5),
        ],
        scene=_scene,
    )


def _scene(left: Axes, right: Axes, seed: int) -> Draw:
    noise = np.random.default_rng(seed).standard_normal((round(P / RATIOS[0]), P))

    @cache
    def wishart(n: int) -> FloatArray:
        return noise[:n].T @ noise[:n] / n

    left.set(xlim=(0, 5.8), ylim=(0, 1.1), xlabel="Eigenvalue", ylabel="Density")
    right.set(xlim=(0, 2.5), ylim=(-0.02, 1), xlabel="Strength R", ylabel="Overlap with the truth")

    def draw(snr: float, gamma: float) -> str:
        n, model = round(P / gamma), SpikeModel(snr, gamma)
        # The spike lies along the first variable, whose variance is 1 + R.
        root = np.r_[np.sqrt(1 + snr), np.ones(P - 1)]
        covariance = wishart(n) * np.outer(root, root)
        eigenvalues, vectors = np.linalg.eigh(covariance)
        top, overlap = eigenvalues[-1], vectors[0, -1] ** 2

        law = MarchenkoPastur(gamma)
        histogram(left, eigenvalues[:-1], np.linspace(*law.edges, 17), P, NOISE, label="The rest")
        density(left, law, lw=1.2)
        guide(left, x=1 + snr, colour=SIGNAL, lw=1.4, label="Truth, 1 + R")
        left.plot([top, top], [0, 0.3], color=DATA, lw=1.2)
        spot(left, top, 0.3, DATA, label="Top eigenvalue")
        spot(left, model.eigenvalue, 0.025, THEORY, marker="v", label="Its limit")

        grid = np.r_[0, np.geomspace(model.threshold, 2.5, 40)]
        right.plot(grid, spike_overlap(grid, gamma), color=THEORY, label="Limit")
        spot(right, snr, overlap, DATA, label="Sample")
        guide(right, x=model.threshold, label="Threshold √γ")
        return (
            f"With n = {n} and p = {P}, the top eigenvalue is {top:.2f} (limit "
            f"{model.eigenvalue:.2f}) and the overlap is {overlap:.2f} (limit {model.overlap:.2f})."
        )

    return draw
