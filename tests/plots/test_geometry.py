import numpy as np
import pytest
from matplotlib.figure import Figure

from lecture_pca.plots import geometry

POINTS = np.random.default_rng(0).standard_normal((30, 2)) @ [[2, 1], [0, 0.5]] + [5, -3]


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.mark.parametrize(("perpendicular", "normal_to"), [(True, [1, 0.7]), (False, [1, 0])])
def test_residuals_meet_the_line_at_the_stated_angle(ax, perpendicular, normal_to):
    geometry.residuals(POINTS, 0.7, perpendicular=perpendicular, names=("x", "y"), ax=ax)
    starts, feet = np.transpose(ax.collections[0].get_segments(), (1, 0, 2))
    assert np.allclose(starts, POINTS)
    assert np.allclose((feet - POINTS.mean(axis=0)) @ [-0.7, 1], 0)
    assert np.allclose((starts - feet) @ normal_to, 0)


def test_triangle_shows_the_first_two_weights_coloured_by_variance(ax):
    weights = np.array([[1, 0.25, 0.75], [0.5, 0.7, 0.8]])
    dots = geometry.weight_triangle(weights, np.array([3.0, 2.0]), ax=ax).collections[0]
    assert np.allclose(dots.get_offsets(), weights[:, :2])
    assert list(dots.get_array()) == [3, 2]


def test_only_the_uncentred_line_is_anchored_at_the_origin(ax):
    centred, uncentred, _ = geometry.centring(POINTS, *np.eye(2), ax=ax).lines
    assert np.allclose(centred.get_xy1(), POINTS.mean(axis=0))
    assert np.allclose([uncentred.get_xy1(), uncentred.get_xy2()], [[0, 0], [0, 1]])


def test_each_bar_stands_beside_its_name(ax):
    geometry.loading_bars(np.array([0.6, -0.8]), ["a", "b"], ax=ax)
    names = {label.get_position()[1]: label.get_text() for label in ax.get_yticklabels()}
    drawn = {names[round(bar.get_center()[1])]: bar.get_width() for bar in ax.patches}
    assert drawn == {"a": 0.6, "b": -0.8}


def test_images_keep_their_row_and_orientation(ax):
    images = np.arange(12.0).reshape(3, 4)
    mosaic = geometry.image_rows({"top": -images, "bottom": images}, ax=ax).images[0]
    assert mosaic.get_array()[5:7, 9:11].tolist() == [[8, 9], [10, 11]]
    assert mosaic.get_clim() == (0, 11)


def test_principal_line_follows_the_top_eigenvector(ax):
    line = geometry.principal_line(POINTS, ax=ax).lines[0]
    top = np.linalg.eigh(np.cov(POINTS.T)).eigenvectors[:, -1]
    assert np.allclose(line.get_xy1(), POINTS.mean(axis=0))
    assert abs(np.subtract(line.get_xy2(), line.get_xy1()) @ top) == pytest.approx(1)
