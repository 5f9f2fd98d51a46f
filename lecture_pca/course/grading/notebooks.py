"""Read submitted notebooks for their text alone, whatever the state of the rest."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..assignment import Assignment, WrittenQuestion
from .submissions import File, Submission, zip_files

MAX_FILES_OPENED = 100
MAX_BYTES_READ = 200 * 2**20
MAX_CELLS = 20_000
MAX_SOURCE_CHARACTERS = 5_000_000
IMAGE_TYPES = ("image/png", "image/jpeg")
PLACEHOLDER = "YOUR ANSWER HERE"
NEXT_SECTION = re.compile(r"## (Task \d|Written question|Before you hand in)|\*\*Answer \(")
RUBRIC_TO_ITS_END = re.compile(r"\A.*?^\| Rubric \|.*?$(\n\|[^\n]*)*", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    is_code: bool
    source: str
    grade_id: str = ""
    images: list[tuple[str, str]] = field(default_factory=list)  # media type, base64


@dataclass(frozen=True)
class WrittenAnswer:
    text: str
    images: list[tuple[str, str]]


@dataclass(frozen=True)
class Notebook:
    name: str
    cells: list[Cell]

    @property
    def code(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.is_code]

    def count_tasks(self, assignment: Assignment) -> int:
        """How many of the assignment's functions it mentions."""
        return len(set(re.findall(r"\w+", "\n".join(self.code))).intersection(assignment.tasks))

    def written_answer(self, question: WrittenQuestion) -> WrittenAnswer:
        """The answer's own cell, and whatever else the student put under the question."""
        texts, images, is_inside = [], [], False
        for cell in self.cells:
            text = cell.source.strip()
            if text.startswith(question.heading):
                is_inside, text = True, RUBRIC_TO_ITS_END.sub("", text)
            elif cell.grade_id == question.name or text.startswith(question.answer_label):
                is_inside, text = True, text.removeprefix(question.answer_label)
            elif cell.grade_id or NEXT_SECTION.match(text):
                is_inside = False
            if is_inside and (text := text.replace(PLACEHOLDER, "").strip()):
                texts.append(f"```python\n{text}\n```" if cell.is_code else text)
                images += cell.images
        return WrittenAnswer("\n\n".join(dict.fromkeys(texts)), list(dict.fromkeys(images)))


def read_notebooks(submission: Submission) -> tuple[list[Notebook], list[str]]:
    """Return the notebooks, whatever their files are called, and a note on each other file."""
    notebooks, notes, bytes_read = [], [], 0
    for count, file in enumerate(_with_zips_opened(submission.files)):
        if count == MAX_FILES_OPENED or bytes_read > MAX_BYTES_READ:
            notes.append(f"There is too much here: only the first {count} files were opened.")
            break
        try:
            content = file.read()
            bytes_read += len(content)
            notebooks.append(Notebook(file.name, _cells(content)))
        except ValueError as error:
            notes.append(f"The file {file.name} was not marked: {error}.")
    return notebooks, notes


def _with_zips_opened(files: list[File]) -> Iterator[File]:
    for file in _notebooks_first(files):
        try:
            is_zip = file.name.lower().endswith(".zip")
            inside = zip_files(zipfile.ZipFile(io.BytesIO(file.read()))) if is_zip else []
        except (ValueError, zipfile.BadZipFile):
            inside = []
        members = [File(file.parts + item.parts, item.open) for item in inside if item.open]
        yield from _notebooks_first(members) or [file]


def _notebooks_first(files: list[File]) -> list[File]:
    return sorted(files, key=lambda file: not file.name.endswith(".ipynb"))


def _cells(content: bytes) -> list[Cell]:
    # nbformat would refuse a notebook that has lost its metadata, and Jupyter's format is JSON.
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        document = None
    match document:
        case {"cells": list(items)} if len(items) > MAX_CELLS:
            raise ValueError(f"it has more than {MAX_CELLS:,} cells")
        case {"cells": list(items)}:
            cells = [_cell(item) for item in items if isinstance(item, dict)]
        case _:
            raise ValueError("it is not a Jupyter notebook, or is damaged")
    if sum(len(cell.source) for cell in cells) > MAX_SOURCE_CHARACTERS:
        raise ValueError(f"its cells hold more than {MAX_SOURCE_CHARACTERS:,} characters")
    return cells


def _cell(item: dict[str, Any]) -> Cell:
    match item:
        case {"metadata": {"nbgrader": {"grade_id": str(grade_id)}}}:
            pass
        case _:
            grade_id = ""
    attachments = item.get("attachments")
    images = [
        (media_type, data)
        for bundle in (attachments.values() if isinstance(attachments, dict) else ())
        for media_type in IMAGE_TYPES
        if isinstance(bundle, dict)
        and re.fullmatch(r"[A-Za-z0-9+/=\n]+", data := _text(bundle.get(media_type)))
    ]
    is_code = item.get("cell_type", "code") == "code"
    return Cell(is_code, _text(item.get("source")), grade_id, images)


def _text(value: Any) -> str:
    """A notebook stores text as one string, or as a list of lines."""
    lines = value if isinstance(value, list) else [value]
    return "".join(line for line in lines if isinstance(line, str))
