"""Figures must show the numbers that they are given. The chapters draw every kind of them."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

import kmeans_lib as km
from kmeans_lib import datasets, viz
from kmeans_lib.viz.style import color
from kmeans_lib.viz.trees import tree_layout

X = np.array([[1, 2], [2, 4], [3, 3], [8, 6], [10, 8], [12, 4]])
RESULT = km.lloyd(X, X[:2])

pytestmark = pytest.mark.usefixtures("off_screen")


def test_each_cluster_is_drawn_with_its_own_points_and_center():
    ax = viz.clusters(X, RESULT.labels, RESULT.centers)
    drawn = [collection.get_offsets().tolist() for collection in ax.collections]
    assert drawn == [X[:3].tolist(), X[3:].tolist(), [[2, 3], [10, 6]]]
    assert ax.get_aspect() == 1


@pytest.mark.parametrize(("p", "owner"), [(1, 0), (np.inf, 1)])
def test_cells_follow_the_metric(p, owner):
    # From the origin, these centers are 3 and 4 away by taxi, but 3 and 2 by largest gap.
    ax = viz.clusters(
        [[-3, -3], [3, 3]], None, [[3, 0], [-2, 2]], cells=True, metric=km.Minkowski(p)
    )
    at_origin = ax.images[0].get_array()[250, 250, :3]
    assert plt.matplotlib.colors.to_hex(at_origin.tolist()).upper() == color(owner)


def test_the_squares_add_up_to_the_sse():
    (ax,) = viz.panels()
    viz.squares(X, RESULT.labels, RESULT.centers, ax=ax, title="")
    corners = [patch.get_xy().T for patch in ax.patches]
    assert sum(abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 for x, y in corners) == pytest.approx(20)


def test_a_parent_stands_above_and_between_its_halves():
    result = km.bisect(datasets.sixty_cities(), 8)
    places = tree_layout(result)
    assert sorted(places[leaf][0] for leaf in result.leaves) == list(range(8))
    for parent, (left, right) in result.tree:
        assert places[left][0] < places[parent][0] < places[right][0]
        assert places[parent][1] < min(places[left][1], places[right][1])


def test_a_globe_has_east_to_the_right_and_hides_its_far_side():
    ax = viz.globe([[0, 30], [0, 60], [30, 30], [0, -150]], above=(0, 30))
    seen = np.ma.filled(ax.collections[0].get_offsets(), np.nan)
    assert seen[:3] == pytest.approx(np.array([[0, 0], [0.5, 0], [0, 0.5]]))
    assert np.isnan(seen[3]).all()


def test_a_flat_map_puts_longitude_across():
    assert viz.world_map([[10, 200]]).collections[0].get_offsets().tolist() == [[-160, 10]]


def test_a_title_is_text_and_not_a_formula():
    ax = viz.clusters(X, title=r"$\cost$ in $", names=("$a_$", "$b^$"))
    ax.figure.canvas.draw()
    assert ax.get_title("left") == r"$\cost$ in $"


def test_points_in_three_columns_are_refused():
    with pytest.raises(ValueError, match="choose two"):
        viz.clusters(np.eye(3))
