"""Find the statements of a notebook that its answers depend on.

The rest is never run, so a scratch cell costs nothing, whatever it does.
"""

import __future__

import ast
import dis
import re
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

from .calling import describe

# These cell magics run their body as ordinary Python.
TRANSPARENT_MAGIC = re.compile(r"\A\s*%%(time|capture|prun)\b.*")
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
# Code that uses these may depend on any name at all.
HIDDEN_LOOKUPS = {"eval", "exec", "globals"}
# Type hints are left unevaluated, so an answer does not depend on the names in them.
COMPILER_FLAGS = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | __future__.annotations.compiler_flag
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Statement:
    cell: int
    node: ast.stmt
    code: CodeType
    reads: frozenset[str]
    binds: frozenset[str]

    @property
    def is_definition(self) -> bool:
        """Whether it defines a name without doing any work."""
        if isinstance(self.node, ast.Assign | ast.AnnAssign):
            return isinstance(self.node.value, ast.Lambda | ast.Constant)
        return isinstance(self.node, DEFINITIONS)

    @property
    def is_blank_answer(self) -> bool:
        if not isinstance(self.node, ast.FunctionDef):
            return False
        body = self.node.body[bool(ast.get_docstring(self.node)) :]
        return [ast.unparse(line) for line in body] == ["raise NotImplementedError()"]


def parse_cells(cells: list[str]) -> tuple[list[Statement], dict[int, str]]:
    """Return the top-level statements, and the syntax error of each cell that has one."""
    statements, errors = [], {}
    for cell, source in enumerate(cells):
        try:
            statements += [_analyse(cell, node) for node in _parse(source).body]
        except UNREADABLE as error:
            errors[cell] = describe(error)
    return statements, errors


def _parse(source: str) -> ast.Module:
    source = TRANSPARENT_MAGIC.sub("", source)
    try:
        return ast.parse(source, "cell")
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager  # slow to load

        return ast.parse(TransformerManager().transform_cell(source), "cell")


def _analyse(cell: int, node: ast.stmt) -> Statement:
    code = compile(ast.Module([node], []), "cell", "exec", COMPILER_FLAGS)
    reads = _names(code, "LOAD_NAME", "LOAD_GLOBAL")
    binds = {step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"}
    binds |= _names(code, "STORE_GLOBAL")
    if not isinstance(node, DEFINITIONS):
        binds |= set(_owners_of_assigned_attributes(node))
    return Statement(cell, node, code, frozenset(reads), frozenset(binds))


def _names(code: CodeType, *operations: str) -> set[str]:
    """The names that these operations act on, in the code and in the functions that it defines."""
    names = {step.argval for step in dis.get_instructions(code) if step.opname in operations}
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return names.union(*(_names(function, *operations) for function in inner))


def _owners_of_assigned_attributes(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case ast.Attribute(value=ast.Name(id=owner), ctx=ast.Store()):
                yield owner


def needed_for(answers: list[str], statements: list[Statement]) -> list[Statement]:
    """The statements that define the answers, or that may set or change anything they read."""
    # Passing a variable anywhere may change it. Calling a function or a module is taken not to.
    variables = {name for s in statements if not s.is_definition for name in s.binds}
    variables -= set(answers)

    names = set(answers)
    while True:
        setters = {
            name for s in statements if s.is_definition and _sets(s, names) for name in s.binds
        }
        touched = (names & variables) | setters
        needed = [
            s
            for s in statements
            if s.binds & names or (s.reads & touched and not s.is_definition) or _imports_all(s)
        ]
        more = names.union(*(s.reads for s in needed))
        if more & HIDDEN_LOOKUPS:
            needed = statements
        if more == names or needed is statements:
            # A spare copy of a blank cell must not replace the answer, wherever it stands.
            return sorted(needed, key=lambda s: not s.is_blank_answer)
        names = more


def _sets(statement: Statement, names: set[str]) -> bool:
    """Whether it defines a function that assigns one of these globals."""
    return len(statement.binds) > 1 and bool(_names(statement.code, "STORE_GLOBAL") & names)


def _imports_all(statement: Statement) -> bool:
    return isinstance(statement.node, ast.ImportFrom) and statement.node.names[0].name == "*"
