"""The report as HTML, for a file of its own or for a notebook."""

from __future__ import annotations

from importlib.resources import files
from typing import TYPE_CHECKING

import jinja2

from . import components, figures, narrative

if TYPE_CHECKING:
    from .diagnosis import Diagnosis


def render(report: Diagnosis, *, standalone: bool) -> str:
    """Fill the template. The page has no script, and fetches nothing."""
    source = files(__package__).joinpath("report.html.jinja").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    page = environment.from_string(source).render(
        report=report,
        standalone=standalone,
        narrative=narrative,
        answer=narrative.answer(report),
        table=components,
        spectra=figures.spectra(report),
        directions=figures.directions(report),
    )
    # Jupyter reads text between dollar signs as a formula. Users' text is never in an attribute.
    return page if standalone else page.replace("$", "<span>$</span>")
