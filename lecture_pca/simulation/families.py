"""Families of tables whose rank is known, for scoring the rules (Chapter 9).

A strength is a multiple of the detection threshold √(p/n), so anything above 1 can be found in
a large enough table. `choose_rank` was developed on `FAMILIES` and `NOISES`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..support.types import FloatArray, RandomSource
from ..support.validation import check_count, check_positive

# A generator and a shape in, a matrix of that shape out.
Noise = Callable[[Generator, int, int], FloatArray]
Directions = Callable[[Generator, int, int], FloatArray]


def gaussian(rng: Generator, n: int, p: int) -> FloatArray:
    """Independent standard normal entries."""
    return rng.standard_normal((n, p))


def student(degrees: float) -> Noise:
    """Student's t, scaled to variance one if it has a variance."""
    deviation = np.sqrt(degrees / (degrees - 2)) if degrees > 2 else 1.0
    return lambda rng, n, p: rng.standard_t(degrees, (n, p)) / deviation


def unequal_columns(rng: Generator, n: int, p: int) -> FloatArray:
    """Gaussian columns with variances uniform on 0.2 to 1.8."""
    return gaussian(rng, n, p) * np.sqrt(rng.uniform(0.2, 1.8, p))


def unequal_rows(sigma: float, noise: Noise = gaussian) -> Noise:
    """`noise` with each row multiplied by a lognormal number."""
    return lambda rng, n, p: noise(rng, n, p) * rng.lognormal(0, sigma, (n, 1))


def tripled_rows(rng: Generator, n: int, p: int) -> FloatArray:
    """Gaussian noise with its first tenth of rows multiplied by three."""
    return gaussian(rng, n, p) * np.where(np.arange(n) < n // 10, 3.0, 1.0)[:, None]


def exponential(rng: Generator, n: int, p: int) -> FloatArray:
    """Skewed entries of mean zero and variance one."""
    return rng.exponential(size=(n, p)) - 1


def lognormal(rng: Generator, n: int, p: int) -> FloatArray:
    """Entries that are both skewed and heavy-tailed."""
    return rng.lognormal(size=(n, p))


def binary(low: float, high: float) -> Noise:
    """Zeros and ones, each column with its own chance of a one between `low` and `high`."""
    return lambda rng, n, p: (rng.random((n, p)) < rng.uniform(low, high, p)).astype(float)


def counts(low: float, high: float) -> Noise:
    """Poisson counts, each column with its own mean, log-uniform between `low` and `high`."""
    return lambda rng, n, p: rng.poisson(low * (high / low) ** rng.random(p), (n, p)).astype(float)


def random_directions(rng: Generator, p: int, k: int) -> FloatArray:
    """k orthonormal columns, uniformly distributed."""
    return np.linalg.qr(rng.standard_normal((p, k))).Q


def blocks(rng: Generator, p: int, k: int) -> FloatArray:
    """k unit columns, each constant on its own block of variables."""
    member = np.arange(p)[:, None] * k // p == np.arange(k)
    return member / np.sqrt(member.sum(axis=0))


def mixed_units(rng: Generator, table: FloatArray) -> FloatArray:
    """Multiply each column by a number log-uniform between 0.01 and 100."""
    return table * 10 ** rng.uniform(-2, 2, table.shape[1])


def five_levels(rng: Generator, table: FloatArray) -> FloatArray:
    """Cut each column into the answers 1 to 5."""
    return 1.0 + np.digitize(table / table.std(axis=0), [-1.5, -0.5, 0.5, 1.5])


@dataclass(frozen=True)
class Family:
    """Tables of n × p: scores along some directions, plus noise, then a finish."""

    n: int = 400
    p: int = 100
    strengths: Sequence[float] = ()
    noise: Noise = gaussian
    directions: Directions = random_directions
    finish: Callable[[Generator, FloatArray], FloatArray] | None = None
    scores: Noise = gaussian

    def __post_init__(self) -> None:
        check_count(self.n, "n", minimum=1)
        check_count(self.p, "p", minimum=max(1, len(self.strengths)))
        for strength in self.strengths:
            check_positive(strength, "Each strength", allow_zero=True)

    @property
    def rank(self) -> int:
        """The true number of components."""
        return int(np.count_nonzero(self.strengths))

    def sample(self, rng: RandomSource = None) -> FloatArray:
        """Draw one table."""
        generator = np.random.default_rng(rng)
        table = self.noise(generator, self.n, self.p)
        if k := len(self.strengths):
            variances = np.asarray(self.strengths) * np.sqrt(self.p / self.n)
            scores = self.scores(generator, self.n, k) * np.sqrt(variances)
            table = table + scores @ self.directions(generator, self.p, k).T
        return table if self.finish is None else self.finish(generator, table)


FAMILIES = {
    "noise": Family(),
    "noise, wide": Family(100, 500),
    "noise, small": Family(50, 8),
    "weak": Family(strengths=(3, 2.5, 2)),
    "wide": Family(100, 500, (4, 3, 2.5)),
    "shadowed": Family(strengths=(200, 4, 3)),
    "many": Family(strengths=np.linspace(20, 4, 15).tolist()),
    "unequal columns": Family(strengths=(6, 4, 3), noise=unequal_columns),
    "unequal columns, noise": Family(noise=unequal_columns),
    "unequal columns, shadowed": Family(strengths=(200, 5, 4), noise=unequal_columns),
    "unequal rows": Family(strengths=(8, 6, 5), noise=unequal_rows(0.5)),
    "heavy tails": Family(strengths=(6, 4, 3), noise=student(5)),
    "mixed units": Family(strengths=(6, 4, 3), finish=mixed_units),
    "questionnaire": Family(500, 25, (20, 15, 12, 10, 8), directions=blocks, finish=five_levels),
    "small": Family(150, 9, (16, 12, 10), directions=blocks),
    "small and faint": Family(80, 10, (5, 4), directions=blocks),
}

NOISES: dict[str, Noise] = {
    "Gaussian": gaussian,
    "Student t, 3": student(3),
    "Cauchy": student(1),
    "exponential": exponential,
    "lognormal": lognormal,
    "coin flips": binary(0.5, 0.5),
    "rare ones": binary(0.01, 0.2),
    "five levels": lambda rng, n, p: five_levels(rng, exponential(rng, n, p)),
    "sparse counts": counts(0.005, 0.5),
    "unequal columns": unequal_columns,
    "unequal rows": unequal_rows(0.5),
    "tripled rows": tripled_rows,
    "very unequal, skewed": unequal_rows(1.0, exponential),
}
