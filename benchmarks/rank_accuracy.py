"""Score every rule for counting components on tables of known rank.

python -m benchmarks.rank_accuracy [accuracy] [false-alarms] [speed]
"""

import argparse
import json
import subprocess
import tempfile
import time
import tracemalloc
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
# A slow rule sees only the first so many percent of the tables.
PERCENT_OF_TABLES = {"PA": 20, "mle": 5, "horns": 5, "screenot": 20, "optht": 20}
TALL_ONLY = ("mle", "horns")
NOISE_SHAPES = ((10, 3), (100, 2), (50, 8), (30, 30), (200, 50), (8, 300), (40, 400), (2000, 10))


def draw(name: str, family: Family, count: int) -> list[np.ndarray]:
    """The same tables on every run, independent of those of any other family."""
    seed = zlib.crc32(f"{name} {family.n} {family.p}".encode())
    return [family.sample(np.random.default_rng([seed, i])) for i in range(count)]


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print_row("---", *["--:"] * (len(cells) - 1))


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


def accuracy(count: int) -> None:
    """The percentage of tables whose rank each rule finds exactly."""
    with ExitStack() as stack:
        counters = {name: partial(map, rule) for name, rule in OURS.items()}
        counters |= {name: stack.enter_context(peer(name)) for name in PEERS}
        for title, families in {"Family": FAMILIES, "Held-out family": HELD_OUT}.items():
            print_header(title, *counters)
            rows = [score(name, family, counters, count) for name, family in families.items()]
            print_row("**mean**", *[f"**{mean:.1f}**" for mean in np.nanmean(rows, axis=0)])
            print()


def score(title: str, family: Family, counters: dict[str, Counter], count: int) -> np.ndarray:
    """Print and return one family's row."""
    tables = draw(title, family, count)
    row = np.full(len(counters), np.nan)
    for j, (name, counter) in enumerate(counters.items()):
        if name not in TALL_ONLY or family.n > family.p:
            seen = tables[: max(1, count * PERCENT_OF_TABLES.get(name, 100) // 100)]
            row[j] = 100 * np.mean([k == family.rank for k in counter(seen)])
    print_row(title, *["–" if np.isnan(share) else f"{share:.0f}" for share in row])
    return row


def false_alarms(count: int) -> None:
    """The percentage of noise tables in which choose_rank finds a component, at alpha = 0.05."""
    print_header("Noise", *[f"{n} × {p}" for n, p in NOISE_SHAPES])
    for name, noise in NOISES.items():
        cells = []
        for n, p in NOISE_SHAPES:
            tables = draw(name, Family(n, p, noise=noise), count)
            usable = [table for table in tables if np.count_nonzero(np.ptp(table, axis=0)) > 1]
            cells.append(f"{100 * np.mean([rules.choose_rank(x) > 0 for x in usable]):.1f}")
        print_row(name, *cells)


def speed() -> None:
    """Processor time on one thread, beside that of one thin SVD of the same table."""
    strengths = np.linspace(20, 4, 15).tolist()
    tables = {
        "15 components": Family(1250, 450, strengths).sample(0),
        "NCI60": lp.datasets.nci60().to_numpy(),
        "digits": lp.datasets.digits().to_numpy(dtype=float),
        "tall": Family(100_000, 50, [10 * strength for strength in strengths]).sample(0),
        "wide": Family(100, 50_000, strengths).sample(0),
    }
    lp.choose_rank(FAMILIES["small"].sample(0))
    print_header("Table", "Size", "Count", "Seconds", "In SVDs", "Peak MB")
    for name, table in tables.items():
        tracemalloc.start()
        start = time.process_time()
        count = rules.choose_rank(table)
        seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        start = time.process_time()
        np.linalg.svd(table, full_matrices=False)
        ratio = seconds / (time.process_time() - start)
        size = "{:,} × {:,}".format(*table.shape)
        print_row(name, size, count, f"{seconds:.1f}", f"{ratio:.0f}", f"{peak / 1e6:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="which tables to print (default: all)")
    parser.add_argument("--tables", type=int, default=200, help="tables for each family")
    args = parser.parse_args()
    parts = {
        "accuracy": partial(accuracy, args.tables),
        "false-alarms": partial(false_alarms, 2 * args.tables),
        "speed": speed,
    }
    if unknown := set(args.parts) - set(parts):
        parser.error(f"unknown part {unknown.pop()!r}; choose from {', '.join(parts)}")
    with threadpool_limits(1):
        for name in args.parts or parts:
            print(f"\n## {name}\n")
            parts[name]()


if __name__ == "__main__":
    main()
