"""From one student's files to their record."""

import hashlib
import inspect
from dataclasses import replace
from pathlib import Path

from ..assignment import Assignment
from ..tasks import Outcome, TaskResult
from .notebooks import Notebook, read_notebooks
from .records import Record, Status
from .sandbox import Sandbox
from .session import judge_notebook
from .submissions import Submission

MAX_NOTEBOOKS_MARKED = 5
# What the instructor should hear of, most urgent first.
STATUS_OF_OUTCOME = {
    Outcome.CHECK_FAILED: Status.CHECK_FAILED,
    Outcome.CRASHED: Status.CRASHED,
    Outcome.TIMEOUT: Status.TIMEOUT,
    Outcome.MISSING: Status.MISSING_FUNCTION,
}


def mark(
    submission: Submission,
    earlier: Record | None,
    assignment: Assignment,
    sandbox: Sandbox,
    seed: str,
) -> Record | None:
    """Return None if nothing that could affect the earlier record has changed."""
    notebooks, notes = read_notebooks(submission)
    conditions = (notebooks, notes, _source_of_checks(assignment), seed, sandbox.limits)
    fingerprint = hashlib.sha256(ascii(conditions).encode()).hexdigest()
    if earlier and earlier.fingerprint == fingerprint:
        return None
    unmarked = Record(
        submission.student, Status.UNREADABLE, submission.late, fingerprint=fingerprint, notes=notes
    )
    if not notebooks:
        return replace(unmarked, notes=notes or ["No file was handed in."])
    candidates = _candidates(notebooks, assignment)
    if not candidates:
        note = f"{notebooks[0].name} has none of the functions of {assignment.name}."
        return replace(unmarked, status=Status.WRONG_NOTEBOOK, notes=[note, *notes])

    marked = candidates[:MAX_NOTEBOOKS_MARKED]
    records = [_mark_notebook(notebook, unmarked, assignment, sandbox, seed) for notebook in marked]
    best = max(records, key=lambda record: (record.total, _written_length(record)))
    if len(candidates) == 1:
        return best
    totals = ", ".join(f"{record.file} ({record.total})" for record in records)
    note = f"There are {len(candidates)} notebooks. The best of these counts: {totals}."
    return replace(best, status=Status.SEVERAL_NOTEBOOKS, notes=[note, *best.notes])


def _source_of_checks(assignment: Assignment) -> list[bytes]:
    parts = (part for task in assignment.tasks.values() for part in task.parts)
    files = {inspect.getfile(part.check) for part in parts}
    return [Path(file).read_bytes() for file in sorted(files)]


def _candidates(notebooks: list[Notebook], assignment: Assignment) -> list[Notebook]:
    """Leave out notebooks, such as another week's, that only share a name or two with this one."""
    counts = [notebook.count_tasks(assignment) for notebook in notebooks]
    return [n for n, count in zip(notebooks, counts, strict=True) if count > max(counts) / 2]


def _mark_notebook(
    notebook: Notebook, unmarked: Record, assignment: Assignment, sandbox: Sandbox, seed: str
) -> Record:
    tasks, notes = judge_notebook(notebook.code, assignment, sandbox, seed)
    for outcome in (*STATUS_OF_OUTCOME, Outcome.DELEGATED):
        if names := [task.name for task in tasks if outcome in _outcomes([task])]:
            notes.append(f"{outcome.capitalize()}: {', '.join(names)}.")
    return replace(
        unmarked,
        status=_status(_outcomes(tasks)),
        file=notebook.name,
        notes=notes + unmarked.notes,
        tasks=tasks,
        written={q.name: notebook.written_answer(q) for q in assignment.questions},
    )


def _outcomes(tasks: list[TaskResult]) -> set[Outcome]:
    return {part.outcome for task in tasks for part in task.parts}


def _status(outcomes: set[Outcome]) -> Status:
    if outcomes == {Outcome.UNATTEMPTED}:
        return Status.BLANK
    urgent = (status for outcome, status in STATUS_OF_OUTCOME.items() if outcome in outcomes)
    return next(urgent, Status.GRADED)


def _written_length(record: Record) -> int:
    return sum(len(answer.text) for answer in record.written.values())


def succeed(earlier: Record | None, record: Record) -> Record:
    """The record that replaces an earlier one. A mark never vanishes or changes unannounced."""
    if earlier is None or earlier.total is None:
        return record
    if record.total is None:
        note = f"The marks are those of an earlier run, for {earlier.file}."
        kept = replace(record, file=earlier.file, tasks=earlier.tasks, written=earlier.written)
        return replace(kept, notes=[*record.notes, note])
    notes = list(record.notes)
    if record.total != earlier.total:
        notes.append(f"An earlier run gave {earlier.total}.")
    if record.written != earlier.written:
        notes.append("The written answer has changed since an earlier run.")
    return replace(record, notes=notes)
