import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from lecture_pca.plots import maps


@pytest.fixture
def ax():
    return FigureCanvasAgg(Figure()).figure.subplots()


def test_true_distances_run_along_the_horizontal_axis(ax):
    maps.distances(np.array([3.0, 5.0]), np.array([1.0, 4.0]), ax=ax)
    assert ax.lines[0].get_xydata().tolist() == [[3, 1], [5, 4]]
    assert ax.get_xlim() == ax.get_ylim()


def test_names_of_near_neighbours_do_not_collide(ax):
    points = np.array([[0, 0], [100, 100], [50, 50], [53, 50]])
    maps.places(points, ["Far", "Away", "Lyons", "Geneva"], ax=ax)
    assert [text.get_text() for text in ax.texts] == ["Far", "Away", "Lyons", "Geneva"]
    assert np.array_equal([text.xy for text in ax.texts], points)
    assert not ax.texts[2].get_window_extent().overlaps(ax.texts[3].get_window_extent())


def test_negative_eigenvalues_are_in_view_and_in_another_colour(ax):
    bars = maps.signed_eigenvalues(np.array([1, 0.1, -0.5]), ax=ax).patches
    assert [bar.get_height() for bar in bars] == [1, 0.1, -0.5]
    assert bars[0].get_facecolor() == bars[1].get_facecolor() != bars[2].get_facecolor()
    assert ax.get_ylim()[0] < -0.5


def test_waves_take_the_sign_of_their_prediction(ax):
    predicted = np.cos(np.outer(np.linspace(0, np.pi, 20), [1, 2]))
    maps.waves(predicted * [-2, 2], predicted, ax=ax)
    assert np.allclose([line.get_ydata() for line in ax.lines[:2]], 2 * predicted.T)


def test_trajectory_is_coloured_by_row(ax):
    scores = np.arange(9.0).reshape(3, 3)
    dots = maps.trajectory(scores, ax=ax).collections[0]
    assert np.array_equal(dots.get_offsets(), scores[:, :2])
    assert list(dots.get_array()) == [1, 2, 3]
