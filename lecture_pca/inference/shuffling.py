"""Shuffling many variables at once, which is most of the cost of a permutation test."""

import numpy as np

from ..support.types import FloatArray

# Longer rows leave a 32-bit key too few random bits.
LONGEST_SORTED = 2**13


def shuffle_rows(rows: FloatArray, rng: np.random.Generator, out: FloatArray) -> None:
    """Fill each matrix of the stack `out` with `rows`, every row in its own uniform random order.

    This is `rng.permuted(rows, axis=1)`, done by sorting random keys, which vector instructions
    make quicker. A key is random in its high bits and carries a position in its low bits.
    """
    p, n = rows.shape
    if n > LONGEST_SORTED:
        rng.permuted(np.broadcast_to(rows, out.shape), axis=-1, out=out)
        return
    low = np.uint32(2 ** (n - 1).bit_length() - 1)
    words = rng.integers(2**64, size=(out.size + 1) // 2, dtype=np.uint64)
    keys = words.view(np.uint32)[: out.size].reshape(-1, n)
    keys &= ~low
    keys |= np.arange(n, dtype=np.uint32)
    keys.sort(axis=1)
    _shuffle_ties(keys.reshape(-1), n, low, rng)
    keys &= low
    positions = keys.reshape(out.shape)
    positions += np.arange(0, p * n, n, dtype=np.uint32)[:, None]
    rows.take(positions, out=out, mode="clip")  # any mode but the default skips a copy


def _shuffle_ties(keys: np.ndarray, n: int, low: np.uint32, rng: np.random.Generator) -> None:
    """Keys with equal random bits sort by position; reorder them, so that no order is favoured."""
    tied = np.flatnonzero(keys[1:] ^ keys[:-1] <= low)
    if len(tied):
        members = np.union1d(tied, tied + 1)
        order = np.lexsort((rng.random(len(members)), keys[members] & ~low, members // n))
        keys[members] = keys[members[order]]
