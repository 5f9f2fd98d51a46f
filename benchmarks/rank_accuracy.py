"""Score every rule for counting components on tables of known rank.

python -m benchmarks.rank_accuracy [accuracy] [false_alarms] [speed]
"""

import json
import subprocess
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

import lecture_pca as lp
from lecture_pca.inference import rules
from lecture_pca.simulation.families import FAMILIES, NOISES, Family
from lecture_pca.simulation.held_out import HELD_OUT

from .peers import peer_python
from .timing import best_time, duration, peak_megabytes, print_header, print_row, run_parts

Counter = Callable[[Sequence[np.ndarray]], list[int]]

OURS = {
    "choose_rank": rules.choose_rank,
    "Kaiser": rules.kaiser,
    "95%": rules.share_of_variance,
    "PA": partial(rules.parallel_analysis, n_resamples=99),
    "TW": rules.tracy_widom,
    "TW scaled": partial(rules.tracy_widom, scale=True),
    "GD": rules.gavish_donoho,
    "mle": lambda table: PCA("mle").fit(table).n_components_,
}
PEERS = {"horns": "horns", "screenot": "thresholds", "optht": "thresholds"}
TABLES = 200
# A slow rule sees only the first so many percent of the tables, unless they are small.
SMALL_CELLS = 2500
PERCENT_OF_TABLES = {"PA": 25, "mle": 5, "horns": 5, "screenot": 25, "optht": 25}
NOISE_SHAPES = ((10, 3), (100, 2), (50, 8), (30, 30), (200, 50), (8, 300), (40, 400), (2000, 10))


def draw(name: str, family: Family, count: int) -> list[np.ndarray]:
    """The same tables on every run, independent of those of any other family."""
    seed = zlib.crc32(f"{name} {family.n} {family.p}".encode())
    return [family.sample(np.random.default_rng([seed, i])) for i in range(count)]


@contextmanager
def peer(name: str) -> Iterator[Counter]:
    """A function from tables to counts, answered by one process in the peer's environment."""
    command = [peer_python(PEERS[name]), Path(__file__).with_name("rank_peers.py"), name]
    pipe = subprocess.PIPE
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as process,
    ):

        def count(tables: Sequence[np.ndarray]) -> list[int]:
            path = Path(folder) / "tables.npz"
            np.savez(path, *tables)
            print(path, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield count


def accuracy() -> None:
    """The percentage of tables whose rank each rule finds exactly."""
    with threadpool_limits(1), ExitStack() as stack:
        counters = {name: partial(map, rule) for name, rule in OURS.items()}
        counters |= {name: stack.enter_context(peer(name)) for name in PEERS}
        for title, families in {"Family": FAMILIES, "Held-out family": HELD_OUT}.items():
            print_header("Rank exactly right, %", (title, *counters))
            rows = [score(name, family, counters) for name, family in families.items()]
            print_row("**mean**", *[f"**{mean:.1f}**" for mean in np.nanmean(rows, axis=0)])


def can_run(rule: str, table: np.ndarray) -> bool:
    """Two peers need more rows than columns, and horns hangs in a process pool on ordinal data."""
    if rule == "horns" and np.array_equal(table, table.round()):
        return False
    return rule not in ("mle", "horns") or len(table) > table.shape[1]


def score(title: str, family: Family, counters: dict[str, Counter]) -> np.ndarray:
    """Print and return one family's row."""
    tables = draw(title, family, TABLES)
    row = np.full(len(counters), np.nan)
    for j, (name, counter) in enumerate(counters.items()):
        if can_run(name, tables[0]):
            percent = 100 if tables[0].size <= SMALL_CELLS else PERCENT_OF_TABLES.get(name, 100)
            seen = tables[: TABLES * percent // 100]
            row[j] = 100 * np.mean([k == family.rank for k in counter(seen)])
    print_row(title, *["–" if np.isnan(share) else f"{share:.0f}" for share in row])
    return row


def false_alarms() -> None:
    """The percentage of noise tables in which choose_rank finds a component, at alpha = 0.05."""
    print_header("False alarms, %", ("Noise", *[f"{n} × {p}" for n, p in NOISE_SHAPES]))
    for name, noise in NOISES.items():
        cells = []
        for n, p in NOISE_SHAPES:
            tables = draw(name, Family(n, p, noise=noise), 2 * TABLES)
            usable = [table for table in tables if np.count_nonzero(np.ptp(table, axis=0)) > 1]
            cells.append(f"{100 * np.mean([rules.choose_rank(x) > 0 for x in usable]):.1f}")
        print_row(name, *cells)


def speed() -> None:
    strengths = np.linspace(20, 4, 15).tolist()
    tables = {
        "15 components": Family(1250, 450, strengths).sample(0),
        "NCI60": lp.datasets.nci60().to_numpy(),
        "digits": lp.datasets.digits().to_numpy(dtype=float),
        "tall": Family(100_000, 50, [10 * strength for strength in strengths]).sample(0),
        "wide": Family(100, 50_000, strengths).sample(0),
    }
    print_header("`choose_rank`", ("Table", "Size", "Count", "Time", "In thin SVDs", "Peak MB"))
    for name, table in tables.items():
        work = partial(rules.choose_rank, table)
        seconds, count = best_time(work, repeats=3)
        one_svd, _ = best_time(partial(np.linalg.svd, table, full_matrices=False), repeats=3)
        size, memory = "{:,} × {:,}".format(*table.shape), f"{peak_megabytes(work):.0f}"
        print_row(name, size, count, duration(seconds), f"{seconds / one_svd:.0f}", memory)


if __name__ == "__main__":
    run_parts(accuracy, false_alarms, speed)
