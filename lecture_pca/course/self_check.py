"""Run the checks inside the student's own notebook, and show the result there."""

import io
import os
import secrets
import sys
import textwrap
from collections.abc import Mapping
from contextlib import redirect_stderr, redirect_stdout
from types import FrameType
from typing import Any

from .runner.calling import Reply, call
from .tasks import Outcome, Task, TaskResult

SEED_VARIABLE = "LECTURE_PCA_SEED"
MAX_PRINTED_SHOWN = 1000


class Mark:
    """The value of a check cell. Its plain text is the bare number that nbgrader reads."""

    def __init__(self, earned: int, points: int) -> None:
        self.earned, self.points = earned, points

    def __float__(self) -> float:
        return float(self.earned)

    def __repr__(self) -> str:
        return str(self.earned)

    def _repr_html_(self) -> str:
        return f"<strong>{self.earned} of {self.points} points</strong>"


class LocalFunctions:
    """Calls functions of this process as the grader's sandbox would."""

    def __init__(self, namespace: Mapping[str, Any]) -> None:
        self.namespace = namespace
        self.last_printed = ""

    def send(self, name: str, inputs: Any) -> Reply:
        function = self.namespace.get(name)
        if not callable(function):
            return {"missing": True}
        modules_entered = set()

        def note_module(frame: FrameType, event: str, argument: Any) -> None:
            modules_entered.add(frame.f_globals.get("__name__", ""))

        def traced(*args: Any, **kwargs: Any) -> Any:
            previous = sys.gettrace()
            sys.settrace(note_module)
            try:
                return function(*args, **kwargs)
            finally:
                sys.settrace(previous)

        def used_library() -> bool:
            return any(module.split(".")[0] == "lecture_pca" for module in modules_entered)

        # nbgrader gives no marks to a cell that writes to stderr, even a warning.
        with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
            reply = call(traced, inputs, self.namespace, used_library)
        self.last_printed = printed.getvalue()[:MAX_PRINTED_SHOWN]
        return reply


def check_in_notebook(task: Task, namespace: Mapping[str, Any]) -> TaskResult:
    """Judge the task on fresh inputs, and print the verdict."""
    functions = LocalFunctions(namespace)
    result = task.judge(functions.send, os.environ.get(SEED_VARIABLE) or secrets.token_hex(16))
    print(verdict(result))
    if functions.last_printed and result.earned < result.points:
        print(f"In its last call your function printed:\n{functions.last_printed.rstrip()}")
    return result


def verdict(result: TaskResult) -> str:
    lines = [f"{result.name}: {result.earned} of {result.points} points"]
    if result.shared_message:
        return "\n".join([*lines, wrapped(result.shared_message, indent=2)])
    for part in result.parts:
        label = "passed" if part.outcome == Outcome.PASSED else "FAILED"
        lines.append(f"  {label}  {part.title} ({part.earned}/{part.points})")
        if part.message:
            lines.append(wrapped(part.message, indent=10))
    return "\n".join(lines)


def wrapped(text: str, indent: int = 0) -> str:
    return textwrap.indent(textwrap.fill(text, 88 - indent, break_on_hyphens=False), " " * indent)
