"""Chapter 6: the equation R f(λ) = 1."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes

from ...laws.marchenko_pastur import MarchenkoPastur
from ...laws.spike import SpikeModel, spike_eigenvalue
from ...plots.style import DATA, NOISE, SIGNAL, THEORY
from ...support.types import FloatArray
from ..engine.definition import Draw, Slider
from ..engine.explorer import Explorer
from .marks import guide, points, ring, spot, steps

P = 300  # as in the spike explorer, whose top eigenvalue is therefore this sample's root
RATIOS = [0.25, 0.5, 1]
STRENGTHS = steps(0.1, 2.5, 0.1)
REACH = 6  # the largest λ shown


def secular_equation() -> Explorer:
    """The graph of R f(λ) = 1, whose root appears at R = √γ."""
    return Explorer(
        title="Where R f(λ) = 1 has a root",
        alt="The curve R f of lambda starts from a finite height at the edge of the bulk and "
        "falls through the level 1, at the root. Beside it, the root stays at the edge up to a "
        "threshold strength and then rises.",
        tries=[
            "Lower R. The limiting curve starts at the height R/√γ, so its root slides into the "
            "edge at R = √γ, and below that there is none.",
            "Now look at one sample's curve. It has a pole at the top noise eigenvalue, so it "
            "always reaches 1, but for a small R only just beyond that pole.",
            "Set R = 1 and raise γ. The edge moves right and the curve starts lower, until at "
            "γ = 1 it only touches the level.",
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
    def sample_curve(n: int) -> tuple[FloatArray, FloatArray]:
        """uᵀ(λ − S)⁻¹Su for u = e₁, beyond the top eigenvalue of S."""
        t, vectors = np.linalg.eigh(noise[:n].T @ noise[:n] / n)
        grid = t[-1] + np.geomspace(1e-9, REACH, 400)
        return grid, (t / (grid[:, None] - t)) @ vectors[0] ** 2

    left.set(xlim=(1.5, REACH), ylim=(0, 3), yticks=range(4), xlabel="λ", ylabel="R f(λ)")
    guide(left, y=1)
    right.set(xlim=(0, 2.5), ylim=(1.5, REACH), xlabel="Strength R", ylabel="Top eigenvalue")

    def draw(snr: float, gamma: float) -> str:
        law, model = MarchenkoPastur(gamma), SpikeModel(snr, gamma)
        b = law.edges[1]
        grid = b + (REACH - b) * np.linspace(0, 1, 60) ** 2
        f = -1 - grid * law.stieltjes(grid).real  # because t/(λ − t) = −1 − λ/(t − λ)
        left.axvspan(0, b, color=NOISE, alpha=0.25, lw=0, label="Bulk")
        left.plot(grid, snr * f, color=THEORY, zorder=3, label="Limit")
        points(left, b, snr * f[0], THEORY, ms=5, zorder=3)
        sample_grid, sample_f = sample_curve(round(P / gamma))
        left.plot(sample_grid, snr * sample_f, color=DATA, lw=3.5, alpha=0.55, label="One sample")

        strengths = np.r_[0, np.linspace(model.threshold, 2.5, 30)]
        right.axhspan(0, b, color=NOISE, alpha=0.25, lw=0, label="Bulk")
        right.plot(strengths, spike_eigenvalue(strengths, gamma), color=THEORY, label="Limit")
        guide(right, x=model.threshold, label="Threshold √γ")
        start = f"At the edge b = {b:.2f} the curve starts from R/√γ = {snr * f[0]:.2f}"
        if not model.is_detectable:
            ring(right, snr, b, THEORY)
            return f"{start}, so it has no root beyond b."
        spot(left, model.eigenvalue, 1, SIGNAL, label="Root")
        spot(right, snr, model.eigenvalue, SIGNAL, label="Root")
        return f"{start}, and it falls through 1 at λ = {model.eigenvalue:.2f}."

    return draw
