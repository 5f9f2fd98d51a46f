"""A feedback page for each student, and the written answers gathered for the marker."""

import re
from pathlib import Path

import jinja2
import nbformat
from markupsafe import Markup, escape
from nbformat.v4 import new_markdown_cell, new_notebook

from ..assignment import Assignment, WrittenQuestion
from .records import Record, write_atomically
from .sheet import COMMENT, Row, feedback_path


def write_pages(
    out: Path, assignment: Assignment, records: list[Record], rows: dict[str, Row]
) -> None:
    """The marks shown are those of `rows`, which include what the instructor has typed."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["with_code"] = _with_code

    def render(template: str, page: str, **values: object) -> None:
        html = templates.get_template(template).render(assignment=assignment, **values)
        _write(out / page, html)

    records = sorted(records, key=lambda record: record.student.name.casefold())
    for record in records:
        page = feedback_path(record.student)
        row = rows[page]
        render("feedback.html", page, record=record, row=row, comment=row.get(COMMENT))
    render("written.html", "written.html", records=records)
    _write(out / "written.ipynb", nbformat.writes(_written_notebook(assignment, records)))


def _write(path: Path, text: str) -> None:
    content = text.encode("utf-8", errors="replace")
    if not path.exists() or path.read_bytes() != content:
        write_atomically(path, content)


def _with_code(message: str) -> Markup:
    """Escape a message, and set its `names` as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(message))))


def _written_notebook(assignment: Assignment, records: list[Record]) -> nbformat.NotebookNode:
    """JupyterLab typesets the mathematics. Without code cells, nothing here can run."""
    cells = [new_markdown_cell("Each run rewrites this notebook. Type marks into `marks.csv`.")]
    for question in assignment.questions:
        cells.append(new_markdown_cell(question.heading))
        for record in records:
            cells += _answer_cells(record, question)
    for position, cell in enumerate(cells):
        cell.id = f"cell-{position}"
    return new_notebook(cells=cells)


def _answer_cells(record: Record, question: WrittenQuestion) -> list[nbformat.NotebookNode]:
    label = " ".join(f"{record.student.name} {record.student.lms_id}".replace("`", "'").split())
    heading = new_markdown_cell(f"### `{label}`")
    answer = record.written.get(question.name)
    if not answer or not answer.text:
        return [heading, new_markdown_cell("*No answer was found.*")]
    images = [
        new_markdown_cell("![](attachment:image)", attachments={"image": {media_type: data}})
        for media_type, data in answer.images
    ]
    return [heading, new_markdown_cell(_without_embedded_content(answer.text)), *images]


def _without_embedded_content(markdown: str) -> str:
    """Break HTML tags and images, which could fetch from the web. TeX ignores the added space."""
    return re.sub(r"<(?=[A-Za-z/!?])|!(?=\[)", r"\g<0> ", markdown)
