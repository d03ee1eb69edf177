"""The checks of worksheet 3."""

import numpy as np

import kmeans_lib as km
from kmeans_lib.support.arrays import Floats

from .kinds import Case, Function, Sheet, Value, and_magnified
from .matching import in_any_order
from .samples import CLOUD, UNEVEN, centers_of, two_groups, whole_runs

D = np.ones((100, 1, 3)) - np.ones((4, 3))
UNSTARTED = "the first assignment passes for no change, so the centers are never updated."


def draw_run(rng: np.random.Generator) -> Case:
    X = two_groups(rng)
    return Case({"X": X, "centers": X[:2]}, km.lloyd(X, X[:2]).centers)


def capped_run(X: Floats, k: int, max_iter: int) -> Case:
    last = list(km.lloyd_steps(X, X[:k]))[: max_iter + 1][-1]
    inputs = {"X": X, "centers": X[:k], "max_iter": max_iter}
    return Case(inputs, (last.centers, last.labels, last.converged))


def draw_capped_run(rng: np.random.Generator) -> Case:
    return capped_run(two_groups(rng), 2, int(rng.integers(1, 4)))


def draw_members(rng: np.random.Generator) -> Case:
    X = rng.normal(0, 5, (16, 3))
    result = next(km.lloyd_steps(X, rng.normal(0, 3, (5, 3))))  # No cluster is empty.
    ranking = result.point_costs.argsort().tolist()
    inputs = {"X": X, "labels": result.labels, "centers": result.centers}
    return Case(inputs, [min(rows, key=ranking.index) for rows in result.clusters])


def draw_moves(rng: np.random.Generator) -> Case:
    old, lengths = rng.normal(0, 5, (3, 3)), rng.uniform(0, 1.25, 3)
    new = old + np.outer(lengths, [2 / 7, -3 / 7, 6 / 7])
    return Case({"old": old, "new": new, "tol": 1}, all(lengths <= 1))


def draw_empty_cluster(rng: np.random.Generator) -> Case:
    X, empty = rng.normal(0, 5, (12, 3)), rng.integers(5)
    centers = np.insert(X[:4], empty, 99, axis=0)
    means = centers_of(X, km.assign(X, X[:4]).clusters)
    inputs = {"X": X, "labels": km.assign(X, centers).labels, "centers": centers}
    revived = next(km.lloyd_steps(X, centers)).centers[empty]
    return Case(inputs, np.insert(means, empty, revived, axis=0))


def move(old: object, new: object, settled: bool, mistake: str) -> Case:
    return Case({"old": old, "new": new, "tol": 0.01}, settled, {mistake: not settled})


CHECKS: Sheet = {
    "3.1": {
        "first": Value(
            list(D.sum(axis=1).shape),
            {"you removed the columns, but they are axis 2. Axes count from 0.": [100, 4]},
        ),
        "second": Value(
            D.sum(axis=2).argmin(axis=0).size,
            {"that is the shape of the labels, but axis=0 removes the points.": 100},
        ),
    },
    "3.2": {
        "typical_rows": Function(
            [
                Case(
                    {
                        "X": [[9], [-3], [4.5], [7.5]],
                        "labels": np.array([1, 0, 1, 1]),
                        "centers": [[1], [7]],
                    },
                    [1, 3],
                    {
                        "you give a position within the cluster, and not a row of X.": [0, 2],
                        "the point nearest to a center can belong to another cluster.": [2, 3],
                    },
                ),
                *and_magnified(
                    Case(
                        {
                            "X": [[0, 3], [20, 1], [2, 2], [9, 9], [21, 0.5], [9, 11]],
                            "labels": np.array([2, 0, 2, 1, 0, 1]),
                            "centers": [[20, 0], [9, 10.5], [0, 0]],
                        },
                        [1, 5, 2],
                    ),
                    "X",
                    "centers",
                ),
            ],
            draw_members,
        )
    },
    "3.3": {
        "loop": Function(
            [
                *(
                    Case({"X": [[0], [2], [10], [12]], "centers": start}, end, {UNSTARTED: start})
                    for start, end in [
                        ([[12], [13]], [[1], [11]]),
                        ([[13], [12]], [[1], [11]]),
                        ([[0]], [[6]]),
                    ]
                ),
                *whole_runs("centers"),
            ],
            draw_run,
            in_any_order,
            allowed=["assign"],
        )
    },
    "3.4": {
        "settled": Function(
            [
                Case({"old": [[1, 2]], "new": [[1, 2]], "tol": 0.01}, True),
                Case({"old": [[1, 2]], "new": [[1.3, 2.4]], "tol": 0.01}, False),
                move([[9, 9]], [[5, 5]], False, "a move keeps its sign, so it can count as small."),
                move([[4, 4]], [[5, 3]], False, "moves in opposite directions cancel."),
                move([[1000]], [[1001]], False, "a move counts for less far from the origin."),
                move([[1], [2]], [[1], [3]], False, "every center must be still, not just one."),
                move([[1]], [[1.05]], False, "you compare a squared distance with tol."),
                Case({"old": [[1, 1]], "new": [[1.008, 1.008]], "tol": 0.01}, False),
                move([[1], [2]], [[1.008], [2.008]], True, "it adds up the centers' moves."),
                move([[0]], [[0.01]], True, "a move of exactly tol is no farther than tol."),
                Case({"old": [[0, 0]], "new": [[0.006, 0.006]], "tol": 0.01}, True),
                Case({"old": [[1, 1, 1]], "new": [[1, 1, 4]], "tol": 2}, False),
                Case({"old": [[1, 1, 1]], "new": [[1, 1, 4]], "tol": 5}, True),
            ],
            draw_moves,
        )
    },
    "3.5": {
        "update": Function(
            [
                Case(
                    {
                        "X": [[101], [100], [110], [111]],
                        "labels": np.array([0, 0, 0, 0]),
                        "centers": [[105], [500]],
                    },
                    [[105.5], [111]],
                    {
                        "the empty cluster's center still goes to the origin.": [105.5, 0],
                        "the mean of nothing is nan. Test for an empty cluster.": [105.5, np.nan],
                        "the empty cluster's center stays where it is of no use.": [105.5, 500],
                        "you measure from the new mean or the empty center.": [105.5, 100],
                    },
                ),
                Case(
                    {
                        "X": [[0, 0], [0, 2], [10, 0], [10, 6], [13, 0]],
                        "labels": np.array([1, 1, 2, 2, 2]),
                        "centers": [[50, 50], [0, 1], [10, 1]],
                    },
                    [[10, 6], [0, 1], [11, 2]],
                ),
                # The farthest point has neither the largest gap nor the largest sum of gaps.
                Case(
                    {
                        "X": [[0, 0, 7], [4, 4, 4], [2, 3, 6.5], [-6, -1, -0.5]],
                        "labels": np.array([0, 0, 0, 0]),
                        "centers": [[0, 0, 0], [50, 50, 50]],
                    },
                    [[0, 1.5, 4.25], [2, 3, 6.5]],
                ),
            ],
            draw_empty_cluster,
        )
    },
    "3.6": {
        "capped_loop": Function(
            [
                Case(
                    {"X": [[0], [1], [2], [3], [10], [11]], "centers": [[0], [1]], "max_iter": 1},
                    ([0, 5.4], [0, 0, 0, 1, 1, 1], False),
                    {
                        "the labels belong to the previous centers. End on an assignment.": (
                            [0, 5.4],
                            [0, 1, 1, 1, 1, 1],
                            False,
                        ),
                        "a run that is cut short has not converged.": (
                            [0, 5.4],
                            [0, 0, 0, 1, 1, 1],
                            True,
                        ),
                    },
                ),
                # This run needs exactly 8 updates.
                *(capped_run(UNEVEN, 3, max_iter) for max_iter in (7, 8, 9)),
                capped_run(CLOUD, 5, 20),
            ],
            draw_capped_run,
            allowed=["assign"],
        )
    },
}
