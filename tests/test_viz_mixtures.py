"""Pies must show the responsibilities that they are given, and outlines the bells."""

import numpy as np
import pytest
from matplotlib.colors import to_hex
from scipy.stats import multivariate_normal

from kmeans_lib import viz
from kmeans_lib.viz.style import color

X, CENTERS = [[0, 0], [4, 1], [9, 3]], [[1, 0], [8, 3]]
PARTS = [[0.96, 0.04], [0.25, 0.75], [0, 1]]

pytestmark = pytest.mark.usefixtures("off_screen")


def test_only_a_shared_point_is_a_pie_and_its_slices_are_its_responsibilities():
    wedges = viz.pies(X, PARTS, CENTERS).collections[-1]
    assert [to_hex(shade).upper() for shade in wedges.get_facecolor()] == [color(0), color(1)]
    turns = (np.arange(100) + 0.5) * 2 * np.pi / 100
    around = X[1] + 0.1 * np.column_stack([np.sin(turns), np.cos(turns)])
    assert [path.contains_points(around).sum() for path in wedges.get_paths()] == [25, 75]


def test_a_picture_may_have_no_pie():
    ax = viz.pies(X, [[1, 0], [0, 1], [0, 1]], CENTERS)
    ax.figure.canvas.draw()
    assert len(ax.collections[-1].get_paths()) == 0


def test_a_bell_is_outlined_at_two_deviations_in_the_first_two_columns():
    covariance = np.array([[9, 2, 1], [2, 1, 0], [1, 0, 5]])
    normals = [multivariate_normal([*center, 7], covariance) for center in CENTERS]
    ax = viz.bells(np.column_stack([X, [5, 6, 7]]), PARTS, normals)
    for line, center in zip(ax.lines, CENTERS, strict=True):
        offsets = line.get_xydata() - center
        assert (offsets @ np.linalg.inv(covariance[:2, :2]) * offsets).sum(1) == pytest.approx(4)
    assert ax.get_xlim()[0] < -5 and ax.get_xlim()[1] > 14


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        (np.transpose(PARTS), "a row for each of 3 points"),
        ([[1, 0], [0.5, 0.4], [0, 1]], "at row 1: make each row add up to 1"),
        ([[1, 0], [0, 1], [-1, 2]], "at row 2: .* no negative"),
    ],
)
def test_refusals_name_the_cause(parts, reason):
    with pytest.raises(ValueError, match=reason):
        viz.pies(X, parts, CENTERS)
