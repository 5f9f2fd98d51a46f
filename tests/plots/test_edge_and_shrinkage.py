import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from lecture_pca.plots import edge, shrinkage


@pytest.fixture
def ax():
    return Figure().subplots()


def test_gaussian_has_the_moments_of_the_law(ax):
    assert edge.against_law([-1.0, 0.0], ax=ax) is ax
    law, gaussian = (
        [np.trapezoid(s**k * density, s) for k in range(3)]
        for s, density in (line.get_data() for line in ax.lines)
    )
    assert_allclose(law, gaussian, rtol=0.005)


def test_power_is_the_share_of_draws_at_each_strength(ax):
    edge.power([0, 1, 2], {"small": [[0, 0, 1], [0, 1, 1]]}, ax=ax)
    assert list(ax.lines[0].get_ydata()) == [0, 0.5, 1]


def test_keeping_overtakes_dropping_at_three_for_a_square_table(ax):
    shrinkage.keep_or_drop([1, 6], np.ones((2, 2)), np.ones((2, 2)), 1.0, ax=ax)
    (strengths, drop), (_, keep) = (line.get_data() for line in ax.lines[:2])
    assert_allclose(strengths[np.argmax(keep < drop)], 3, atol=0.02)


def test_digits_are_laid_out_one_table_to_a_strip(ax):
    digits = np.arange(3 * 64).reshape(3, 64)
    shrinkage.digit_rows({"clean": digits, "negative": -digits}, ax=ax)
    assert np.array_equal(ax.images[0].get_array()[11:19, 21:29], -digits[2].reshape(8, 8))
