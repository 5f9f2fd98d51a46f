"""The report's figures, each with the caption that tells a newcomer how to read it."""

from __future__ import annotations

import base64
import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from .. import plots
from ..plots import cases
from ..plots.style import STYLE
from ..tables.wording import shorten

if TYPE_CHECKING:
    from .diagnosis import Diagnosis

MOST_VARIABLES, MOST_COMPONENTS, LABEL_WIDTH = 30, 8, 24


@dataclass(frozen=True)
class Picture:
    """An image as a data address, with the words that go with it."""

    address: str
    alt: str
    caption: str


def _picture(draw: Callable[..., object], alt: str, caption: str, height: float = 3.3) -> Picture:
    # Text stays text in the SVG, so the browser's fonts show scripts that Matplotlib's lack.
    settings: dict[Any, Any] = STYLE | {"svg.fonttype": "none", "svg.hashsalt": "report"}
    image = io.BytesIO()
    with mpl.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing")
        figure = Figure(figsize=(4.8, height))
        draw(ax=figure.add_subplot())
        figure.savefig(image, format="svg", dpi=180, metadata={"Date": None})
    address = "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode("ascii")
    return Picture(address, alt, caption)


def spectra(report: Diagnosis) -> list[Picture]:
    """The evidence for each rule's count."""
    pictures = [
        _picture(
            partial(plots.parallel, report.parallel),
            "Scree plot of the correlation matrix, with the thresholds from shuffled tables.",
            "Parallel analysis shuffles each column to destroy any structure, and keeps "
            "components until one fails to beat the shuffled tables (Chapter 3).",
        )
    ]
    rank = report.rank
    if rank.law is not None:
        spectrum = _picture(
            partial(cases.noise_spectrum, rank),
            "Histogram of the eigenvalues, with the Marchenko–Pastur density of noise.",
            "Each eigenvalue is the variance along one component. With the noise scaled to 1, "
            "those of pure noise follow the Marchenko–Pastur curve (Chapter 4). choose_rank counts "
            "the ones clearly beyond it (Chapters 7 and 9).",
        )
        pictures.insert(0, spectrum)
    return pictures


def directions(report: Diagnosis) -> list[Picture]:
    """Loadings and scores; or, when an assumption fails, the picture that shows how."""
    scores = report.scores.to_numpy()
    if scores.shape[1] == 0:
        return []
    kinds = {finding.kind for finding in report.findings if finding.serious}
    if "dependent rows" in kinds:
        return [
            _picture(
                partial(cases.scores_by_row, scores),
                "The leading scores against the order of the rows.",
                "With independent rows these lines would jump about with no pattern. Runs and "
                "waves come from the order of the rows.",
            )
        ]
    names = [shorten(label, LABEL_WIDTH) for label in report.table.index.get_level_values(0)]
    return [
        _loadings(report),
        _picture(
            partial(cases.labelled_scores, scores, names),
            "Scatter plot of the samples on the leading components.",
            "Scores: one point a sample, with some of the most extreme named. Look for groups, "
            "curves and strays.",
        ),
    ]


def _loadings(report: Diagnosis) -> Picture:
    loadings = report.loadings.iloc[:, :MOST_COMPONENTS]
    caption = (
        "Loadings: each variable's correlation with each component, red if positive and blue if "
        "negative, and printed from 0.3 up. Reversing all the signs in a column changes nothing."
    )
    if len(loadings) > MOST_VARIABLES:
        best_place = loadings.abs().rank(ascending=False).min(axis=1).to_numpy()
        loadings = loadings.iloc[np.argsort(best_place, kind="stable")[:MOST_VARIABLES]]
        loadings = loadings.iloc[
            np.argsort(loadings.abs().to_numpy().argmax(axis=1), kind="stable")
        ]
        caption += f" Shown are the {MOST_VARIABLES} variables closest to these components."
    loadings = loadings.rename(index=partial(shorten, width=LABEL_WIDTH))
    return _picture(
        partial(cases.loading_map, loadings.rename(columns=lambda name: name.removeprefix("PC"))),
        "Coloured table of the correlations between variables and components.",
        caption,
        height=max(3.3, 0.7 + 0.18 * len(loadings)),
    )
