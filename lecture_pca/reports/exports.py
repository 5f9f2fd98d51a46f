"""The report for other programs: JSON, and CSV files that a spreadsheet opens safely."""

from __future__ import annotations

import os
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd

from . import narrative

if TYPE_CHECKING:
    from .diagnosis import Diagnosis


def as_dict(report: Diagnosis) -> dict[str, Any]:
    """Plain values only. docs/your-own-data.md describes the keys."""
    rank, parallel = report.rank, report.parallel
    return {
        "n_samples": len(report.table),
        "n_features": report.table.shape[1],
        "n_components": report.n_components,
        "trustworthy": report.trustworthy,
        "headline": report.headline,
        "eigenvalues": report.eigenvalues.tolist(),
        "components": [asdict(component) for component in report.components],
        "choose_rank": {
            "n_components": rank.n_components,
            "close_call": bool(rank.close_call),
            "lower_bound": bool(rank.saturated),
            "eigenvalues": rank.eigenvalues.tolist(),
            "pvalues": rank.pvalues.tolist(),
        },
        "parallel_analysis": {
            "n_components": int(parallel.n_components),
            "close_call": bool(parallel.close_call),
            "n_resamples": len(parallel.null_eigenvalues),
            "thresholds": parallel.thresholds.tolist(),
            "pvalues": parallel.pvalues.tolist(),
        },
        "comparison": narrative.comparison(report),
        "findings": [
            {"kind": f.kind, "serious": f.serious, "message": f.message, "chapter": f.chapter}
            for f in report.findings
        ],
        "features": report.table.columns.tolist(),
        "n_missing": report.n_missing,
        "notes": list(report.notes),
        "methods": report.methods,
        "alpha": rank.alpha,
        "seed": report.seed,
    }


def write_csv(table: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write a labelled table. The byte-order mark makes Excel read accents properly."""
    labels = table.index.to_frame(index=False).map(_as_spreadsheet_text)
    titles = [_as_spreadsheet_text(name or "label") for name in table.index.names]
    pd.concat([labels, table.reset_index(drop=True)], axis=1).to_csv(
        path, index=False, header=[*titles, *table.columns], encoding="utf-8-sig"
    )


def _as_spreadsheet_text(label: object) -> object:
    """A spreadsheet runs a cell that opens with one of these, unless an apostrophe comes first."""
    is_formula = isinstance(label, str) and label.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{label}" if is_formula else label
