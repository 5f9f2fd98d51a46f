"""Judge one notebook from outside its process, starting that again whenever it is lost."""

import math
import time
from typing import Any

from ..assignment import Assignment
from ..runner.calling import Reply
from ..tasks import GraderFailure, NoResult, Outcome, Task, TaskResult
from .sandbox import Process, Sandbox

# After this many fatal statements, only definitions are run.
MAX_SKIPPED = 3
MAX_CELL_NOTES = 10


def judge_notebook(
    cells: list[str], assignment: Assignment, sandbox: Sandbox, seed: str
) -> tuple[list[TaskResult], list[str]]:
    """Return the result of each task, and notes on the code cells that gave trouble."""
    session = _Session(cells, assignment, sandbox)
    try:
        results = [session.judge(task, seed) for task in assignment.tasks.values()]
    finally:
        session.close()
    notes = [
        f"The cell that begins `{_opening(cells[cell])}` did not run to its end. {reason[:400]}"
        for cell, reason in sorted(session.cell_problems.items())
        if 0 <= cell < len(cells)
    ]
    return results, notes[:MAX_CELL_NOTES]


def _opening(source: str) -> str:
    return source.strip().partition("\n")[0][:60]


class _Session:
    def __init__(self, cells: list[str], assignment: Assignment, sandbox: Sandbox) -> None:
        self.cells, self.assignment, self.sandbox = cells, assignment, sandbox
        self.cell_problems: dict[int, str] = {}
        self._process: Process | None = None
        self._skipped: list[int] = []
        self._cannot_load: NoResult | None = None
        self._timed_out: NoResult | None = None
        self._seconds_left = 0.0

    def judge(self, task: Task, seed: str) -> TaskResult:
        self._seconds_left, self._timed_out = self.sandbox.limits.seconds, None
        return task.judge(self._send, seed)

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None

    def _send(self, name: str, inputs: Any) -> Reply:
        if self._timed_out:
            raise self._timed_out
        process = self._process or self._start()
        started = time.monotonic()
        process.deadline = started + self._seconds_left
        try:
            process.send({"name": name, "inputs": inputs})
            return process.receive()
        except NoResult as failure:
            self.close()
            if failure.outcome == Outcome.TIMEOUT:
                self._timed_out = failure
            raise
        finally:
            # The time that the check itself takes is not the student's.
            process.deadline = math.inf
            self._seconds_left -= time.monotonic() - started

    def _start(self) -> Process:
        while not self._cannot_load:
            try:
                self._process = Process(
                    self.sandbox, self.assignment.setup, [*self.assignment.tasks]
                )
            except OSError as error:
                raise GraderFailure(f"The sandbox did not start: {error}") from error
            if self._load(self._process):
                return self._process
            self.close()
        raise self._cannot_load

    def _load(self, process: Process) -> bool:
        """If a statement hangs or kills the process, leave it out of the next attempt."""
        running = None
        process.deadline = time.monotonic() + self.sandbox.limits.seconds
        try:
            only = len(self._skipped) >= MAX_SKIPPED
            process.send({"cells": self.cells, "skipped": self._skipped, "definitions_only": only})
            while True:
                match process.receive():
                    case {"running": [int(index), int(cell)]}:
                        running = index, cell
                    case {"errors": list(errors)}:
                        self._note(errors)
                        return True
        except NoResult as failure:
            if running is None or len(self._skipped) >= 2 * MAX_SKIPPED:
                self._cannot_load = failure
            else:
                self._skipped.append(running[0])
                self.cell_problems[running[1]] = str(failure)
            return False

    def _note(self, errors: list[Any]) -> None:
        for error in errors:
            match error:
                case [int(cell), str(reason)]:
                    self.cell_problems.setdefault(cell, reason)
