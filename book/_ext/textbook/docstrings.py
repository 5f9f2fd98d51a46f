"""Keep a colon in the one-line description of an attribute from being read as "type: text"."""

from sphinx.application import Sphinx


def declare_no_type(
    app: Sphinx, kind: str, name: str, member: object, options: object, lines: list[str]
) -> None:
    if kind in ("attribute", "data", "property") and lines:
        lines[0] = f": {lines[0]}"


def setup(app: Sphinx) -> None:
    # Before Napoleon, at priority 500, splits the line at its first colon.
    app.connect("autodoc-process-docstring", declare_no_type, priority=400)
