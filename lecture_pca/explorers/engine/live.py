"""The form for Jupyter: widgets that recompute the scene on every move."""

import uuid

import ipywidgets as widgets

from ...plots.style import DATA
from .definition import Definition, Slider
from .markup import macros
from .stage import Stage


class LiveExplorer:
    """The widgets of one explorer. The first sample is the one that the site shows."""

    def __init__(self, explorer: Definition) -> None:
        self.seed = 0
        self._name = uuid.uuid4().hex  # a notebook may show one explorer twice
        self.stage = Stage(explorer, self.seed, self._name)
        self.picture = widgets.HTML()
        self.sliders = [_slider(slider) for slider in explorer.sliders]
        for slider in self.sliders:
            slider.observe(self._redraw, "value")
        self.button = widgets.Button(description="New sample", tooltip="Draw the noise afresh")
        self.button.on_click(self._resample)
        self.widget = widgets.VBox(
            [
                widgets.HTML(str(macros.heading(explorer))),
                self.picture,
                *self.sliders,
                *([self.button] if explorer.is_random else []),
                widgets.HTML(str(macros.tries(explorer))),
            ]
        ).add_class("lp-explorer")
        self._redraw()

    def _redraw(self, _: object = None) -> None:
        frame = self.stage.frame([slider.value for slider in self.sliders])
        self.picture.value = str(macros.picture(self.stage, frame))

    def _resample(self, _: object) -> None:
        self.seed += 1
        self.stage = Stage(self.stage.explorer, self.seed, self._name)
        self._redraw()


def _slider(slider: Slider) -> widgets.SelectionSlider:
    return widgets.SelectionSlider(
        options=list(zip(slider.texts, slider.values, strict=True)),
        index=slider.start_index,
        description=slider.label,
        style={"description_width": "10.5em", "handle_color": DATA},
        layout={"width": "auto"},
    )
