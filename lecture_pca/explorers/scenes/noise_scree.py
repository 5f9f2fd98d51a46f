"""Chapter 0: the scree plot of pure noise."""

import numpy as np
from matplotlib.axes import Axes

from ...decompositions.spectrum import covariance_eigenvalues
from ...plots.style import DATA, THEORY
from ..engine.definition import Draw, Slider
from ..engine.explorer import Explorer
from .marks import points

SAMPLES = [25, 50, 100, 200, 400, 800, 1600, 3200]
VARIABLES = range(10, 101, 10)


def noise_scree() -> Explorer:
    """The scree plot of pure noise as the numbers of samples and variables change."""
    return Explorer(
        title="The scree plot of pure noise",
        alt="A scree plot of pure noise falls steeply although every true eigenvalue is 1. "
        "Beside it, the share of variance explained bows far above the true straight line.",
        tries=[
            "Set p = 100 and n = 25. Only 24 eigenvalues are not zero, and they share the "
            "variance of all 100 variables.",
            "Keep p = 100 and raise n. How many samples bring the largest eigenvalue below 1.5?",
            "Set (n, p) to (100, 20), (200, 40) and (400, 80). The table grows, yet the largest "
            "eigenvalue stays near 2: what matters is the ratio p/n.",
        ],
        sliders=[Slider("Samples n", SAMPLES, 50), Slider("Variables p", VARIABLES, 60)],
        scene=_scene,
    )


def _scene(left: Axes, right: Axes, seed: int) -> Draw:
    noise = np.random.default_rng(seed).standard_normal((SAMPLES[-1], VARIABLES[-1]))
    left.set(xlim=(-2, 102), ylim=(-0.3, 10.5), xlabel="Component", ylabel="Eigenvalue")
    right.set(xlim=(0, 102), ylim=(0, 103), xlabel="Components kept (%)")
    right.set(ylabel="Variance explained (%)")
    right.plot([0, 100], [0, 100], color=THEORY, ls="--", label="Truth")

    def draw(n: int, p: int) -> str:
        table = noise[:n, :p]
        found = covariance_eigenvalues(table - table.mean(axis=0))
        eigenvalues = np.pad(found, (0, p - len(found)))
        explained = 100 * np.r_[0, eigenvalues.cumsum()] / eigenvalues.sum()
        left.plot([1, p], [1, 1], color=THEORY, ls="--", label="Truth")
        points(left, np.arange(1, p + 1), eigenvalues, DATA, label="Sample")
        right.plot(np.linspace(0, 100, p + 1), explained, color=DATA, label="Sample")
        return (
            f"p/n = {p / n:.3g}. The largest eigenvalue is {eigenvalues[0]:.2f}, and the first "
            f"fifth of the components explain {explained[p // 5]:.0f}% of the variance."
        )

    return draw
