"""Time the book's builds and the tests, in a copy of the checkout that uses the same packages."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import nbformat

from .timing import ROOT, best_time, duration, print_header, print_row


def main() -> None:
    print_header("Building and testing", ("Work", "Time"))
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "checkout")
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "_build"))
        (copy / ".venv").symlink_to(ROOT / ".venv")

        def make(target: str, work: str) -> None:
            def run() -> None:
                subprocess.run(["make", target], cwd=copy, check=True, capture_output=True)

            print_row(work, duration(best_time(run, repeats=1)[0]))

        make("test", "`make test`")
        make("book", "`make book`, cold")
        chapter = copy / "book/05-phase-transition.ipynb"
        notebook = nbformat.read(chapter, as_version=4)
        next(cell for cell in notebook.cells if cell.cell_type == "code").source += "  # changed"
        nbformat.write(notebook, chapter)
        make("book", "`make book`, after a change to one chapter's code")


if __name__ == "__main__":
    main()
