"""Chapter 1: the line of least squared error."""

import numpy as np
from matplotlib.axes import Axes

from ...decompositions.principal_components import pca
from ...plots.style import DATA, SIGNAL, THEORY
from ...support.types import FloatArray
from ..engine.definition import Draw, Slider
from ..engine.explorer import Explorer
from .marks import guide, picture, points, segments, spot

N = 40
ANGLES = range(0, 181, 2)
COVARIANCE = [[2.2, 1.2], [1.2, 1.2]]


def best_line() -> Explorer:
    """Turn a line through a cloud, and watch the squared error reach its minimum."""
    return Explorer(
        title="Turn a line through a cloud",
        alt="A tilted cloud of 40 points, each joined at right angles to a line through their "
        "mean. Beside it, squared error and variance along the line are mirror-image waves in "
        "the angle: one is least where the other is greatest.",
        tries=[
            "Turn the line until the error is least. It now lies along the first principal "
            "component, and the error is the second eigenvalue.",
            "Watch the two numbers as you turn. Their sum never changes, so the least error and "
            "the most variance are one and the same aim.",
            "Find the worst line. It is at right angles to the best.",
        ],
        sliders=[Slider("Angle of the line", ANGLES, 70, "{}°".format)],
        scene=_scene,
    )


def _scene(left: Axes, right: Axes, seed: int) -> Draw:
    cloud = np.random.default_rng(seed).multivariate_normal(
        [0, 0], COVARIANCE, N, method="cholesky"
    )
    cloud -= cloud.mean(axis=0)
    fit = pca(cloud)
    best = np.degrees(np.arctan2(fit.components[0, 1], fit.components[0, 0])) % 180

    def split(angle: float) -> tuple[FloatArray, FloatArray, float, float]:
        direction = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        feet = np.outer(cloud @ direction, direction)
        error = np.sum((cloud - feet) ** 2) / (N - 1)
        return direction, feet, error, np.sum(feet**2) / (N - 1)

    every_foot = np.vstack([split(angle)[1] for angle in ANGLES])
    picture(left, np.abs(every_foot * [1.05, 1.38]).max())
    errors, variances = np.transpose([split(angle)[2:] for angle in ANGLES])
    right.plot(ANGLES, errors, color=THEORY, label="Squared error")
    right.plot(ANGLES, variances, color=SIGNAL, ls="--", label="Variance along")
    guide(right, x=best, label="First component")
    right.set(xlim=(0, 180), ylim=(0, 1.05 * fit.eigenvalues.sum()), xticks=range(0, 181, 45))
    right.set(xlabel="Angle of the line (degrees)", ylabel="Sum of squares / (n − 1)")

    def draw(angle: int) -> str:
        direction, feet, error, variance = split(angle)
        points(left, cloud[:, 0], cloud[:, 1], DATA, ms=4.5, zorder=3, label="Data")
        segments(left, cloud, feet, THEORY, lw=0.8, label="Error")
        left.plot(*np.outer(direction, [-20, 20]), color=SIGNAL, label="Line")
        spot(right, angle, error, THEORY)
        spot(right, angle, variance, SIGNAL)
        return (
            f"The error is {error:.2f} and the variance {variance:.2f}, out of a total of "
            f"{error + variance:.2f}. The second eigenvalue is {fit.eigenvalues[1]:.2f}."
        )

    return draw
