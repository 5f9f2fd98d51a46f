"""Grade a class. Each record is stored as soon as it is known, so a run may stop at any moment."""

import os
import time
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ..assignment import Assignment
from ..runner.calling import describe
from .marking import mark, succeed
from .pages import write_pages
from .records import Record, Status, Store
from .sandbox import Sandbox
from .sheet import Sheet
from .submissions import Student, Submission, open_submissions

SECONDS_BETWEEN_SHEETS = 1


def grade_class(
    assignment: Assignment,
    source: Path,
    out: Path,
    sandbox: Sandbox,
    *,
    seed: str | None = None,
    jobs: int | None = None,
    regrade: bool = False,
) -> list[Record]:
    """Mark what is new or changed in `source`, and return the record of every student in `out`."""
    if jobs is not None and jobs < 1:
        raise ValueError(f"The number of jobs must be at least 1, not {jobs}.")
    if source.resolve() == out.resolve():
        raise ValueError("The output needs a folder of its own, apart from the submissions.")
    with open_submissions(source, assignment.name, out) as submissions:
        store, sheet = Store(out), Sheet(out, assignment)
        records = store.records()
        seed = store.begin(assignment.name, seed)
        settled = {} if regrade else dict(records)
        for submission in submissions:
            waiting = Record(submission.student, Status.PENDING, submission.late)
            records.setdefault(submission.student, waiting)
        sheet.update(records.values())

        updated, is_stale = time.monotonic(), False
        try:
            with closing(_mark_all(submissions, settled, assignment, sandbox, seed, jobs)) as new:
                for record in new:
                    if record:
                        records[record.student] = succeed(records[record.student], record)
                        store.save(records[record.student])
                        is_stale = True
                    if is_stale and time.monotonic() > updated + SECONDS_BETWEEN_SHEETS:
                        sheet.update(records.values())
                        updated, is_stale = time.monotonic(), False
        finally:
            write_pages(out, assignment, [*records.values()], sheet.update(records.values()))
    return [*records.values()]


def _mark_all(
    submissions: list[Submission],
    settled: dict[Student, Record],
    assignment: Assignment,
    sandbox: Sandbox,
    seed: str,
    jobs: int | None,
) -> Generator[Record | None, None, None]:
    """Yield each new record, and None now and then while waiting."""

    def mark_if_changed(submission: Submission) -> Record | None:
        try:
            return mark(submission, settled.get(submission.student), assignment, sandbox, seed)
        except Exception as error:
            # With no fingerprint, the next run tries again.
            note = f"The grader failed, through no fault of the student's. {describe(error)}"
            return Record(submission.student, Status.ERROR, submission.late, notes=[note])

    with threadpool_limits(1), ThreadPoolExecutor(jobs or _usable_cores()) as pool:
        try:
            running = {pool.submit(mark_if_changed, submission) for submission in submissions}
            with tqdm(total=len(running), unit="student", disable=None, leave=False) as progress:
                while running:
                    done, running = wait(running, SECONDS_BETWEEN_SHEETS, FIRST_COMPLETED)
                    progress.update(len(done))
                    yield from [future.result() for future in done] or [None]
        except BaseException:
            # What these processes return once they are killed is never stored.
            sandbox.closed.set()
            pool.shutdown(cancel_futures=True)
            raise


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
