"""Each fast null must have the law of the plain loop that it replaces."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.stats import chisquare, ks_2samp

import lecture_pca as lp
from lecture_pca.inference.shuffling import shuffle_rows

PLAIN = {
    "permutation": lambda data, rng: rng.permuted(data, axis=0),
    "gaussian": lambda data, rng: rng.standard_normal(data.shape),
    "signflip": lambda data, rng: (data - data.mean(axis=0)) * rng.choice([-1, 1], data.shape),
}


class FewRandomBits:
    """A generator whose keys have one random bit, so that nearly all of them tie."""

    def __init__(self):
        self.source = np.random.default_rng(0)
        self.random = self.source.random

    def integers(self, *args, **options):
        return self.source.integers(*args, **options) & np.uint64(0x8000_0000_8000_0000)


@pytest.mark.parametrize("null", PLAIN)
@pytest.mark.parametrize("shape", [(15, 4), (5, 12), (6, 5)])
def test_null_spectra_match_a_plain_loop(null, shape):
    rng = np.random.default_rng(1)
    data = rng.exponential(size=shape)
    plain = [np.linalg.eigvalsh(np.corrcoef(PLAIN[null](data, rng).T))[::-1] for _ in range(999)]
    fast = lp.parallel_analysis(data, null=null).null_eigenvalues
    for ours, theirs in zip(fast.T, np.transpose(plain), strict=False):
        assert ks_2samp(ours, theirs).pvalue > 1e-4


@pytest.mark.parametrize("rng", [np.random.default_rng(0), FewRandomBits()], ids=["plain", "ties"])
def test_every_order_is_equally_likely_and_rows_are_independent(rng):
    out = np.empty((20_000, 2, 3))
    shuffle_rows(np.arange(6.0).reshape(2, 3), rng, out)
    counts = np.unique(out.reshape(-1, 6), axis=0, return_counts=True)[1]
    assert len(counts) == 36
    assert chisquare(counts).pvalue > 1e-3


@pytest.mark.parametrize("n", [2, 255, 256, 257, 8192, 8193])
def test_shuffling_keeps_each_row_whole(n):
    rows, out = np.arange(3.0 * n).reshape(3, n), np.empty((9, 3, n))
    shuffle_rows(rows, np.random.default_rng(0), out)
    assert_array_equal(np.sort(out), np.broadcast_to(rows, out.shape))
    assert not np.array_equal(out, np.sort(out))
