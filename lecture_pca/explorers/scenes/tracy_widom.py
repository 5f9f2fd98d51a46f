"""Chapter 7: the fluctuations of the largest noise eigenvalue."""

import numpy as np
from matplotlib.axes import Axes

from ...inference.largest_eigenvalue import centring_and_scaling
from ...laws.marchenko_pastur import MarchenkoPastur
from ...laws.tracy_widom import TracyWidom
from ...plots.style import DATA, THEORY
from ...simulation import largest_wishart_eigenvalue
from ..engine.definition import Draw, Slider
from ..engine.explorer import Explorer
from .marks import guide, histogram

GAMMA, TABLES = 0.25, 1000
SAMPLES = [8, 20, 40, 80, 160, 320, 640]


def tracy_widom() -> Explorer:
    """The largest noise eigenvalue closes in on the edge, and keeps its shape as it does."""
    return Explorer(
        title="The largest noise eigenvalue",
        alt="A histogram of the largest eigenvalue of 1000 noise tables lies mostly just below "
        "the edge of the bulk, with a tail across it. Beside it, the same values, centred and "
        "scaled, follow the Tracy–Widom density.",
        tries=[
            "Raise n from 80 to 640. Eight times the samples leave a quarter of the spread, not "
            "the 0.35 that the usual 1/√n would give.",
            "Watch the right-hand panel as n moves. Once centred and scaled, the histogram has "
            "nearly the same shape down to a table of 20 × 5. Which tail has failed at 8 × 2?",
            "Compare the two cut-offs. However large n is, noise crosses the edge far more often "
            "than 5% of the time.",
        ],
        sliders=[Slider("Samples n = 4p", SAMPLES, 160)],
        scene=_scene,
    )


def _scene(left: Axes, right: Axes, seed: int) -> Draw:
    law, edge = TracyWidom(), MarchenkoPastur(GAMMA).edges[1]
    critical = law.isf(0.05)
    # A thousand tables take too long to draw while a slider moves, so draw them all now.
    largest = {
        n: largest_wishart_eigenvalue(n, round(GAMMA * n), size=TABLES, rng=seed) for n in SAMPLES
    }

    left.set(xlim=(0.2, 3.2), ylim=(0, 13), xlabel="Largest eigenvalue", ylabel="Density")
    guide(left, x=edge, label="Edge of the bulk")
    grid = np.linspace(-5.5, 4, 120)
    right.plot(grid, law.pdf(grid), color=THEORY, label="Tracy–Widom")
    guide(right, x=critical, colour=THEORY, label="Its 95% point")
    right.set(xlim=(-5.5, 4), ylim=(0, 0.46), xlabel="Centred and scaled", ylabel="Density")

    def draw(n: int) -> str:
        values = largest[n]
        centre, scale = centring_and_scaling(n, round(GAMMA * n))
        standard, bins = (values - centre) / scale, np.arange(-6, 6.1, 0.4)
        histogram(left, values, centre + scale * bins, TABLES, DATA, label=f"{TABLES} tables")
        histogram(right, standard, bins, TABLES, DATA)
        guide(right, x=(edge - centre) / scale, label="Edge")
        return (
            f"The standard deviation is {values.std():.3f}. Of {TABLES} noise tables, "
            f"{np.mean(values > edge):.1%} cross the edge and {np.mean(standard > critical):.1%} "
            f"cross the 95% point."
        )

    return draw
