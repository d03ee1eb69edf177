"""The checks of worksheet 4."""

from itertools import permutations

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import rand_score

import kmeans_lib as km

from .kinds import Case, Function, Sheet, Value, and_magnified

OURS, THEIRS = np.array([0, 0, 0, 0, 0, 1, 1, 2, 2]), np.array([1, 1, 1, 2, 2, 1, 1, 0, 0])
WITH_OUTLIER = np.array([[0.0], [1], [2], [3], [10], [11], [10_000]])


def labelings(labels: list[int], other: list[int], same: bool, mistake: str) -> Case:
    return Case({"labels": np.array(labels), "other": np.array(other)}, same, {mistake: not same})


def draw_labelings(rng: np.random.Generator) -> Case:
    labels = rng.integers(3, size=7)
    other = rng.integers(5, size=3)[labels]
    return Case({"labels": labels, "other": other}, rand_score(labels, other) == 1)


def draw_plan(rng: np.random.Generator) -> Case:
    X, centers = rng.normal(0, 5, (7, 3)), rng.normal(0, 5, (5, 3))
    return Case({"X": X, "centers": centers}, km.assign(X, centers, metric=km.TotalDistance()).cost)


def draw_lookup(rng: np.random.Generator) -> Case:
    X, row = rng.permutation(np.argwhere(np.ones((2, 2, 2)))), rng.integers(8)
    return Case({"X": X, "point": X[row]}, row)


CHECKS: Sheet = {
    "4.1": {
        "agree": Value(
            max((np.array(names)[THEIRS] == OURS).sum() for names in permutations(range(3))),
            {
                "you took the largest entry first, and it blocks a better pairing.": 5,
                "you paired two of ours with the same cluster of theirs.": 7,
                "you compared the labels without renaming them.": 2,
            },
        )
    },
    "4.2": {
        "same_clustering": Function(
            [
                Case({"labels": np.array([0, 0, 1]), "other": np.array([0, 0, 1])}, True),
                labelings([0, 0, 1], [1, 1, 0], True, "it compares the numbers themselves."),
                labelings([0, 1, 2], [0, 0, 1], False, "it tests only one direction."),
                labelings([0, 0, 1], [0, 1, 2], False, "it tests only one direction."),
                labelings([0, 0, 1, 1], [0, 1, 0, 1], False, "it only counts clusters or sizes."),
                Case({"labels": np.array([7, 30, 7]), "other": np.array([12, 5, 12])}, True),
            ],
            draw_labelings,
        )
    },
    "4.3": {
        "inertia": Value(
            KMeans(3, init=WITH_OUTLIER[[0, 1, 6]], n_init=1).fit(WITH_OUTLIER).inertia_,
            {
                "you ran the loop to its end. Compare the first move with the threshold.": 5.5,
                "you stopped at the right centers, but it then assigns once more.": 89.2,
            },
        )
    },
    "4.4": {
        "total": Function(
            and_magnified(
                Case(
                    {"X": [[0, 0], [3, 4], [10, 2]], "centers": [[0, 0], [10, 0]]},
                    7,
                    {
                        "it adds up the last point's distances to all the centers.": 12.198,
                        "that is the SSE. The total distance has no squares.": 29,
                    },
                ),
                "X",
                "centers",
                power=1,
            ),
            draw_plan,
        )
    },
    "4.5": {
        "row_of": Function(
            [
                Case(
                    {"X": [[1, 2], [5, 9], [1, 9]], "point": [1, 9]},
                    2,
                    {"a row still counts as found when one coordinate matches.": 0},
                ),
                Case(
                    {"X": [[500_000, 1], [500_001, 1]], "point": [500_001, 1]},
                    1,
                    {"it accepts a row that is only partly or nearly equal.": 0},
                ),
                Case({"X": [[2, 1], [1, 2], [1, 2]], "point": [1, 2]}, 1),
            ],
            draw_lookup,
        )
    },
}
