"""`lecture-pca grade`: mark a folder or zip of submissions."""

import argparse
import sys
from collections import Counter
from pathlib import Path

MAX_NAMES_SHOWN = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="the assignment, such as 01-least-squares")
    add("submissions", metavar="SUBMISSIONS", type=Path, help="a folder or zip, as exported")
    add("--out", metavar="DIR", type=Path, required=True, help="where marks and feedback go")
    add("--seed", help="text that fixes the inputs (default: random, then kept in DIR)")
    add(
        "--time-limit",
        metavar="SECONDS",
        type=float,
        default=20,
        help="for each task (default: %(default)s)",
    )
    add(
        "--memory-limit",
        metavar="MB",
        type=int,
        default=2048,
        help="for each student (default: %(default)s)",
    )
    add("--jobs", metavar="N", type=int, help="students at a time (default: one for each core)")
    add("--regrade", action="store_true", help="also mark submissions that have not changed")
    add(
        "--allow-unconfined",
        action="store_true",
        help="if this machine has no sandbox, run student code with access to all your files",
    )


def run(args: argparse.Namespace) -> int:
    from ..course.assignment import load_assignment
    from ..course.grading.batch import grade_class
    from ..course.grading.confinement import Confinement
    from ..course.grading.records import Status
    from ..course.grading.sandbox import Limits, choose_sandbox
    from ..support.display import counted

    assignment = load_assignment(args.name)
    sandbox = choose_sandbox(
        Limits(args.time_limit, args.memory_limit),
        private=[args.submissions, args.out],
        allow_unconfined=args.allow_unconfined,
    )
    if sandbox.confinement == Confinement.NONE:
        print("Warning: student code runs unconfined, with your permissions.", file=sys.stderr)
    records = grade_class(
        assignment,
        args.submissions,
        args.out,
        sandbox,
        seed=args.seed,
        jobs=args.jobs,
        regrade=args.regrade,
    )

    print(f"{args.name}: {counted(len(records), 'student')} (confinement: {sandbox.confinement})")
    counts = Counter(record.status for record in records)
    for status in filter(counts.get, Status):
        names = sorted(repr(record.student.name) for record in records if record.status == status)
        shown = names[:MAX_NAMES_SHOWN] + ["..."] * (len(names) > MAX_NAMES_SHOWN)
        listed = "" if status == Status.GRADED else f": {', '.join(shown)}"
        print(f"{counts[status]:5} {status}{listed}")
    print(f"Marks:           {args.out / 'marks.csv'}")
    print(f"Feedback pages:  {args.out / 'feedback'}")
    print(f"Written answers: {args.out / 'written.html'} (typeset in written.ipynb)")
    return 1 if counts[Status.ERROR] else 0
