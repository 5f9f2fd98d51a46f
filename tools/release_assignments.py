"""Label the cells of each source notebook for nbgrader, and have nbgrader write its release.

python tools/release_assignments.py [NAME ...]
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from lecture_pca.course import Assignment, assignment_names, load_assignment

EXERCISES = Path(__file__).resolve().parents[1] / "exercises"


def notebook_path(stage: str, name: str, exercises: Path = EXERCISES) -> Path:
    return exercises / stage / name / f"{name}.ipynb"


def label_cells(notebook: NotebookNode, assignment: Assignment) -> None:
    """Write nbgrader's metadata, so that names and points are kept in the checks alone."""
    for cell in notebook.cells:
        cell.metadata.pop("nbgrader", None)
        if role := _role(cell, assignment):
            defaults = {"grade": False, "locked": False, "solution": False, "task": False}
            cell.metadata.nbgrader = nbformat.from_dict({**defaults, **role, "schema_version": 3})


def _role(cell: NotebookNode, assignment: Assignment) -> dict[str, object]:
    for name, task in assignment.tasks.items():
        if cell.source == f'assignment.check("{name}")':
            return {
                "grade_id": f"check_{name}",
                "grade": True,
                "locked": True,
                "points": task.points,
            }
        if cell.cell_type == "code" and re.search(rf"^def {name}\(", cell.source, re.MULTILINE):
            return {"grade_id": name, "solution": True}
    for question in assignment.questions:
        if cell.source.startswith(question.answer_label):
            return {
                "grade_id": question.name,
                "grade": True,
                "solution": True,
                "points": question.points,
            }
    if cell.cell_type == "code" and "load_assignment(" in cell.source:
        return {"grade_id": "setup", "locked": True}
    return {}


def generate_releases(names: list[str], course: Path) -> None:
    """Make the empty folder `course` an nbgrader course, and generate these assignments in it."""
    shutil.copy(EXERCISES / "nbgrader_config.py", course)
    for name in names:
        shutil.copytree(EXERCISES / "source" / name, course / "source" / name)
    run_nbgrader(course, "generate_assignment", "*")


def run_nbgrader(course: Path, *arguments: str) -> None:
    # nbgrader looks for `alembic` and `python` on the PATH.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    command = [sys.executable, "-m", "nbgrader", *arguments, "--log-level=ERROR"]
    subprocess.run(command, cwd=course, env={**os.environ, "PATH": path}, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: every assignment")
    names = parser.parse_args().names or assignment_names()
    for name in names:
        assignment = load_assignment(name)
        notebook = nbformat.read(notebook_path("source", name), as_version=4)
        label_cells(notebook, assignment)
        nbformat.write(notebook, notebook_path("source", name))
    with tempfile.TemporaryDirectory() as folder:
        generate_releases(names, Path(folder))
        shutil.copytree(Path(folder, "release"), EXERCISES / "release", dirs_exist_ok=True)


if __name__ == "__main__":
    main()
