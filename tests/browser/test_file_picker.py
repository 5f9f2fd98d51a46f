"""The upload control of Chapter 10, in a real JupyterLab."""

import nbformat
import pandas as pd
import pytest
from playwright.sync_api import expect

import lecture_pca as lp
from tests.browser.lab import PATIENCE, jupyterlab, run_notebook

pytestmark = pytest.mark.browser


def test_uploading_a_file_and_naming_one(browser, tmp_path):
    table = pd.DataFrame(lp.simulation.factor_table(rng=0)).add_prefix("x")
    table.rename(columns={"x0": "$a", "x1": "b$"}).to_excel(tmp_path / "mine.xlsx", index=False)
    cell = nbformat.v4.new_code_cell("from lecture_pca.reports.picker import *\nchoose_file()")
    with jupyterlab(tmp_path) as lab, browser.new_context() as context:
        table.iloc[:, :8].to_csv(lab.notebooks / "named.csv", index=False)
        context.route(lambda url: not url.startswith(lab.url), lambda route: route.abort())
        page = context.new_page()
        run_notebook(page, lab, nbformat.v4.new_notebook(cells=[cell]))
        verdict = page.locator(".lp-verdict")

        with page.expect_file_chooser() as chooser:
            page.locator("button.widget-upload").click()
        chooser.value.set_files(tmp_path / "mine.xlsx")
        expect(verdict).to_contain_text("3 components", timeout=1000 * PATIENCE)
        expect(page.locator(".lp-report")).to_contain_text("'$a', 'b$'")

        page.get_by_label("or a path").fill("named.csv")
        page.keyboard.press("Enter")
        expect(verdict).to_contain_text("2 components", timeout=1000 * PATIENCE)
