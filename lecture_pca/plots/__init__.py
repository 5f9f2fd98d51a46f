"""Figures. Each function takes `ax=` and returns it. The submodules draw the chapters' figures."""

from .components import loadings, scores
from .spectra import parallel, scree, spectrum
from .style import use_style

__all__ = ["loadings", "parallel", "scores", "scree", "spectrum", "use_style"]
