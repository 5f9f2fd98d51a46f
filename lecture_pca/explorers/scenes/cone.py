"""Chapter 5: the cone of estimates round the true direction."""

import numpy as np
from matplotlib.axes import Axes

from ...laws.spike import SpikeModel, spike_overlap
from ...plots.style import DATA, NOISE, SIGNAL, THEORY
from ...simulation import spike_sweep
from ...support.types import FloatArray
from ..engine.definition import Draw, Slider
from ..engine.explorer import Explorer
from .marks import guide, picture, points, segments, spot, steps

GAMMA, SAMPLES = 0.5, 40
STRENGTHS = [*steps(0, 2, 0.2), *steps(2.5, 6, 0.5)]
TILT = np.radians(16)  # we look at the cone from a little above


def cone() -> Explorer:
    """Estimates from many samples lie on a cone round the true direction."""
    return Explorer(
        title="The cone of estimates",
        alt="Forty estimates of one direction, drawn as unit vectors, form a cone round the "
        "true direction, and none lies close to it. Beside them, the angle of the cone is 90 "
        "degrees up to a threshold strength and then falls slowly.",
        tries=[
            "Lower R below the threshold 0.71. The cone opens out towards a flat disc: the "
            "estimates are nearly at right angles to the truth.",
            "Set R = 2 and raise p, which raises n = 2p with it. The estimates gather on the "
            "cone, but the cone gets no narrower. (Its rim stands for all the other p − 1 "
            "dimensions: only the angles are to scale.)",
            "Set R = 6, over eight times the threshold. Is any estimate within 10° of the truth "
            "when p = 400?",
        ],
        sliders=[
            Slider("Strength R", STRENGTHS, 2, "{:.1f}".format),
            Slider("Variables p", [25, 100, 400], 100),
        ],
        scene=_scene,
    )


def _angle(overlap: FloatArray) -> FloatArray:
    return np.arccos(np.sqrt(overlap))


def _on_screen(angle: FloatArray | float, bearing: FloatArray) -> FloatArray:
    """Where a unit vector at this angle from the upright axis appears."""
    depth = np.sin(angle) * np.sin(bearing)
    height = np.cos(angle) * np.cos(TILT) + depth * np.sin(TILT)
    return np.column_stack([np.sin(angle) * np.cos(bearing), height])


def _scene(left: Axes, right: Axes, seed: int) -> Draw:
    # The error of an estimate points in a uniformly random direction among the other p − 1.
    # The picture keeps each angle and has room for only a circle of those directions.
    bearings = np.random.default_rng(seed).uniform(0, 2 * np.pi, SAMPLES)
    circle = np.linspace(0, 2 * np.pi, 61)

    picture(left, 1.08)
    left.set_ylim(*np.add(left.get_ylim(), 0.42))
    dome = np.linspace(0, np.pi, 61)
    left.plot(np.cos(dome), np.sin(dome), color=NOISE, lw=0.6, alpha=0.6)
    left.plot(*_on_screen(np.pi / 2, circle).T, color=NOISE, lw=0.6, alpha=0.6)
    grid = np.r_[0, np.sqrt(GAMMA) + (6 - np.sqrt(GAMMA)) * np.linspace(0, 1, 80) ** 2]
    right.plot(grid, np.degrees(_angle(spike_overlap(grid, GAMMA))), color=THEORY, label="Limit")
    guide(right, x=np.sqrt(GAMMA), label="Threshold √γ")
    right.set(xlim=(-0.15, 6.15), ylim=(0, 92), yticks=range(0, 91, 15), xlabel="Strength R")
    right.set(ylabel="Angle to the truth (degrees)")

    def draw(snr: float, p: int) -> str:
        n, limit = round(p / GAMMA), SpikeModel(snr, GAMMA).angle
        angles = _angle(spike_sweep(n, p, [snr], size=SAMPLES, rng=seed).overlaps[:, 0])
        tips, degrees = _on_screen(angles, bearings), np.degrees(angles)
        segments(left, [0, 0], tips, DATA, lw=0.6, alpha=0.4)
        left.plot([0, 0], [0, np.cos(TILT)], color=SIGNAL, lw=2.4, label="True direction")
        spot(left, 0, np.cos(TILT), SIGNAL, marker="^", ms=9)
        left.plot(*_on_screen(np.radians(limit), circle).T, color=THEORY, label="Limit")
        points(left, tips[:, 0], tips[:, 1], DATA, label="Estimates")
        points(right, np.full(SAMPLES, snr), degrees, DATA, ms=4.5, alpha=0.5, label="Estimates")
        return (
            f"In {SAMPLES} tables of {n} × {p}, the estimate misses by {degrees.min():.0f}° to "
            f"{degrees.max():.0f}°. The limit is {limit:.0f}°."
        )

    return draw
