"""The conventions of docs/writing-a-chapter.md, checked on the real chapters without a build."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
import yaml
from markdown_it import MarkdownIt

import lecture_pca as lp

ROOT = Path(__file__).parents[2]
NOTEBOOKS = [*ROOT.glob("book/*.ipynb"), *ROOT.glob("exercises/*/*/*.ipynb")]
CHAPTERS = {path.stem: nbformat.read(path, 4) for path in sorted(ROOT.glob("book/*.ipynb"))}


def fences(notebook):
    """Each fenced block of the text, with the number of the exercise that its cell holds."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            exercise = re.search(r"\*\*Exercise (\d+\.\d+)", cell.source)
            for token in MarkdownIt().parse(cell.source):
                if token.type == "fence":
                    yield token, exercise and exercise[1]


SOLUTIONS = [
    pytest.param(token.content, id=exercise)
    for notebook in CHAPTERS.values()
    for token, exercise in fences(notebook)
    if exercise and token.info == "python"
]


@pytest.mark.slow
@pytest.mark.parametrize("code", SOLUTIONS)
@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
def test_the_code_of_a_solution_runs_by_itself(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    try:
        exec(code, {"np": np, "plt": plt, "lp": lp})
    finally:
        plt.close("all")


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_figure_has_alt_text_and_a_caption(name):
    cells = CHAPTERS[name].cells
    for cell, following in zip(cells, [*cells[1:], {}], strict=True):
        shown = [output.get("data", {}).get("text/plain", "") for output in cell.get("outputs", [])]
        is_figure = any(text.startswith("<Figure") for text in shown)
        assert is_figure == following.get("source", "").startswith("**Figure "), cell.source
        if is_figure:
            assert cell.metadata.get("mystnb", {}).get("image", {}).get("alt"), cell.source


@pytest.mark.parametrize("name", CHAPTERS)
def test_the_text_needs_nothing_that_jupyterlab_lacks(name):
    text = "\n".join(cell.source for cell in CHAPTERS[name].cells if cell.cell_type == "markdown")
    assert not re.findall(r"(?:```|:::)\{\w+|\{\w+\}`|\\(?:newcommand|label|eqref)\b", text)


def test_notebooks_store_plain_text_alone():
    for path in NOTEBOOKS:
        notebook = nbformat.read(path, 4)
        assert "widgets" not in notebook.metadata, path
        for cell in notebook.cells:
            assert not cell.get("attachments"), path
            for output in cell.get("outputs", []):
                assert set(output.get("data", {})) <= {"text/plain"}, path


def test_every_page_is_in_the_contents():
    contents = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    listed = [page["file"] for part in contents["parts"] for page in part["chapters"]]
    pages = [*ROOT.glob("book/*.ipynb"), *ROOT.glob("book/*.md")]
    assert sorted([contents["root"], *listed]) == sorted(f"book/{path.stem}" for path in pages)


def test_every_public_name_is_in_the_reference():
    text = (ROOT / "book/api.md").read_text(encoding="utf-8")
    assert set(lp.__all__) <= set(re.findall(r"\.\. auto\w+:: (?:\S+\.)?(\w+)", text))
