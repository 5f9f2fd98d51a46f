"""marks.csv, which both the grader and the instructor write in.

The grader remembers what it last put in each cell. A cell that now holds something else was
typed by the instructor, and stays.
"""

import csv
import hashlib
import io
import itertools
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..assignment import Assignment
from .records import Record, Store, read_state, write_atomically, write_state
from .submissions import Student

Row = dict[str, str]

KEY = "feedback"  # a spreadsheet may reformat names and numbers, but not this path
COMMENT = "comment_to_student"
GRADERS_OWN = ["student", "status", "lms_id", "late", "file", KEY, "notes"]
MAX_NOTES_LENGTH = 1000


def feedback_path(student: Student) -> str:
    return f"feedback/{student.key}.html"


class Sheet:
    def __init__(self, out: Path, assignment: Assignment) -> None:
        self.path, self.assignment, self.store = out / "marks.csv", assignment, Store(out)
        self.memory = self.store.folder / "sheet.json"
        if self.path.exists() and not self.memory.exists():
            raise ValueError(
                f"{self.path} exists, but not the state that goes with it. Choose another --out."
            )
        self.columns = [
            *("student", "status", "total", "max_total"),
            *assignment.tasks,
            *(question.name for question in assignment.questions),
            *(COMMENT, "lms_id", "late", "file", KEY, "notes"),
        ]

    def update(self, records: Iterable[Record]) -> dict[str, Row]:
        """Write a row for each record, and return the rows by their KEY."""
        memory: dict[str, Any] = {"versions": [], "sha256": ""}
        if self.memory.exists():
            memory = read_state(self.memory)
        content = self.path.read_bytes() if self.path.exists() else b""
        header, found = self._parse(content)
        records = sorted(records, key=lambda r: (r.student.name.casefold(), r.student.lms_id))
        namesakes = Counter(record.student.name for record in records)

        generated, rows = {}, {}
        unclaimed: dict[str, list[Row]] = {}
        for row in found:
            unclaimed.setdefault(row[KEY], []).append(row)
        for record in records:
            key = feedback_path(record.student)
            before = [version[key] for version in memory["versions"] if key in version]
            typed = _typed_cells(unclaimed[key].pop(0), before) if unclaimed.get(key) else {}
            generated[key] = self._row(record, typed, namesakes[record.student.name] > 1)
            rows[key] = generated[key] | typed
            # A typed cell stays the instructor's, even while the grader happens to agree with it.
            generated[key] = {c: value for c, value in generated[key].items() if c not in typed}

        columns = list(dict.fromkeys([*self.columns, *header]))
        updated = _as_csv(columns, itertools.chain(rows.values(), *unclaimed.values()))
        if content and _digest(content) != memory["sha256"]:
            self.store.archive(self.path)
        # Until the new sheet is in place, a cell from either version is the grader's.
        write_state(self.memory, memory | {"versions": [*memory["versions"], generated]})
        write_atomically(self.path, updated)
        write_state(self.memory, {"versions": [generated], "sha256": _digest(updated)})
        return rows

    def _row(self, record: Record, typed: Row, has_namesake: bool) -> Row:
        student, notes = record.student, list(record.notes)
        marks = {task.name: str(task.earned) for task in record.tasks}
        counted = [typed.get(name, marks.get(name)) for name in marks | self.assignment.tasks]
        marks["total"] = _sum([mark for mark in counted if mark is not None])
        for column, mark in marks.items():
            if mark and typed.get(column, mark) != mark:
                notes.insert(0, f"Typed by hand: {column} (the grader gives {mark}).")
        suffix = f" ({student.lms_id})" if has_namesake and student.lms_id else ""
        return marks | {
            "student": _as_text(student.name + suffix),
            "status": record.status.value,
            "max_total": str(sum(task.points for task in record.tasks) or self.assignment.points),
            "lms_id": student.lms_id,
            "late": "late" if record.late else "",
            "file": _as_text(record.file),
            KEY: feedback_path(student),
            "notes": _as_text(" ".join(notes)[:MAX_NOTES_LENGTH]),
        }

    def _parse(self, content: bytes) -> tuple[list[str], list[Row]]:
        if not content:
            return [], []
        advice = "Nothing in it was changed."
        try:
            text = content.decode("utf-8-sig")
            # Where the comma is the decimal mark, Excel saves with semicolons.
            delimiter = max(",;", key=text.partition("\n")[0].count)
            names, *lines = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        except (ValueError, csv.Error):
            raise ValueError(f'Save {self.path} as "CSV UTF-8" and run again. {advice}') from None
        if KEY not in names:
            raise ValueError(f"{self.path} needs its column `{KEY}` to match rows. {advice}")
        header: list[str] = []
        for position in range(max(map(len, [names, *lines]))):
            name = names[position] if position < len(names) else ""
            header.append(name if name and name not in header else f"{name}_{position + 1}")
        rows = [dict(itertools.zip_longest(header, line, fillvalue="")) for line in lines]
        return header, [row for row in rows if any(row.values())]


def _typed_cells(row: Row, before: list[Row]) -> Row:
    """Emptying a cell hands it back to the grader."""
    return {
        column: value
        for column, value in row.items()
        if value.strip()
        and column not in GRADERS_OWN
        and all(value != version.get(column) for version in before)
    }


def _sum(marks: list[str]) -> str:
    """Empty if there are no marks, or if one is a word such as "excused"."""
    with suppress(ValueError):
        return f"{sum(float(mark.replace(',', '.')) for mark in marks):g}" if marks else ""
    return ""


def _as_text(value: str) -> str:
    """Keep a spreadsheet from running a student's text as a formula."""
    value = "".join(letter if letter.isprintable() else " " for letter in value)
    # Excel splits at semicolons in some languages, so a formula could also start after one.
    value = value.replace(";", ",")
    return f"'{value}" if value.lstrip().startswith(tuple("=+-@")) else value


def _as_csv(columns: list[str], rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    # Without the byte-order mark, Excel garbles accented names.
    return text.getvalue().encode("utf-8-sig")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
