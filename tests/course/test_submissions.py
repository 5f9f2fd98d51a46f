"""Finding the students, their notebooks and their written answers. No student code runs here."""

import io
import zipfile

import pytest

from lecture_pca.course import load_assignment
from lecture_pca.course.grading import submissions
from lecture_pca.course.grading.notebooks import read_notebooks
from lecture_pca.course.grading.submissions import Student, open_submissions
from tests.course.classroom import NAME, WRITTEN, as_bytes, hand_in, without_metadata, worked

EMPTY = {"cells": []}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, notebook in files.items():
            archive.writestr(name, as_bytes(notebook))
    return content.getvalue()


def read(source):
    """Each student's notebooks, and the notes on their other files."""
    with open_submissions(source, NAME, source / "out") as found:
        return {submission.student: read_notebooks(submission) for submission in found}


LAYOUTS = {
    "stems": {"ada.ipynb": ("ada", ""), "b.o.b.ipynb.txt": ("b.o.b", ""), "cy.json": ("cy", "")},
    "folders": {f"ada/{NAME} (1).ipynb": ("ada", ""), f"bob/{NAME}/{NAME}.ipynb": ("bob", "")},
    "canvas": {
        f"lovelaceada_4711_90210_{NAME}-2.ipynb": ("lovelaceada", "4711"),
        "smithbob_LATE_4712_90211_my_work.ipynb": ("smithbob", "4712"),
        "smithbob_4713_90212_x_4711_assignsubmission_file_.ipynb": ("smithbob", "4713"),
    },
    "moodle": {
        f"Zoë Müller_11_assignsubmission_file_/{NAME}.ipynb": ("Zoë Müller", "11"),
        "Li Na_12_assignsubmission_file/adam_4711_90210_x.ipynb": ("Li Na", "12"),
        f"Ana Ruiz_13_assignsubmission_file_{NAME}.ipynb": ("Ana Ruiz", "13"),
    },
    "one student": {f"ada/{NAME}.ipynb": ("ada", "")},
    "unzipped into a folder": {"export/ada_47_902_x.ipynb": ("ada", "47")},
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("form", ["folder", "zip", "zip of a folder"])
def test_students_are_named_as_the_lms_names_them(layout, form, tmp_path):
    clutter = ["__MACOSX/._ada.ipynb", ".DS_Store", ".ipynb_checkpoints/ada-checkpoint.ipynb"]
    files = dict.fromkeys([*layout, *clutter], EMPTY)
    if form == "folder":
        source = hand_in(tmp_path, files)
    else:
        prefix = "class/" if form == "zip of a folder" else ""
        source = tmp_path / "class.zip"
        source.write_bytes(zipped({prefix + name: EMPTY for name in files}))
    found = read(source)
    assert set(found) == {Student(*identity) for identity in layout.values()}
    assert all(len(notebooks) == 1 for notebooks, _ in found.values())


def test_keys_are_safe_file_names_that_differ():
    names = ["Ada", "ada", "../../ada", "李娜", "王伟", "CON", "x" * 500]
    keys = [Student(name).key for name in names]
    assert len(set(keys)) == len(names)
    assert all(key.replace("-", "").isalnum() and key.isascii() and len(key) < 60 for key in keys)


def test_a_notebook_is_found_inside_a_students_zip(tmp_path):
    hand_in(tmp_path, {"ada.zip": zipped({"work/x.ipynb": EMPTY, "work/scan.pdf": b"%PDF"})})
    ((notebook,), (note,)) = read(tmp_path)[Student("ada")]
    assert notebook.name == "ada.zip/work/x.ipynb" and "scan.pdf" in note


@pytest.mark.parametrize(
    "content", [b"", b"%PDF-1.7 \xff", as_bytes(EMPTY)[:-2], b"[1]", b'{"cells": 3}', b"[" * 10**5]
)
def test_a_damaged_file_gets_a_reason(content, tmp_path):
    notebooks, notes = read(hand_in(tmp_path, {"ada.ipynb": content}))[Student("ada")]
    assert not notebooks and "not a Jupyter notebook" in notes[0]


def test_a_zip_bomb_is_refused_at_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_FILE_BYTES", 2**20)
    (tmp_path / "class.zip").write_bytes(zipped({"ada.ipynb": b" " * 2**22, "bob.ipynb": EMPTY}))
    found = read(tmp_path / "class.zip")
    assert "larger than 1 MB" in found[Student("ada")][1][0]
    assert found[Student("bob")][0]


def test_a_huge_submission_is_cut_short_and_its_notebook_is_read_first(tmp_path):
    files = {f"ada/{i}.txt": b"" for i in range(150)} | {"ada/z.ipynb": EMPTY}
    found = read(hand_in(tmp_path, files | {"bob.ipynb": {"cells": [{}] * 20_001}}))
    notebooks, notes = found[Student("ada")]
    assert len(notebooks) == 1 and "first 100 files" in notes[-1]
    assert "20,000 cells" in found[Student("bob")][1][0]


def test_a_link_to_other_work_is_not_followed(tmp_path):
    hand_in(tmp_path, {"ada.ipynb": EMPTY})
    (tmp_path / "bob.ipynb").symlink_to(tmp_path / "ada.ipynb")
    assert read(tmp_path)[Student("bob")][0] == []


def test_no_submissions_is_an_error(tmp_path):
    (tmp_path / "cut.zip").write_bytes(zipped({"ada.ipynb": EMPTY})[:40])
    (tmp_path / "empty").mkdir()
    for name, words in [("cut.zip", "not a zip"), ("empty", "no submissions"), ("x", "no folder")]:
        with pytest.raises(ValueError, match=words):
            read(tmp_path / name)


def _answer_position(notebook):
    return next(i for i, cell in enumerate(notebook.cells) if WRITTEN in cell.source)


def _moved_to_the_top(notebook):
    notebook.cells.insert(2, notebook.cells.pop(_answer_position(notebook)))


def _retyped_in_a_new_cell(notebook):
    notebook.cells[_answer_position(notebook)].source = WRITTEN


def _typed_under_the_rubric(notebook):
    position = _answer_position(notebook)
    notebook.cells[position - 1].source += f"\n\n{WRITTEN}"
    del notebook.cells[position]


def _duplicated(notebook):
    position = _answer_position(notebook)
    notebook.cells.insert(position, notebook.cells[position])


@pytest.mark.parametrize(
    "damage", [_moved_to_the_top, _retyped_in_a_new_cell, _typed_under_the_rubric, _duplicated]
)
def test_a_written_answer_is_found_without_metadata(damage, tmp_path):
    notebook = worked()
    damage(notebook)
    found = read(hand_in(tmp_path, {"ada.ipynb": without_metadata(notebook)}))
    question = load_assignment(NAME).questions[0]
    assert found[Student("ada")][0][0].written_answer(question).text == WRITTEN


def test_a_pasted_picture_is_part_of_the_written_answer(tmp_path):
    notebook = worked()
    notebook.cells[_answer_position(notebook)]["attachments"] = {
        "scan.png": {"image/png": "AAAA"},
        "quote.png": {"image/png": '" onerror="'},
        "script.svg": {"image/svg+xml": "AAAA"},
    }
    (found,) = read(hand_in(tmp_path, {"ada.ipynb": notebook}))[Student("ada")][0]
    question = load_assignment(NAME).questions[0]
    assert found.written_answer(question).images == [("image/png", "AAAA")]
