"""Chapter 8: what to put in place of the top eigenvalue."""

import numpy as np
from matplotlib.axes import Axes

from ...inference.shrinkage import shrink_eigenvalues
from ...laws.spike import spike_eigenvalue
from ...plots.style import DATA, SIGNAL, THEORY
from ...simulation import spike_sweep
from ...support.types import FloatArray
from ..engine.definition import Draw, Slider
from ..engine.explorer import Explorer
from ..engine.svg import INK
from .marks import guide, spot, steps

N = P = 1000
GAMMA = P / N
STRENGTHS = steps(0, 4, 0.1)


def shrinkage() -> Explorer:
    """The best eigenvalue to go with a wrong eigenvector is smaller than the true one."""
    return Explorer(
        title="Shrink the eigenvalue past the truth",
        alt="Three curves against the strength of the spike: the sample eigenvalue on top, the "
        "true one below it and the shrunk one lowest. Beside them, the loss is a parabola in "
        "the eigenvalue used, and the shrunk value lies near its foot.",
        tries=[
            "Set R = 2. The true eigenvalue is 3, yet the loss is least near 2, because the "
            "eigenvalue is paired with a direction that is only half right.",
            "Lower R below the threshold 1. The best value is now near 1: drop the component, "
            "though it is real.",
            "Ignoring the spike costs R². How strong must it be before the unshrunk sample "
            "eigenvalue does better than that?",
        ],
        sliders=[Slider("Strength R", STRENGTHS, 2.5, "{:.1f}".format)],
        scene=_scene,
    )


def _scene(left: Axes, right: Axes, seed: int) -> Draw:
    grid = np.linspace(0, 4, 161)
    limit = spike_eigenvalue(grid, GAMMA)
    left.plot(grid, limit, color=DATA, label="Sample")
    left.plot(grid, 1 + grid, color=SIGNAL, ls="--", label="True")
    left.plot(grid, shrink_eigenvalues(limit, GAMMA), color=THEORY, ls="-.", label="Shrunk")
    left.set(xlim=(0, 4), ylim=(0, 7), xlabel="Strength R (γ = 1)", ylabel="Top eigenvalue")
    right.set(xlim=(0.5, 7), ylim=(0, 18), yticks=range(0, 17, 4), xticks=range(1, 8))
    right.set(xlabel="Eigenvalue used", ylabel="Squared Frobenius loss")

    def draw(snr: float) -> str:
        sweep = spike_sweep(N, P, [snr], size=1, rng=seed)
        sample, overlap = sweep.eigenvalues[0, 0], sweep.overlaps[0, 0]
        shrunk = float(shrink_eigenvalues(sample, GAMMA))

        def loss(used: FloatArray | float) -> FloatArray:
            """‖I + (η − 1)v̂v̂ᵀ − Σ‖² for the eigenvalue η = `used`."""
            return (used - 1) ** 2 - 2 * (used - 1) * snr * overlap + snr**2

        candidates = np.linspace(0.5, 7, 53)
        right.plot(candidates, loss(candidates), color=INK, lw=1.1, label="Loss")
        guide(right, y=snr**2, label="Ignoring the spike")
        for value, colour, marker in [
            (sample, DATA, "o"),
            (1 + snr, SIGNAL, "s"),
            (shrunk, THEORY, "D"),
        ]:
            spot(left, snr, value, colour, marker=marker, ms=7)
            spot(right, value, loss(value), colour, marker=marker, ms=7)
        return (
            f"The loss is {loss(sample):.1f} with the sample's {sample:.2f}, {loss(1 + snr):.1f} "
            f"with the true {1 + snr:.2f} and {loss(shrunk):.1f} with the shrunk {shrunk:.2f}."
        )

    return draw
