"""The report's sentences, which the text, the page and the JSON all share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from .. import __version__
from ..inference.rank_choice import RankChoice
from ..support.display import counted
from ..tables.wording import listing, quote
from .components import Component, format_pvalue, number_ranges
from .preparation import Prepared

if TYPE_CHECKING:
    from .diagnosis import Diagnosis

VERDICT = "Verdict"
ALL_CLEAR = "No sign of dependent rows, missing-value codes, copied columns or outlying rows."


def _named(numbers: Iterable[int]) -> str:
    chosen = list(numbers)
    return f"component{'s' * (len(chosen) > 1)} {number_ranges(chosen)}"


def answer(report: Diagnosis) -> dict[str, str]:
    """The verdict, and then short paragraphs by their titles."""
    if not report.trustworthy:
        return {
            VERDICT: f"No count can be trusted, because {_causes(report)}.",
            "What to do": "Follow the advice under Assumptions, and run the analysis again.",
        }
    rank, k = report.rank, report.rank.n_components
    if rank.law is None:
        return {VERDICT: f"The table has no noise: it is exactly {counted(k, 'component')}."}
    if k == 0:
        n, p = report.table.shape
        return {
            VERDICT: "No component stands out from the noise.",
            "How sure": f"{_certainty(rank)} At this size, a component that adds less than about "
            f"{np.sqrt(p / n):.2g} times the noise variance of a column cannot be seen. More "
            "samples would lower that limit (Chapter 5).",
            "What to do": "Do not interpret the loadings or scores of a PCA of this table.",
        }
    verdict = (
        f"{'At least ' if rank.saturated else ''}{counted(k, 'component')} "
        f"{'stands' if k == 1 else 'stand'} out from the noise"
    )
    major, shares = report.parallel.n_components, report.pca.explained_variance_ratio
    sizes = f"{'It holds' if k == 1 else 'They hold'} {shares.sum():.0%} of the variance."
    if 0 < major < k:
        verdict += f": {major} major and {k - major} minor"
        sizes = (
            f"For a summary, start with {_named(range(1, major + 1))} "
            f"({shares[:major].sum():.0%} of the variance). The minor part "
            f"({shares[major:].sum():.0%}) is more than noise, but only the more sensitive of two "
            "tests finds it."
        )
        if any(finding.kind == "ordered rows" for finding in report.findings):
            sizes += " Unless the rows were only sorted, their dependence may add to it."
    return {
        VERDICT: verdict + ".",
        "How large": sizes,
        "How sure": _certainty(rank),
        "How well known": _directions(report.components),
    }


def _causes(report: Diagnosis) -> str:
    return listing(finding.title for finding in report.findings if finding.serious)


def _certainty(rank: RankChoice) -> str:
    sentences = []
    close = [entry for entry in rank.evidence if entry.close_call]
    if close:
        entry = close[0]
        sentences.append(
            f"The count is a close call: component {entry.component} narrowly "
            f"{'passed' if entry.kept else 'failed'} (p = {format_pvalue(entry.pvalue)} against "
            f"{rank.alpha:g}), and another sample could go the other way."
        )
    if rank.saturated:
        sentences.append("The table is too small to test for more.")
    if sentences:
        return " ".join(sentences)
    strongest = "next" if rank.n_components else "strongest"
    return (
        f"The count is clear: the {strongest} candidate looks like noise "
        f"(p = {format_pvalue(rank.pvalues[-1])})."
    )


def _directions(components: list[Component]) -> str:
    def chosen(direction: str) -> list[Component]:
        return [c for c in components if c.direction == direction]

    sentences = []
    alone = [c for c in chosen("sharp") if not c.mixes_with]
    if alone:
        sentences.append(
            f"The direction is known to about {max(1, *(c.angle for c in alone)):.0f}° or better "
            f"for {_named(c.number for c in alone)}."
        )
    if mixed := [c for c in chosen("sharp") if c.mixes_with]:
        sentences.append(
            f"Read {_named(c.number for c in mixed)} only together with neighbours of nearly equal "
            f"strength: the set is known to about {max(1, *(c.angle for c in mixed)):.0f}°, but "
            "the axes within it would turn in a new sample."
        )
    if rough := chosen("rough"):
        sentences.append(f"The loadings of {_named(c.number for c in rough)} are only rough.")
    if poor := chosen("poor"):
        sentences.append(f"Do not interpret the loadings of {_named(c.number for c in poor)}.")
    return " ".join(sentences)


def comparison(report: Diagnosis) -> str:
    """The two rules side by side, with the likely reason if they differ."""
    rank, parallel = report.rank, report.parallel
    ours, theirs = rank.n_components, parallel.n_components
    counts = f"the main rule, choose_rank, counts {ours}, and parallel analysis counts {theirs}"
    counts += " (a close call)." if parallel.close_call else "."
    if not report.trustworthy:
        return f"Taken at face value, {counts} Both rest on the assumption that fails here."
    if ours == theirs:
        return f"Two rules agree: {counts}"
    low, high = np.nanquantile(rank.row_noise, [0.25, 0.98])
    if 0 < theirs < ours:
        reason = (
            "Parallel analysis shuffles the strong components into its picture of the noise, which "
            "raises the bar for the weak ones (shadowing, Chapter 9). choose_rank takes them out "
            "first. The components that pass both tests are the ones called major."
        )
    elif theirs > ours and rank.saturated:
        reason = "choose_rank ran out of rows or columns from which to estimate the noise."
    elif theirs > ours and high > 1.5 * low:
        reason = (
            f"Some rows are {high / low:.1f} times as noisy as others. Shuffling spreads their "
            "large values over all the rows, so parallel analysis takes them for structure. "
            "choose_rank gives such rows less weight (Chapter 9)."
        )
    elif theirs > ours:
        reason = (
            "Parallel analysis compares each eigenvalue with noise of the same rank, "
            "and choose_rank with the largest, which is stricter. Treat the components between the "
            "two counts as unproven (Chapter 3)."
        )
    else:
        reason = (
            "choose_rank weights rows and columns by their noise levels, which can lift a weak "
            "component into view (Chapter 9). Treat it with care until another sample shows it too."
        )
    return f"Two rules differ: {counts} {reason}"


def handling(prepared: Prepared, rank: RankChoice) -> list[str]:
    """What was done about gaps and repeats."""
    notes = []
    gaps = np.isnan(prepared.table.to_numpy())
    if gaps.any():
        notes.append(
            f"Missing: {counted(gaps.sum(), 'cell')} ({gaps.mean():.1%}), in "
            f"{counted(gaps.any(axis=1).sum(), 'row')}. Those rows were kept, and each gap was "
            "filled with a random draw from a factor model, noise included, which adds no "
            "component. This assumes that a value is not missing because of its size. The angles "
            "and scores treat the draws as data (Chapter 10)."
        )
    repeats = np.flatnonzero(np.isnan(rank.row_noise))
    if repeats.size:
        names = listing(map(prepared.row_name, repeats.tolist()))
        notes.append(
            "Left out of the count as exact copies of earlier ones: "
            f"{counted(len(repeats), 'sample')} ({names})."
        )
    if rank.redundant_columns:
        notes.append(
            "Left out of the count as copies or combinations of other columns: "
            f"{listing(map(quote, rank.redundant_columns))}."
        )
    return notes


def methods(report: Diagnosis) -> str:
    """Every setting that a reader of the paper would need to repeat the analysis."""
    rank, parallel = report.rank, report.parallel
    n, p = (np.count_nonzero(~np.isnan(x)) for x in (rank.row_noise, rank.column_noise))
    gaps = (
        f", after filling {counted(report.n_missing, 'missing value')} "
        f"({report.n_missing / report.table.size:.1%}) by stochastic imputation from a factor model"
    )
    text = (
        f"We analysed n = {n:,} samples of p = {p:,} variables{gaps if report.n_missing else ''}. "
        f"Sequential Tracy–Widom tests at level {rank.alpha:g}, with rows and columns scaled by "
        f"their estimated noise levels, retained {counted(rank.n_components, 'component')}; "
        f"parallel analysis of the correlation matrix (permutation null, "
        f"{len(parallel.null_eigenvalues):,} draws, level {rank.alpha:g}) retained "
        f"{parallel.n_components} (lecture_pca {__version__}, seed {report.seed})."
    )
    if not report.trustworthy:
        text += f" Neither count is reliable, because {_causes(report)}."
    return text


def shape(report: Diagnosis) -> str:
    """What was analysed."""
    n, p = report.table.shape
    origin = f", from {quote(report.source)}" if report.source else ""
    names = listing(map(quote, report.table.columns))
    return f"{n:,} samples (rows) of {p:,} variables{origin}: {names}."


def spectrum(report: Diagnosis) -> str:
    """The top of the scree plot, in words."""
    parallel = report.parallel
    pairs = zip(
        parallel.eigenvalues, parallel.thresholds[: min(parallel.n_components + 1, 8)], strict=False
    )
    listed = ", ".join(f"{value:.2f} ({threshold:.2f})" for value, threshold in pairs)
    return f"Leading eigenvalues of the correlation matrix (and what shuffling reaches): {listed}."
