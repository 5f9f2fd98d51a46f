"""Time `lecture-pca grade` on a mixed class of 100, and `nbgrader autograde` on a fifth of it.

nbgrader's time for the class is its start-up plus, for each kind of submission, the number of
that kind times its measured time for one. Both run with their default limits.
"""

import math
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from nbgrader.api import Gradebook

from tests.course import classroom, kit
from tests.course.classroom import NAME, hand_in, with_scratch, worked
from tools.release_assignments import generate_releases, run_nbgrader

from .timing import print_header, print_row

ENDLESS_ANSWER = ("mu = w @ X / w.sum()", "while True: pass")
# Each kind of submission: how many there are, the notebook, and the total that it deserves.
CLASS = {
    "right": (55, worked(), 20),
    "partly right": (25, worked(classroom.DIVIDES_BY_N, classroom.SKIPS_A_TASK), 14),
    "blank": (5, kit.read_notebook("release", NAME), 0),
    "scratch cell raises": (9, with_scratch(worked(), "1 / 0"), 20),
    "scratch cell loops": (2, with_scratch(worked(), "while True: pass"), 20),
    "scratch cell kills kernel": (2, with_scratch(worked(), "import os; os._exit(1)"), 20),
    "answer loops": (2, worked(ENDLESS_ANSWER), 17),
}


def time_ours(folder: Path, jobs: int) -> float:
    students = {f"{kind} {i}": kind for kind in CLASS for i in range(CLASS[kind][0])}
    files = {f"{student}.ipynb": CLASS[kind][1] for student, kind in students.items()}
    source, out = hand_in(folder / "class", files), folder / f"out-{jobs}"
    command = [sys.executable, "-m", "lecture_pca", "grade", NAME, source, "--out", out]
    started = time.perf_counter()
    subprocess.check_output([*command, f"--jobs={jobs}"])
    elapsed = time.perf_counter() - started
    totals = {student: int(row["total"]) for student, row in classroom.read_marks(out).items()}
    assert totals == {student: CLASS[kind][2] for student, kind in students.items()}
    return elapsed


def time_nbgrader(course: Path) -> tuple[float, dict[str, tuple[float, float]]]:
    """Return the start-up time, and for each kind the time for one and the total given."""

    def autograde(students: str) -> float:
        started = time.perf_counter()
        with suppress(subprocess.CalledProcessError):  # how nbgrader reports a dead kernel
            run_nbgrader(course, "autograde", NAME, f"--student={students}")
        return time.perf_counter() - started

    generate_releases([NAME], course)
    sample_sizes = {kind: math.ceil(count / 5) for kind, (count, _, _) in CLASS.items()}
    for number, (kind, size) in enumerate(sample_sizes.items()):
        files = {f"s{number}-{i}/{NAME}/{NAME}.ipynb": CLASS[kind][1] for i in range(size)}
        hand_in(course / "submitted", files)
    times = [autograde(f"s{number}-*") for number in range(len(CLASS))]
    start_up = min(autograde("s0-0") for _ in range(3))  # graded already, so it is skipped
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "lecture_pca") as book:
        totals = [book.find_submission(NAME, f"s{n}-0").code_score for n in range(len(CLASS))]
    return start_up, {
        kind: ((elapsed - start_up) / sample_sizes[kind], total)
        for kind, elapsed, total in zip(CLASS, times, totals, strict=True)
    }


def main() -> None:
    cores = os.cpu_count() or 1
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
        our_times = {jobs: time_ours(Path(ours), jobs) for jobs in sorted({1, cores})}
        start_up, sample = time_nbgrader(Path(theirs))

    columns = ("Submission", "In the class", "Our total", "nbgrader's total", "Its seconds each")
    print_header("Submissions", columns)
    for kind, (count, _, total) in CLASS.items():
        print_row(kind, count, total, f"{sample[kind][1]:g}", f"{sample[kind][0]:.1f}")
    estimate = start_up + sum(CLASS[kind][0] * sample[kind][0] for kind in CLASS)
    print_header("Graders", ("Grader", "Seconds for the class", "Times as fast"))
    print_row("nbgrader, from the sample", f"{estimate:.0f}", 1)
    for jobs, elapsed in our_times.items():
        print_row(f"lecture-pca grade --jobs {jobs}", f"{elapsed:.0f}", f"{estimate / elapsed:.1f}")


if __name__ == "__main__":
    main()
