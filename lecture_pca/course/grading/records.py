"""What is known about each student, and how it is kept between runs.

docs/instructors.md describes these files. Any change to them takes a new FORMAT, and `read_state`
must go on reading the old ones.
"""

import json
import os
import secrets
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from ..tasks import Outcome, PartResult, TaskResult
from .notebooks import WrittenAnswer
from .submissions import Student

FORMAT = 1


class Status(StrEnum):
    GRADED = "graded"
    BLANK = "blank"
    CHECK_FAILED = "check-failed"
    CRASHED = "crashed"
    TIMEOUT = "timeout"
    MISSING_FUNCTION = "missing-function"
    SEVERAL_NOTEBOOKS = "several-notebooks"
    WRONG_NOTEBOOK = "wrong-notebook"
    UNREADABLE = "unreadable"
    ERROR = "error"
    PENDING = "pending"


@dataclass(frozen=True)
class Record:
    student: Student
    status: Status
    late: bool = False
    file: str = ""
    fingerprint: str = ""  # of the files, the checks, the seed and the limits
    notes: list[str] = field(default_factory=list)
    tasks: list[TaskResult] = field(default_factory=list)
    written: dict[str, WrittenAnswer] = field(default_factory=dict)

    @property
    def total(self) -> int | None:
        """None, not zero, if nothing could be marked."""
        return sum(task.earned for task in self.tasks) if self.tasks else None


def write_atomically(path: Path, content: bytes) -> None:
    """However the run ends, the file is whole: either the old one or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_state(path: Path, content: dict[str, Any]) -> None:
    write_atomically(path, json.dumps({"format": FORMAT, **content}, indent=1).encode("ascii"))


def read_state(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
        version = int(content.pop("format"))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError(f"{path} is damaged. Restore it, or choose another --out.") from None
    if version > FORMAT:
        raise ValueError(f"{path} was written by a later release of lecture_pca. Upgrade to it.")
    return content


class Store:
    """The folder `state` in the output folder."""

    def __init__(self, out: Path) -> None:
        self.folder = out / "state"

    def begin(self, assignment: str, seed: str | None) -> str:
        """Claim the folder for this assignment, and return the seed: given, stored or new."""
        path = self.folder / "run.json"
        run = read_state(path) if path.exists() else {"assignment": assignment}
        if run["assignment"] != assignment:
            raise ValueError(
                f"{self.folder.parent} holds the marks of {run['assignment']}. "
                "Choose another --out."
            )
        run["seed"] = seed or run.get("seed") or secrets.token_hex(16)
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_state(path, run)
        return run["seed"]

    def records(self) -> dict[Student, Record]:
        records = [_record(read_state(path)) for path in self.folder.glob("students/*.json")]
        return {record.student: record for record in records}

    def save(self, record: Record) -> None:
        path = self.folder / "students" / f"{record.student.key}.json"
        if path.exists():
            self.archive(path)
        write_state(path, asdict(record))

    def archive(self, path: Path) -> None:
        """Keep a numbered copy of a file that is about to be replaced."""
        history = self.folder / "history"
        number = 1
        while (copy := history / f"{path.stem}.{number}{path.suffix}").exists():
            number += 1
        write_atomically(copy, path.read_bytes())


def _record(stored: dict[str, Any]) -> Record:
    def part(fields: dict[str, Any]) -> PartResult:
        return PartResult(**{**fields, "outcome": Outcome(fields["outcome"])})

    def answer(text: str, images: list[list[str]]) -> WrittenAnswer:
        return WrittenAnswer(text, [(media_type, data) for media_type, data in images])

    converted: dict[str, Any] = {
        "student": Student(**stored["student"]),
        "status": Status(stored["status"]),
        "tasks": [TaskResult(t["name"], list(map(part, t["parts"]))) for t in stored["tasks"]],
        "written": {name: answer(**fields) for name, fields in stored["written"].items()},
    }
    return Record(**(stored | converted))
