"""The report's table of components: how large each is, how sure, and how well known."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..inference.rank_choice import POOR_OVERLAP
from ..tables.wording import listing, shorten
from .directions import estimated_overlap, tied_with

if TYPE_CHECKING:
    from .diagnosis import Diagnosis

SHARP_OVERLAP = 0.8
MOST_SHOWN = 12
LEGEND = (
    "These are the components of the correlation matrix. Each p-value tests whether there are at "
    "least that many. Angle is the estimated error of the direction (0° is exact, 90° is "
    "unrelated; Chapter 10). A component mixes with any of nearly equal strength, so read them as "
    "a set: the angle then only says how far the direction strays from that set."
)


@dataclass(frozen=True)
class Component:
    """One line of the table of components."""

    number: int
    share: float
    pvalue: float
    overlap: float
    angle: float
    direction: str
    mixes_with: list[int]
    close_call: bool
    top_variables: dict[str, float]

    HEADER = ("Component", "Variance", "p-value", "Angle", "Direction", "Closest variables")

    def cells(self) -> tuple[str, ...]:
        """The line as it is shown."""
        mixing = f", with {number_ranges(self.mixes_with)}" if self.mixes_with else ""
        return (
            str(self.number),
            f"{self.share:.1%}",
            format_pvalue(self.pvalue),
            f"{self.angle:.0f}°",
            self.direction + mixing,
            ", ".join(f"{shorten(name, 20)} ({r:+.2f})" for name, r in self.top_variables.items()),
        )


def format_pvalue(pvalue: float) -> str:
    """No more digits than an approximation deserves."""
    return "<0.001" if pvalue < 0.001 else f"{pvalue:.2g}"


def describe(report: Diagnosis) -> list[Component]:
    """What is known about each component that was counted."""
    pca, loadings = report.pca, report.loadings
    n, k = pca.scores.shape
    lines = []
    for j, entry in enumerate(report.rank.evidence[:k]):
        tied = tied_with(report.eigenvalues, j, k, n)
        overlap = estimated_overlap(report.eigenvalues, j, tied, n)
        closest = loadings.iloc[:, j].abs().nlargest(3).index
        lines.append(
            Component(
                number=j + 1,
                share=float(pca.explained_variance_ratio[j]),
                pvalue=entry.pvalue,
                overlap=overlap,
                angle=_angle(overlap),
                direction=_quality(overlap),
                mixes_with=[other + 1 for other in tied],
                close_call=bool(entry.close_call),
                top_variables=loadings.iloc[:, j][closest].to_dict(),
            )
        )
    return lines


def _angle(overlap: float) -> float:
    return float(np.degrees(np.arccos(np.sqrt(min(overlap, 1)))))


def _quality(overlap: float) -> str:
    return "sharp" if overlap >= SHARP_OVERLAP else "rough" if overlap >= POOR_OVERLAP else "poor"


def number_ranges(numbers: list[int]) -> str:
    """'1 to 4, 6 and 7'."""
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    words = [[f"{run[0]} to {run[-1]}"] if len(run) > 2 else run.tolist() for run in runs]
    return listing((word for run in words for word in run), most=8)
