"""Families written after `choose_rank` was fixed, to score it on tables it was not tuned on.

Whoever tunes the method on these must write new ones.
"""

import numpy as np
from numpy.random import Generator

from ..support.types import FloatArray
from .families import (
    Family,
    blocks,
    exponential,
    five_levels,
    gaussian,
    mixed_units,
    random_directions,
    student,
    unequal_rows,
)


def _uniform(rng: Generator, n: int, p: int) -> FloatArray:
    return rng.uniform(-np.sqrt(3), np.sqrt(3), (n, p))


def _laplace_columns(rng: Generator, n: int, p: int) -> FloatArray:
    return rng.laplace(0, np.sqrt(0.5), (n, p)) * rng.lognormal(0, 0.4, p)


def _wild_cells(rng: Generator, n: int, p: int) -> FloatArray:
    return gaussian(rng, n, p) * np.where(rng.random((n, p)) < 0.005, 10, 1)


def _patchy(rng: Generator, n: int, p: int) -> FloatArray:
    """Variances that are not a row level times a column level."""
    return gaussian(rng, n, p) * np.sqrt(rng.gamma(1, 1, (n, 3)) @ rng.gamma(1, 1, (3, p)) / 3)


def _overdispersed(rng: Generator, n: int, p: int) -> FloatArray:
    return rng.negative_binomial(0.5, rng.uniform(0.05, 0.7, p), (n, p)).astype(float)


def _correlated_scores(rng: Generator, n: int, k: int) -> FloatArray:
    return np.sqrt(0.4) * gaussian(rng, n, 1) + np.sqrt(0.6) * gaussian(rng, n, k)


def _clusters(rng: Generator, n: int, k: int) -> FloatArray:
    """k + 1 groups at the corners of a simplex, with identity covariance."""
    corners = np.linalg.qr(np.eye(k + 1) - 1 / (k + 1)).Q[:, :k] * np.sqrt(k + 1)
    return corners[rng.integers(k + 1, size=n)]


def _few_variables(rng: Generator, p: int, k: int) -> FloatArray:
    """Each direction on twelve variables of its own."""
    directions = np.zeros((p, k))
    for j in range(k):
        directions[12 * j : 12 * (j + 1), j] = random_directions(rng, 12, 1)[:, 0]
    return directions


def _yes_or_no(rng: Generator, table: FloatArray) -> FloatArray:
    return (table / table.std(axis=0) > rng.uniform(-0.8, 0.8, table.shape[1])).astype(float)


def _poisson(rng: Generator, table: FloatArray) -> FloatArray:
    return rng.poisson(np.exp(0.4 * table + rng.uniform(0, 3, table.shape[1]))).astype(float)


def _floored(rng: Generator, table: FloatArray) -> FloatArray:
    return np.maximum(table, -0.7)


HELD_OUT = {
    "square": Family(200, 200, (5, 4, 3, 2.5), noise=_uniform),
    "halving strengths": Family(600, 120, (64, 32, 16, 8, 4)),
    "thirty components": Family(600, 150, np.linspace(30, 5, 30).tolist()),
    "genes": Family(60, 1500, (12, 8, 6, 4), noise=unequal_rows(0.3, _laplace_columns)),
    "Laplace, all unequal": Family(
        500, 120, (10, 7, 5, 4), noise=unequal_rows(0.4, _laplace_columns), finish=mixed_units
    ),
    "wild cells": Family(300, 80, (9, 7, 5), noise=_wild_cells),
    "patchy variances": Family(300, 80, (8, 6, 4), noise=_patchy),
    "heavy-tailed scores": Family(300, 80, (10, 6, 4), scores=student(4)),
    "five clusters": Family(250, 60, (12, 9, 6, 4), scores=_clusters, noise=exponential),
    "few variables each": Family(300, 120, (8, 6, 5), directions=_few_variables),
    "correlated factors": Family(
        1500, 36, (30,) * 6, directions=blocks, scores=_correlated_scores, finish=five_levels
    ),
    "yes or no": Family(800, 24, (30, 25, 20, 15), directions=blocks, finish=_yes_or_no),
    "Poisson counts": Family(500, 80, (12, 9, 6), finish=_poisson),
    "floor effect": Family(400, 40, (12, 9, 6), finish=_floored),
    "six columns": Family(120, 6, (12, 9), directions=blocks, finish=mixed_units),
    "short survey": Family(120, 16, (9, 7, 6), directions=blocks, finish=five_levels),
    "noise, overdispersed": Family(300, 60, noise=_overdispersed),
    "noise, patchy": Family(150, 150, noise=_patchy),
}
