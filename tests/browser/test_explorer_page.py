"""An explorer's precomputed form, by itself in a file: with scripts, without, and in print."""

import pytest
from playwright.sync_api import expect

import lecture_pca as lp
from lecture_pca.explorers.engine.stage import Stage
from lecture_pca.explorers.engine.static import static_html

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def stage():
    return Stage(lp.explorers.noise_scree())


@pytest.fixture(scope="module")
def url(stage, tmp_path_factory):
    path = tmp_path_factory.mktemp("explorer") / "page.html"
    path.write_text(f'<!doctype html><meta charset="utf-8">{static_html(stage)}', encoding="utf-8")
    return path.as_uri()


def test_two_sliders_reach_the_frame_that_python_draws(browser, stage, url):
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(url)
        samples, variables = page.get_by_role("slider").all()
        expect(samples).to_be_enabled()
        samples.press("End")
        variables.press("ArrowLeft")
        expect(page.get_by_role("status")).to_have_text(stage.frame([3200, 50]).readout)
        expect(samples).to_have_attribute("aria-valuetext", "3200")
        expect(page.locator(".lp-marks").first.locator("use")).to_have_count(50)

        page.emulate_media(media="print")
        expect(page.locator("input:visible")).to_have_count(0)
        expect(page.locator(".lp-value:visible")).to_have_text(["3200", "50"])


def test_without_scripts_it_is_the_still_with_no_dead_slider(browser, url):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(url)
        expect(page.locator(".lp-marks").first.locator("use:visible")).to_have_count(60)
        expect(page.locator("input:visible")).to_have_count(0)
        expect(page.locator(".lp-value:visible")).to_have_text(["50", "60"])
