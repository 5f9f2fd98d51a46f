"""`lecture-pca start`, from the checkout. tests/install tries it from a wheel and from git."""

from pathlib import Path

import nbformat
import pytest

from lecture_pca.cli import main
from lecture_pca.course.workspace import copy_course

ROOT = Path(__file__).parents[2]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_copy_is_the_welcome_the_pages_and_the_student_assignments(tmp_path):
    added = copy_course(tmp_path / "my cours é").added
    patterns = ("book/*.ipynb", "book/*.md", "exercises/release/*/*.ipynb")
    wanted = [path.relative_to(ROOT).as_posix() for each in patterns for path in ROOT.glob(each)]
    assert sorted(added) == sorted(["welcome.ipynb", *wanted])
    for path in tmp_path.rglob("*.ipynb"):
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        assert not any(cell.get("outputs") for cell in notebook.cells)
        assert b"BEGIN SOLUTION" not in path.read_bytes()


def test_a_second_run_adds_what_is_missing_and_changes_nothing(tmp_path, capsys):
    copy_course(tmp_path)
    (tmp_path / "book/00-noise.ipynb").write_bytes(b"my work")
    (tmp_path / "notes.txt").write_bytes(b"my notes")
    before = contents(tmp_path)
    (tmp_path / "book/01-least-squares.ipynb").unlink()
    assert main(["start", str(tmp_path), "--no-launch"]) == 0
    assert contents(tmp_path) == before
    assert "Added 1 file.\n  book/01-least-squares.ipynb" in capsys.readouterr().out


def test_a_file_in_the_way_is_named_before_anything_is_written(tmp_path, capsys):
    (tmp_path / "exercises").write_bytes(b"mine")
    assert main(["start", str(tmp_path), "--no-launch"]) == 1
    assert "exercises is a file" in capsys.readouterr().err
    assert contents(tmp_path) == {tmp_path / "exercises": b"mine"}


def test_a_failed_write_leaves_no_broken_notebook(tmp_path, monkeypatch):
    def disk_full(path, content):
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", disk_full)
    with pytest.raises(OSError, match="No space"):
        copy_course(tmp_path)
    assert contents(tmp_path) == {}
