import numpy as np
import pytest
from matplotlib.figure import Figure

import lecture_pca as lp
from lecture_pca.plots import nulls

NOISE = np.random.default_rng(0).standard_normal((60, 5))


@pytest.fixture
def ax():
    return Figure().subplots()


def labelled(ax):
    handles, labels = ax.get_legend_handles_labels()
    return dict(zip(labels, handles, strict=True))


def test_scree_is_drawn_over_the_others_and_the_truth(ax):
    nulls.against_truth(np.array([2, 0.7, 0.3]), others=np.ones((4, 3)), ax=ax)
    drawn = labelled(ax)
    assert drawn["sample eigenvalues"].get_xydata().tolist() == [[1, 2], [2, 0.7], [3, 0.3]]
    assert list(drawn["true eigenvalues"].get_ydata()) == [1, 1]
    assert "4 other tables" in drawn and len(ax.lines) == 6


def test_heat_map_correlates_columns_and_hides_the_diagonal(ax):
    table = np.column_stack([NOISE[:, 0], 3 - 2 * NOISE[:, 0]])
    matrix = nulls.correlations(table, ax=ax).images[0].get_array()
    assert np.array_equal(matrix.mask, np.eye(2))
    assert matrix[0, 1] == pytest.approx(-1)


def test_margins_mark_each_variable_on_its_own_axis(ax):
    _, below, beside = nulls.with_margins(NOISE[:, :2], ("x", "y"), ax=ax).collections
    assert np.allclose(np.array(below.get_segments())[:, 0, 0], NOISE[:, 0])
    assert np.allclose(np.array(beside.get_segments())[:, 0, 1], NOISE[:, 1])


def test_ranks_count_from_one_and_split_at_the_number_kept(ax):
    result = lp.parallel_analysis(NOISE + NOISE[::-1, :1], n_resamples=99)
    drawn = labelled(nulls.rank_by_rank(result, ranks=range(1, 4), ax=ax))
    assert np.allclose(drawn["kept"].get_xydata(), [[1, result.eigenvalues[0]]])
    assert np.allclose(drawn["not kept"].get_ydata(), result.eigenvalues[1:3])
    assert np.allclose(np.array(drawn["threshold"].get_segments())[:, 0, 1], result.thresholds[:3])


def test_zero_components_can_be_drawn(ax):
    drawn = labelled(nulls.rank_by_rank(lp.parallel_analysis(NOISE, n_resamples=99), ax=ax))
    assert "kept" not in drawn and len(drawn["not kept"].get_xdata()) == 5
