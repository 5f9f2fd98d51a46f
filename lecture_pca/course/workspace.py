"""A reader's own copy of the course: the chapters, the assignments and a welcome page."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat

WELCOME = "welcome.ipynb"

_HERE = Path(__file__).parent
# A wheel carries book/ and exercises/release/ in `material`; a checkout has them at its top.
_MATERIAL = _HERE / "material" if (_HERE / "material").is_dir() else _HERE.parents[1]


@dataclass(frozen=True)
class Workspace:
    """The files that `copy_course` added to `folder`, and those that it found there and kept."""

    folder: Path
    added: list[str]
    kept: list[str]


def copy_course(folder: str | Path) -> Workspace:
    """Add to `folder` each file of the course that it lacks. No existing file is touched."""
    workspace = Workspace(Path(folder).expanduser().resolve(), added=[], kept=[])
    files = {workspace.folder / name: content for name, content in _course_files()}
    for parent in {parent for path in files for parent in path.parents}:
        if parent.exists() and not parent.is_dir():
            raise ValueError(f"{parent} is a file, but the course needs a folder there")
    for path, content in files.items():
        names = workspace.added if _create(path, content) else workspace.kept
        names.append(path.relative_to(workspace.folder).as_posix())
    return workspace


def unrun_notebook(path: Path) -> nbformat.NotebookNode:
    """A chapter without its stored output, which is text for the tests and gives answers away."""
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def _course_files() -> Iterator[tuple[str, bytes]]:
    text = (_HERE / "welcome.md").read_text(encoding="utf-8")
    # JupyterLab would open a Markdown file in its editor, but it typesets a notebook.
    welcome = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_markdown_cell(text)],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    yield WELCOME, nbformat.writes(welcome).encode("utf-8")
    for path in sorted(_MATERIAL.glob("book/*.ipynb")):
        yield f"book/{path.name}", nbformat.writes(unrun_notebook(path)).encode("utf-8")
    for pattern in ("book/*.md", "exercises/release/*/*.ipynb"):
        for path in sorted(_MATERIAL.glob(pattern)):
            yield path.relative_to(_MATERIAL).as_posix(), path.read_bytes()


def _create(path: Path, content: bytes) -> bool:
    """Write a new file, or return False if the name is taken."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    try:
        path.write_bytes(content)
    except BaseException:
        # Half a notebook would be kept, as the reader's own work, by every later run.
        path.unlink()
        raise
    return True
