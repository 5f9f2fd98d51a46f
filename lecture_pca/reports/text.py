"""The report for a terminal."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

from ..tables.wording import printable
from . import narrative
from .components import LEGEND, MOST_SHOWN, Component

if TYPE_CHECKING:
    from .diagnosis import Diagnosis

WIDTH = 88


def as_text(report: Diagnosis) -> str:
    """The answer first, then what it rests on."""
    answer = narrative.answer(report)
    verdict = _wrap(answer.pop(narrative.VERDICT))
    checks = [f"{'PROBLEM' if f.serious else 'Note'}: {f.message}" for f in report.findings]
    blocks = [_section(verdict, [f"{title}: {text}" for title, text in answer.items()])]
    if report.n_components:
        blocks.append(_table(report.components) + "\n" + _wrap(LEGEND))
    blocks += [
        _section("Assumptions", checks or [narrative.ALL_CLEAR]),
        _section("Second opinion", [narrative.comparison(report), narrative.spectrum(report)]),
        _section("The table", [narrative.shape(report), *report.notes]),
        # On one line, so that it can be pasted.
        "Methods\n" + printable(report.methods),
    ]
    return "\n\n".join(block.rstrip() for block in blocks)


def _wrap(paragraph: str, first: str = "", rest: str = "") -> str:
    return textwrap.fill(
        printable(paragraph),
        WIDTH,
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
    )


def _section(title: str, paragraphs: list[str]) -> str:
    return "\n".join([title, *(_wrap(paragraph, "- ", "  ") for paragraph in paragraphs)])


def _table(components: list[Component]) -> str:
    shown = components[:MOST_SHOWN]
    rows = [Component.HEADER, *(component.cells() for component in shown)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    align = [str.rjust] * 4 + [str.ljust] * 2
    lines = [
        "  ".join(
            pad(cell, width) for pad, cell, width in zip(align, row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]
    if len(components) > len(shown):
        lines.append(f"and {len(components) - len(shown)} more, which --json lists")
    return "\n".join(lines)
