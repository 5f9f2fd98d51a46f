"""The one look of every figure, in colours that colour-blind readers can tell apart."""

from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.axes import Axes

# The palette of Okabe and Ito, by what each colour stands for.
DATA = "#0072B2"
THEORY = "#D55E00"
SIGNAL = "#009E73"
ACCENT = "#CC79A7"
NOISE = "#8C8C8C"
PALETTE = (DATA, THEORY, SIGNAL, ACCENT, "#E69F00", "#56B4E9", "#000000", NOISE)
MARKERS = "os^Dv<P>X*"

STYLE: dict[Any, Any] = {
    "figure.figsize": (6.4, 3.6),
    "figure.dpi": 120,
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "font.size": 10,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#444444",
    "axes.titlesize": 10.5,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "lines.linewidth": 1.8,
    "lines.markersize": 4.5,
    "image.cmap": "cividis",
}


def use_style() -> None:
    """Draw all further figures in the book's style."""
    import matplotlib.pyplot as plt

    # Jupyter's inline backend sets its own defaults when it loads, so load it first.
    plt.get_backend()
    mpl.rcParams.update(STYLE)


def axes(ax: Axes | None = None) -> Axes:
    """The given axes, or those of a new figure in the book's style."""
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    with mpl.rc_context(STYLE):
        return plt.subplots()[1]


def literal(text: object) -> str:
    """A user's label, escaped so that Matplotlib does not read it as mathematics."""
    return str(text).replace("$", r"\$")
