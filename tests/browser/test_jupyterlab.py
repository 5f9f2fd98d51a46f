"""A chapter in real JupyterLab: its explorers answer the keyboard, the button and the theme."""

from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import PATIENCE, jupyterlab, run_notebook

pytestmark = pytest.mark.browser

CHAPTER = Path(__file__).parents[2] / "book" / "05-phase-transition.ipynb"
SOON = {"timeout": 1000 * PATIENCE / 4}


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("lab")) as lab, browser.new_context() as context:
        context.route(lambda url: not url.startswith(lab.url), lambda route: route.abort())
        page = context.new_page()
        page.set_viewport_size({"width": 1280, "height": 1000})
        run_notebook(page, lab, nbformat.read(CHAPTER, as_version=4))
        yield page


@pytest.fixture
def card(page):
    return page.locator(".lp-explorer", has_text="The spike leaves the bulk")


def picture(card):
    # The widget swaps the picture's own elements, so photograph the one that holds them.
    return card.locator(".widget-html-content:has(.lp-panels)").screenshot()


def test_each_slider_changes_the_plot_and_moving_back_restores_it(card):
    readout, sliders = card.locator(".lp-readout"), card.get_by_role("slider").all()
    assert len(sliders) == 2
    for slider in sliders:
        words, before = readout.inner_text(), picture(card)
        slider.press("ArrowRight")
        expect(readout).not_to_have_text(words, **SOON)
        assert picture(card) != before
        slider.press("ArrowLeft")
        expect(readout).to_have_text(words, **SOON)
        assert picture(card) == before


def test_the_button_draws_a_new_sample(card):
    readout = card.locator(".lp-readout")
    words, before = readout.inner_text(), picture(card)
    card.get_by_role("button", name="New sample").click()
    expect(readout).not_to_have_text(words, **SOON)
    assert picture(card) != before


def test_the_picture_follows_a_dark_theme(page, card):
    label = card.locator("svg text", has_text="Density")
    expect(label).to_have_css("fill", "rgba(0, 0, 0, 0.87)")
    page.emulate_media(color_scheme="dark")
    expect(label).to_have_css("fill", "rgb(255, 255, 255)", **SOON)
