"""Chapter 1: the components depend on the units."""

import numpy as np
from matplotlib.axes import Axes

from ... import datasets
from ...decompositions.principal_components import PCA, pca
from ...plots.style import DATA, SIGNAL, THEORY
from ..engine.definition import Draw, Slider
from ..engine.explorer import Explorer
from .marks import guide, log_axis, points, segments, spot

FACTORS = [2 ** (step / 6) for step in range(-18, 19)]


def stretched_units() -> Explorer:
    """Stretch one variable's units, and watch the components swing."""
    return Explorer(
        title="Stretch one variable's units",
        alt="Assault rate against urban population for the 50 US states, with both principal "
        "axes. Beside it, the angle of the first axis drops from nearly 90 degrees to nearly 0 "
        "as the assault rate is stretched, and fastest where the two spreads are equal.",
        tries=[
            "Start at 1, where both variables are standardised and the first component lies at "
            "45°. Go to 2: it is already within 10° of the Assault axis.",
            "Go to either end. One component now explains over 98% of the variance, though the "
            "correlation has not changed.",
            "In the table's own units the factor is 5.8. What does unscaled PCA measure there?",
        ],
        sliders=[Slider("Stretch Assault by", FACTORS, 1, "× {:.2f}".format)],
        scene=_scene,
        is_random=False,
    )


def _scene(left: Axes, right: Axes, seed: int) -> Draw:
    table = datasets.usarrests()[["Assault", "UrbanPop"]].to_numpy(float)
    spreads = table.std(axis=0, ddof=1)
    standard = (table - table.mean(axis=0)) / spreads

    def angle(fit: PCA) -> float:
        return np.degrees(np.arctan(fit.components[0, 1] / fit.components[0, 0]))

    left.set(xlim=(-3.1, 3.1), ylim=(-2.45, 2.45), aspect="equal", xticks=[], yticks=[])
    left.set(xlabel="Assault, stretched", ylabel="UrbanPop")
    angles = [angle(pca(standard * [factor, 1])) for factor in FACTORS]
    right.plot(FACTORS, angles, color=THEORY)
    guide(right, x=spreads[0] / spreads[1], label="The table's own units")
    log_axis(right, "x", FACTORS[::6], ["1/8", "1/4", "1/2", "1", "2", "4", "8"])
    right.set(xlim=(1 / 8, 8), ylim=(0, 90), yticks=range(0, 91, 15))
    right.set(xlabel="Spread of Assault / spread of UrbanPop")
    right.set(ylabel="Angle of the first (degrees)")

    def draw(factor: float) -> str:
        # Shrinking both variables alike changes no direction, and keeps the cloud in view.
        cloud = standard * [factor, 1] / np.hypot(factor, 1)
        fit = pca(cloud)
        first, second = 2.2 * fit.components * np.sqrt(fit.eigenvalues)[:, None]
        points(left, cloud[:, 0], cloud[:, 1], DATA, ms=4)
        segments(left, [-first], [first], THEORY, lw=2.2, label="First component")
        segments(left, [-second], [second], SIGNAL, label="Second")
        spot(right, factor, angle(fit), THEORY)
        return (
            f"The first component lies at {angle(fit):.0f}° and explains "
            f"{fit.explained_variance_ratio[0]:.1%} of the variance. "
            f"The correlation is {np.corrcoef(cloud.T)[0, 1]:.2f}."
        )

    return draw
