"""Timing and tables. Imports nothing of ours, because the peers' environments use it too."""

import sys
import time
import tracemalloc
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]


def best_time(work: Callable[[], Any], repeats: int = 5, budget: float = 3.0) -> tuple[float, Any]:
    """The shortest of the few runs that start within `budget` seconds, and the result."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def peak_megabytes(work: Callable[[], Any]) -> float:
    """The most that one run holds in Python and NumPy objects, beyond its input."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def duration(seconds: float) -> str:
    unit, factor = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{float(f'{seconds * factor:.3g}'):g} {unit}"


def print_header(title: str, columns: Sequence[str]) -> None:
    print(f"\n### {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def run_parts(*parts: Callable[[], None]) -> None:
    """Run the parts that the command line names, or else all of them."""
    by_name = {part.__name__: part for part in parts}
    if unknown := [name for name in sys.argv[1:] if name not in by_name]:
        sys.exit(f"There is no part {unknown[0]!r}. Choose from {', '.join(by_name)}.")
    for name in sys.argv[1:] or by_name:
        by_name[name]()
