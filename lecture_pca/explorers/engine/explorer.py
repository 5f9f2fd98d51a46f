"""The object that a cell returns, which picks the form to show."""

import os
from typing import Any

from .definition import Definition
from .live import LiveExplorer
from .stage import Stage
from .static import caption, static_html


class Explorer(Definition):
    """A picture with sliders: live in Jupyter, precomputed on the site, a still in print."""

    def __repr__(self) -> str:
        return f"Explorer: {self.title}. Run this cell to start it."

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        if os.environ.get("LECTURE_PCA_STATIC") == "1":
            stage = Stage(self)
            forms = {"text/html": static_html(stage), "text/markdown": caption(stage)}
        else:
            live = LiveExplorer(self)
            stage, forms = live.stage, live.widget._repr_mimebundle_()
        return {**forms, "image/png": stage.still(), "text/plain": repr(self)}
