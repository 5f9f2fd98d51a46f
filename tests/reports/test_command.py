"""`lecture-pca rank`, the page, the exports and the notebook control, as a user meets them."""

import base64
import json
import subprocess
import sys
from datetime import datetime
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from traitlets import Bunch

import lecture_pca as lp
from lecture_pca.cli import main
from lecture_pca.reports import picker

AWKWARD = ["<b>bold</b>", r"$\nosuch$ or $5", "=1+1", "身長", "\x1b[31mred"]


@pytest.fixture(scope="module")
def f3():
    return pd.DataFrame(lp.simulation.factor_table(rng=0)).add_prefix("x")


@pytest.fixture
def file(f3, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    f3.to_csv("f3.csv", index=False)
    return "f3.csv"


@pytest.fixture
def rank(capsys):
    def run(*arguments):
        status = main(["rank", *arguments, "--draws", "39"])
        return SimpleNamespace(status=status, **capsys.readouterr()._asdict())

    return run


def test_json_on_stdout_and_progress_on_stderr(f3, file, rank):
    result = rank(file, "--json")
    answer = json.loads(result.out)
    assert (answer["n_samples"], answer["n_features"], answer["n_components"]) == (300, 12, 3)
    np.testing.assert_allclose(answer["eigenvalues"], np.linalg.eigvalsh(f3.corr())[::-1])
    assert "39 permutations" in result.err
    assert rank(file, "--quiet").err == ""
    assert rank(file).out.strip() == str(lp.diagnose(file, n_resamples=39))


def test_choosing_columns_and_transposing(f3, file, rank):
    assert json.loads(rank(file, "--json", "--columns", "x0:x7").out)["n_components"] == 2
    f3.rename("s{}".format).T.to_csv("genes.tsv", sep="\t")
    assert json.loads(rank("genes.tsv", "--json", "--transpose").out)["n_samples"] == 300


def test_following_the_advice_about_a_code(f3, file, rank):
    f3.mask(np.random.default_rng(0).random(f3.shape) < 0.02, -99).to_csv(file, index=False)
    assert json.loads(rank(file, "--json").out)["n_components"] is None
    assert json.loads(rank(file, "--json", "--missing=-99").out)["n_components"] == 3


def test_zero_components_can_be_shown_and_exported(file, rank, tmp_path):
    np.savetxt(file, np.random.default_rng(0).standard_normal((200, 50)))
    assert rank(file, "--html", "r.html", "--scores", "s.csv", "--loadings", "l.csv").status == 0
    assert "No component stands out" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert pd.read_csv("s.csv").shape == (200, 1)


def test_awkward_names_stay_text(f3, file, rank, tmp_path):
    table = f3.set_axis([*AWKWARD, *f3.columns[5:]], axis=1).rename("=A{}".format)
    table.rename_axis("@who").to_csv(file, encoding="utf-8")
    result = rank(file, "--html", "r.html", "--scores", "s.csv", "--loadings", "l.csv")
    assert "\x1b" not in result.out

    page = BeautifulSoup((tmp_path / "r.html").read_text(encoding="utf-8"), "html.parser")
    assert page.find(["b", "script", "link"]) is None
    assert "<b>bold</b>" in page.get_text()
    drawn = set()
    for image in page.find_all("img"):
        kind, content = image["src"].split(",")
        assert kind == "data:image/svg+xml;base64"
        drawn |= set(ElementTree.fromstring(base64.b64decode(content)).itertext())
    assert drawn >= set(AWKWARD[:4])

    report = lp.diagnose(file, n_resamples=39)
    assert "<span>$</span>5" in report._repr_html_()
    scores, loadings = (pd.read_csv(name, index_col=0) for name in ("s.csv", "l.csv"))
    assert (scores.index.name, scores.index[0], loadings.index[2]) == ("'@who", "'=A0", "'=1+1")
    np.testing.assert_allclose(scores, report.scores)
    np.testing.assert_allclose(loadings, report.loadings)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["f3.csv", "--scores", "./f3.csv"], "would overwrite the input"),
        (["f3.csv", "--html", "link.csv"], "would overwrite the input"),
        (["f3.csv", "--scores", "a.csv", "--loadings", "a.csv"], "would overwrite the file of"),
        (["f3.csv", "--html", "nowhere/r.html"], "folder that exists"),
        (["absent.csv"], "no file absent.csv"),
        (["f3.csv", "--columns", "y"], "no column 'y'"),
        (["f3.csv", "--alpha", "5"], "between 0 and 1"),
        (["f3.csv", "--encoding", "klingon"], "no encoding"),
    ],
)
def test_an_error_is_one_line_and_harms_nothing(file, rank, tmp_path, arguments, message):
    before = (tmp_path / file).read_bytes()
    (tmp_path / "link.csv").hardlink_to(file)
    result = rank(*arguments)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err
    assert (tmp_path / file).read_bytes() == before


def test_the_text_report_loads_no_drawing_library(file):
    code = (
        "import sys; from lecture_pca.cli import main; main(['rank', 'f3.csv', '--draws', '39']);"
        "sys.exit(any(name in sys.modules for name in ('matplotlib', 'jinja2', 'IPython')))"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


@pytest.fixture
def shown(monkeypatch):
    bundles = []
    monkeypatch.setattr(picker, "display", lambda bundle, raw: bundles.append(bundle))
    monkeypatch.delenv("LECTURE_PCA_STATIC", raising=False)
    return bundles


def test_the_control_takes_an_upload_or_a_path(file, shown, tmp_path):
    control = picker.choose_file()
    control._ipython_display_()
    assert "application/vnd.jupyter.widget-view+json" in shown[0]
    content = memoryview((tmp_path / file).read_bytes())
    control.upload.value = [
        Bunch(name="mine.csv", content=content, type="", size=0, last_modified=datetime.now())
    ]
    assert (control.report.n_components, control.report.source) == (3, "mine.csv")
    assert "3 components stand out" in control.result.value
    control.path.value = "<i>.csv"
    assert control.report is None
    assert "&lt;i&gt;.csv" in control.result.value


def test_a_published_page_gets_a_note_and_no_widget(shown, monkeypatch):
    monkeypatch.setenv("LECTURE_PCA_STATIC", "1")
    picker.choose_file()._ipython_display_()
    assert set(shown[0]) == {"text/plain", "text/markdown"}


def test_python_does_not_overwrite_the_data_either(file):
    with pytest.raises(ValueError, match="name of the data file"):
        lp.diagnose(file, n_resamples=19).to_html(file)


def test_labels_moved_back_into_the_table_are_still_labels(f3, file):
    f3.rename_axis("id").to_csv(file)
    assert list(lp.diagnose(lp.read_table(file).reset_index(), n_resamples=19).table) == list(f3)


def test_a_reader_that_stops_early_causes_no_error_message(file):
    command = [sys.executable, "-m", "lecture_pca", "rank", file, "--draws", "39", "--quiet"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert child.stderr.read() == b""
