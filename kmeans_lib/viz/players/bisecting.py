"""Bisecting, a split at a time."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from kmeans_lib.bisecting import Bisection, numbering
from kmeans_lib.splitting import Group
from kmeans_lib.support.arrays import Indices
from kmeans_lib.support.validation import as_points
from kmeans_lib.viz.players.film import Frame, check_clusters, draw_frame, film
from kmeans_lib.viz.players.plane import Plane
from kmeans_lib.viz.players.player import Player
from kmeans_lib.viz.players.wording import amount, cost_change, plural
from kmeans_lib.viz.style import panels
from kmeans_lib.viz.trees import tree, tree_layout


def play_bisect(X: ArrayLike, result: Bisection) -> Player:
    """Play the result of ``bisect(X, k)``, for k up to 50, with its tree growing beside the points.

    Each split shows the tree's own groups. The last frame labels the points by nearest center.
    """
    if not isinstance(result, Bisection):
        raise TypeError(f"result must come from km.bisect, but it is a {type(result).__name__}.")
    check_clusters(result.k)
    if not np.array_equal(as_points(X), result._problem.X):
        raise ValueError("X is not the data that result came from: pass the X that km.bisect got.")
    plane, numbers = Plane(result._problem), numbering(result.root, result.tree)
    frames = list(_frames(result, numbers, plane))
    still = partial(_draw_still, plane, frames[-2], result)
    nodes = _nodes(result, numbers)
    return film(
        "bisecting, split by split", plane, frames, still, fades=True, tree=nodes, delay=1500
    )


def _frames(result: Bisection, numbers: dict[Group, int], plane: Plane) -> Iterator[Frame]:
    labels: Indices = np.zeros_like(result.labels)
    leaves, cost = {0: result.root}, result.root.cost
    text = (
        f"One cluster holds {plural(len(result.root.rows), 'point')}, at a cost of {amount(cost)}."
    )
    yield Frame("k = 1.", text, result.root.center[None], labels[plane.rows], 0, cost, borders=None)
    for k, (parent, halves) in enumerate(result.tree, 2):
        leaves |= {numbers[half]: half for half in halves}
        labels[halves[1].rows] = k - 1
        old, cost = cost, sum(leaf.cost for leaf in leaves.values())
        sizes = " and ".join(f"{len(half.rows):,}" for half in halves)
        text = f"A cluster of {len(parent.rows):,} splits into {sizes}. {cost_change(old, cost)}"
        centers, focus = (
            np.array([leaf.center for leaf in leaves.values()]),
            [numbers[parent], k - 1],
        )
        yield Frame(
            f"k = {k}.", text, centers, labels[plane.rows], k - 1, cost, focus=focus, borders=None
        )
    switched = np.count_nonzero((labels != result.labels)[result.root.rows])
    text = f"{plural(switched, 'point')} switched (ringed)." if switched else "None has to switch."
    text = f"Each point takes its nearest center. {text} {cost_change(cost, result.cost)}"
    labels = result.labels[plane.rows]
    yield Frame("Done.", text, result.centers, labels, result.k, result.cost, ringed=True)


def _nodes(result: Bisection, numbers: dict[Group, int]) -> list[dict[str, float]]:
    """The groups for tree.js. Each hangs from the frame of its birth to that of its split."""
    groups, places = list(numbers), tree_layout(result)
    parents = {half: groups.index(parent) for parent, halves in result.tree for half in halves}
    final_sizes = np.bincount(result.labels[result.root.rows], minlength=result.k)
    return [
        {
            "x": places[group][0],
            "depth": places[group][1] - 2,
            "born": (i + 1) // 2,
            "parent": parents.get(group, -1),
            "id": numbers[group],
            "size": len(group.rows),
            "finalSize": int(final_sizes[numbers[group]]),
        }
        for i, group in enumerate(groups)
    ]


def _draw_still(plane: Plane, grown: Frame, result: Bisection) -> None:
    """The tree beside its own groups, so that the counts agree."""
    left, right = panels(2, height=3.2)
    draw_frame(plane, replace(grown, focus=()), left, f"The leaves: cost {amount(grown.cost or 0)}")
    tree(result, ax=right)
