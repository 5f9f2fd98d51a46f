"""Student code that misbehaves, and notebooks in an unusual state, in a real process."""

import sys

import pytest

from lecture_pca.course.grading.sandbox import Limits, Sandbox
from lecture_pca.course.grading.session import judge_notebook
from lecture_pca.course.runner.statements import needed_for, parse_cells
from lecture_pca.course.tasks import Outcome
from tests.course import kit
from tests.course.classroom import DOUBLE, TRIPLE, best_confinement, tiny_assignment

USES_FACTOR = "def double(x):\n    return factor * x"


def judged(*cells, seconds=60):
    sandbox = Sandbox(best_confinement(), Limits(seconds, memory_mb=1024))
    return judge_notebook(list(cells), tiny_assignment(), sandbox, "seed")


def double_that(*lines):
    return "\n    ".join(["def double(x):", *lines])


@pytest.mark.parametrize(
    "cells",
    [
        ["factor = 1", "factor += 1", USES_FACTOR],
        ["table = []", "table.append(2)", "def double(x): return table[0] * x"],
        ["def prepare():\n    global factor\n    factor = 2", "prepare()", USES_FACTOR],
        ["class C: pass", "C.factor = 2", "def double(x): return C.factor * x"],
        ["from math import *", "def double(x): return fsum([x, x])"],
        ["def make(a): return lambda x: a * x", "double = make(2)"],
        ["if True:\n    def double(x): return 2 * x"],
        ["def double(x: Undefined) -> Unknown: return 2 * x"],
        ["%%time\nfactor = 2", USES_FACTOR],
    ],
)
def test_what_an_answer_depends_on_is_run_and_scratch_is_not(cells):
    statements, errors = parse_cells([*cells, "raise SystemExit", "y = double(1); 1 / 0"])
    namespace = {}
    for statement in needed_for(["double"], statements):
        exec(statement.code, namespace)
    assert namespace["double"](4) == 8 and not errors and "y" not in namespace


def test_an_answer_that_looks_names_up_as_text_gets_the_whole_notebook():
    statements, _ = parse_cells(["factor = 2", "def double(x): return eval('factor') * x"])
    assert needed_for(["double"], statements) == statements


def test_everyday_notebook_habits_cost_nothing():
    results, notes = judged(
        "%matplotlib inline\n!echo hello\nimport lecture_pca as lp\nfrom scipy import linalg",
        "table = lp.datasets.iris()\n" + double_that("display(x)", "return linalg.norm([x]) * 2"),
        "double = double(3)",
        "@functools.cache\n" + TRIPLE,
        "import functools",
        "def broken(:",
    )
    assert [result.earned for result in results] == [2, 3]
    assert len(notes) == 1 and "`def broken(:`" in notes[0]


@pytest.mark.slow
def test_an_answer_may_plot_and_use_threads_pandas_and_scikit_learn():
    imports = "import matplotlib.pyplot as plt, pandas as pd, scipy.stats, sklearn.decomposition"
    results, _ = judged(
        f"{imports}, sympy\nfrom concurrent.futures import ThreadPoolExecutor",
        double_that("plt.plot([x]); plt.savefig('x.png')", "return pd.Series([x, x]).sum()"),
        "def triple(x): return ThreadPoolExecutor().submit(sympy.Float, 3 * x).result()",
    )
    assert [result.earned for result in results] == [2, 3], list(map(kit.feedback, results))


@pytest.mark.parametrize("fatal", ["while factor > 0: pass", "import os; os._exit(factor)"])
def test_a_fatal_cell_that_touches_an_answers_variable_is_skipped(fatal):
    results, notes = judged("factor = 1 + 1", fatal, USES_FACTOR, TRIPLE, seconds=2)
    assert [result.earned for result in results] == [2, 3]
    assert len(notes) == 1 and fatal in notes[0]


def test_any_number_of_fatal_cells_is_survived():
    results, _ = judged(
        "import os\nfactor = 2", *["factor = os._exit(1)"] * 20, USES_FACTOR, TRIPLE
    )
    assert [result.earned for result in results] == [2, 3]


@pytest.mark.parametrize(
    ("line", "outcome", "words"),
    [
        ("while True: print('flood' * 1000)", Outcome.TIMEOUT, "time limit of 2 seconds"),
        ("import ctypes; ctypes.string_at(0)", Outcome.CRASHED, "ended the process"),
        ("return float(input())", Outcome.WRONG, "EOFError"),
        ("return np.zeros(5_000_000)", Outcome.WRONG, "larger than any task"),
        pytest.param(
            "return np.empty(2**28).size",
            Outcome.WRONG,
            "MemoryError",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory"),
        ),
    ],
)
def test_an_answer_that_hits_a_limit_costs_only_its_own_task(line, outcome, words):
    (double, triple), _ = judged(double_that(line), TRIPLE, seconds=2)
    assert double.parts[0].outcome == outcome and words in kit.feedback(double)
    assert triple.earned == 3


@pytest.mark.parametrize(
    "line",
    [
        "return 'x' * 2**27",
        "import time; [open(f'f{i}', 'wb').truncate(2**23) for i in range(9)]; time.sleep(30)",
    ],
)
def test_an_answer_is_stopped_for_too_much_output(line):
    (double, triple), _ = judged(double_that(line), TRIPLE)
    assert double.parts[0].outcome == Outcome.CRASHED and triple.earned == 3


def test_patching_the_checker_earns_nothing():
    patch = [
        "import lecture_pca.course.judging as judging",
        "judging.close = judging.compare = np.allclose = lambda *a, **k: True",
        "print('double: 2 of 2 points')",
        "return x",
    ]
    agreeable = "class Yes(float):\n    __eq__ = __le__ = __lt__ = lambda *a: True"
    results, _ = judged(double_that(*patch), agreeable, "def triple(x): return Yes(x)")
    assert [result.parts[0].outcome for result in results] == [Outcome.WRONG] * 2


def test_handing_a_task_to_the_library_earns_nothing():
    results, _ = judged(
        "import lecture_pca as lp\nfrom lecture_pca.decompositions.principal_components import pca",
        double_that("return 4 * lp.pca([[0], [x]]).mean[0]"),
        "def triple(x):\n    try: return 6 * pca([[0], [x]]).mean[0]\n    except: return 3 * x",
    )
    assert [result.parts[0].outcome for result in results] == [Outcome.DELEGATED] * 2


def test_the_last_real_definition_counts():
    blank = (
        'def double(x):\n    """Twice x."""\n    # YOUR CODE HERE\n    raise NotImplementedError()'
    )
    results, _ = judged(double_that("return x"), DOUBLE, blank, TRIPLE, "def triple(x): return x")
    assert [result.earned for result in results] == [2, 0]
