"""What every explorer must do."""

import itertools
import re

import numpy as np
import pytest

from lecture_pca import explorers
from lecture_pca.explorers.engine.stage import Stage
from lecture_pca.explorers.engine.static import static_html
from lecture_pca.explorers.engine.svg import HEIGHT, WIDTH

CATALOGUE = [getattr(explorers, name) for name in explorers.__all__ if name.islower()]

pytestmark = pytest.mark.parametrize("make", CATALOGUE, ids=lambda make: make.__name__)


def corners(explorer):
    return list(itertools.product(*((s.values[0], s.values[-1]) for s in explorer.sliders)))


def views(stage):
    return [(ax.get_xlim(), ax.get_ylim(), ax.bbox.bounds) for ax in stage.panels]


def test_it_draws_at_every_corner_with_still_axes_and_fixed_noise(make):
    explorer = make()
    stage = Stage(explorer)
    start, view = stage.frame(explorer.start), views(stage)
    frames = [stage.frame(corner) for corner in corners(explorer)]
    assert len({tuple(frame.layers) for frame in [start, *frames]}) == len(frames) + 1
    for frame in frames:
        assert all(re.search("<(path|image)", layer) for layer in frame.layers)
        assert not re.search(r"\b(nan|inf)\b", frame.readout)
    assert views(stage) == view
    assert stage.frame(explorer.start) == start
    for ax in stage.panels:
        labels = ax.get_tightbbox()
        assert ax.figure.bbox.contains(*labels.min) and ax.figure.bbox.contains(*labels.max)


def test_it_says_what_to_try_and_can_move_both_ways(make):
    explorer = make()
    assert len(explorer.tries) in (2, 3)
    assert all(0 < s.start_index < len(s.values) - 1 for s in explorer.sliders)


@pytest.mark.slow
def test_its_page_is_small_and_asks_for_nothing(make):
    html = static_html(Stage(make()))
    assert len(html.encode("utf-8")) < 400_000
    assert all(link.startswith(("#", "data:")) for link in re.findall('(?:href|src)="(.*?)"', html))


@pytest.mark.slow
def test_new_samples_differ_and_their_dots_stay_on_the_panel(make):
    explorer, pictures = make(), set()
    for seed in range(6):
        stage = Stage(explorer, seed)
        pictures.add(tuple(stage.frame(explorer.start).layers))
        for corner in corners(explorer):
            svg = "".join(stage.frame(corner).layers)
            dots = np.array(re.findall(r'<use [^>]* x="(.*?)" y="(.*?)"', svg), float).reshape(
                -1, 2
            )
            assert np.all((dots >= 0) & (dots <= [WIDTH, HEIGHT]))
    assert len(pictures) == (6 if explorer.is_random else 1)
