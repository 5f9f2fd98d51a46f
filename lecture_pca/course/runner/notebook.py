"""A student's notebook, brought to life just enough to call its answers."""

import random
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from .absent_library import AbsentLibrary
from .calling import Reply, call, describe
from .statements import Statement, needed_for, parse_cells


class LiveNotebook:
    def __init__(self, setup: str, answers: list[str]) -> None:
        self.answers = answers
        self.library = AbsentLibrary()
        sys.modules["__main__"] = ModuleType("__main__")
        self.namespace = vars(sys.modules["__main__"])
        self.namespace["display"] = print  # Jupyter provides it without an import
        exec(setup, self.namespace)
        # Even an answer that draws from global state should get the same mark every time.
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002

    def load(
        self,
        cells: list[str],
        skipped: list[int],
        definitions_only: bool,
        announce: Callable[[Reply], None],
    ) -> Reply:
        """Run what the answers need. Each step is announced, so that a fatal one can be skipped."""
        statements, errors = parse_cells(cells)
        steps = [
            (index, statement)
            for index, statement in enumerate(needed_for(self.answers, statements))
            if index not in skipped and (statement.is_definition or not definitions_only)
        ]
        # If cells were reordered, a name may be defined only by the second pass.
        for is_last_pass in (False, True):
            waiting = []
            for index, statement in steps:
                announce({"running": [index, statement.cell]})
                error = self._run(statement)
                if isinstance(error, NameError) and not is_last_pass:
                    waiting.append((index, statement))
                elif error:
                    errors.setdefault(statement.cell, describe(error))
            steps = waiting
        return {"errors": sorted(errors.items())}

    def _run(self, statement: Statement) -> BaseException | None:
        functions = {name: self.namespace.get(name) for name in self.answers}
        try:
            exec(statement.code, self.namespace)
        except BaseException as error:
            return error
        finally:
            # `f = f(X)` in a scratch cell should not cost the student their `f`.
            for name, function in functions.items():
                if callable(function) and not callable(self.namespace.get(name)):
                    self.namespace[name] = function
        return None

    def call(self, name: str, inputs: Any) -> Reply:
        function = self.namespace.get(name)
        if not callable(function):
            return {"missing": True}
        self.library.was_called = False
        return call(function, inputs, self.namespace, lambda: self.library.was_called)
