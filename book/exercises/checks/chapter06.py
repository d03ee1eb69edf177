"""The checks of worksheet 6."""

from itertools import combinations

import numpy as np

import kmeans_lib as km

from .kinds import Case, Function, Sheet, Value, and_magnified
from .matching import in_any_order

CLUSTERS = [0] * 20, [3] * 20, [7] * 5
MERGES = [km.lloyd(a + b, [0]) for a, b in combinations(CLUSTERS, 2)]

VALUES = [0, 2, 10, 12, 19, 21]
BEFORE = km.lloyd(VALUES, [6, 20])
SPLIT = km.split_costliest(VALUES, BEFORE.centers)


def draw_clusters(rng: np.random.Generator) -> Case:
    sizes, centers = rng.integers(1, 30, 6), rng.normal(0, 5, (6, 3))
    left = km.merge_cheapest(centers, centers, weights=sizes).centers
    gone = [j for j, center in enumerate(centers) if not np.isclose(left, center).all(1).any()]
    return Case({"sizes": sizes, "centers": centers}, gone)


def draw_deletions(rng: np.random.Generator) -> Case:
    X = rng.normal(0, 5, (9, 3))
    without = np.array([km.assign(X, np.delete(X[:4], j, axis=0)).cost for j in range(4)])
    return Case({"X": X, "centers": X[:4]}, without - km.assign(X, X[:4]).cost)


CHECKS: Sheet = {
    "6.1": {
        "rises": Value(
            [merge.cost for merge in MERGES],
            {"the distances between the centers are not squared.": [30, 28, 16]},
            in_any_order,
        ),
        "center": Value(
            min(MERGES, key=lambda merge: merge.cost).centers,
            {
                "that is halfway between the centers, but the larger cluster pulls harder.": 5,
                "you merged the nearest pair, and not the cheapest.": 1.5,
            },
        ),
    },
    "6.2": {
        "costs": Value(
            [BEFORE.cost, SPLIT.cost, km.merge_cheapest(VALUES, SPLIT.centers).cost],
            {"your merge undoes the split, and another pair is cheaper.": [106, 6, 106]},
        )
    },
    "6.3": {
        "cheapest_pair": Function(
            [
                Case(
                    {"sizes": np.array([1, 50, 50]), "centers": [[6], [0], [2]]},
                    [0, 2],
                    {
                        "it merges a cluster with itself.": [0, 0],
                        "it picks the nearest centers, whatever the sizes.": [1, 2],
                    },
                ),
                Case(
                    {"sizes": np.array([8, 8, 1]), "centers": [[0], [2], [7]]},
                    [0, 1],
                    {"the distance is not squared, or the sizes' factor is not Claim 4's.": [1, 2]},
                ),
                *and_magnified(
                    Case(
                        {"sizes": np.array([100, 100, 1, 1]), "centers": [[0], [2], [50], [60]]},
                        [2, 3],
                    ),
                    "centers",
                ),
                Case({"sizes": np.array([2, 2, 2]), "centers": [[0], [0.02], [0.03]]}, [1, 2]),
                # The nearest pair has neither the least largest gap nor the least sum of gaps.
                Case(
                    {
                        "sizes": np.full(6, 2),
                        "centers": [
                            [0, 0, 0],
                            [4, 4, 4],
                            [50, 0, 0],
                            [50, 0, 7],
                            [0, 50, 0],
                            [3, 53, 5],
                        ],
                    },
                    [4, 5],
                ),
                *(
                    Case({"sizes": np.array(sizes), "centers": [[0], [11], [50], [60]]}, [2, 3])
                    for sizes in ([2, 20, 20, 2], [20, 2, 2, 20])
                ),
            ],
            draw_clusters,
            in_any_order,
        )
    },
    "6.4": {
        "deletion_rises": Function(
            [
                *and_magnified(
                    Case(
                        {"X": [[0], [2], [10], [20]], "centers": [[10], [20], [1]]},
                        [81, 100, 162],
                        {"it does not subtract what the points pay now.": [81, 100, 164]},
                    ),
                    "X",
                    "centers",
                    power=2,
                ),
                Case(
                    {"X": [[0], [2], [10]], "centers": [[1], [10], [50]]},
                    [162, 81, 0],
                    {"a center with no points needs an entry too.": [162, 81]},
                ),
                Case({"X": [[0], [4], [10]], "centers": [[1], [10]]}, [126, 81]),
            ],
            draw_deletions,
        )
    },
}
