"""Draw the README's figure: python tools/readme_figure.py"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import lecture_pca as lp
from lecture_pca.plots import transition

N, GAMMA, STRENGTH = 1000, 0.5, 2.0

lp.plots.use_style()
figure, (left, right) = plt.subplots(1, 2, figsize=(9.5, 3.1), layout="constrained")

eigenvalues = lp.pca(lp.SpikeModel(STRENGTH, GAMMA).sample(N, rng=0)).eigenvalues
lp.plots.spectrum(eigenvalues, lp.MarchenkoPastur(GAMMA), bins=50, ax=left)
left.annotate(
    "the one real\ncomponent",
    (eigenvalues[0], 0.04),
    (eigenvalues[0], 0.3),
    ha="center",
    arrowprops={"arrowstyle": "->"},
)
left.set_xlim(0, 4.4)
left.set_title("Noise has a spectrum of its own", pad=16)

strengths = np.linspace(0, 3, 13)
sweep = lp.simulation.spike_sweep(N, round(GAMMA * N), strengths, size=50, rng=0)
transition.overlap_curve(strengths, {N: sweep}, GAMMA, ax=right)
right.set_ylabel("overlap with the true direction")
right.legend(loc="lower right")
right.set_title("A weak signal is lost in it", pad=16)

figure.savefig(Path(__file__).parents[1] / "docs/phase-transition.png", dpi=130)
