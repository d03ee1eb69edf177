"""The checks of worksheet 7."""

from itertools import pairwise

import numpy as np

import kmeans_lib as km

from .kinds import Case, Function, Sheet, Value

VALUES = [0, 3, 6, 9, 30, 39]


def draw_values(rng: np.random.Generator) -> Case:
    x = rng.normal(0, 5, 7)
    return Case({"x": x}, min(km.lloyd(x, start).cost for start in pairwise(np.sort(x))))


def draw_split(rng: np.random.Generator) -> Case:
    after, parent = rng.permutation(np.arange(10) % 5), int(rng.integers(4))
    before = np.array([0, 1, 2, 3, parent])[after]
    halves = after[before == parent] // 4
    new = int(rng.integers(4, 9))
    after[after == 4] = new
    return Case({"labels": before, "parent": parent, "halves": halves, "new": new}, after)


CHECKS: Sheet = {
    "7.1": {
        "largest_cost": Value(
            km.bisect(VALUES, 3, split="largest_cost").cost,
            {"you split the side that gains most, and not the one that costs most.": 45},
        ),
        "best_gain": Value(
            km.bisect(VALUES, 3, split="best_gain").cost,
            {"that is the gain of the split. What is left after it?": 40.5},
        ),
    },
    "7.2": {
        "splits": Value(
            sum(0 in parent.rows for parent, _ in km.bisect(3 ** np.arange(8), 8).tree),
            {
                "that is the depth of an even tree. Where does the first cut fall?": 3,
                "a tree has one split fewer than it has leaves.": 8,
            },
        )
    },
    "7.3": {
        "relabel": Function(
            [
                Case(
                    {
                        "labels": np.array([0, 1, 1]),
                        "parent": 1,
                        "halves": np.array([0, 1]),
                        "new": 2,
                    },
                    [0, 1, 2],
                    {
                        "half 0 is renamed twice: to the parent's number, then to new.": [0, 2, 2],
                        "the halves are the other way around.": [0, 2, 1],
                    },
                ),
                Case(
                    {
                        "labels": np.array([2, 0, 1, 0, 3, 0]),
                        "parent": 0,
                        "halves": np.array([1, 0, 1]),
                        "new": 4,
                    },
                    [2, 4, 1, 0, 3, 4],
                ),
                Case(
                    {
                        "labels": np.array([2, 0, 2, 1]),
                        "parent": 2,
                        "halves": np.array([1, 0]),
                        "new": 3,
                    },
                    [3, 0, 2, 1],
                ),
                Case(
                    {
                        "labels": np.array([0, 3, 3]),
                        "parent": 3,
                        "halves": np.array([1, 0]),
                        "new": 2,
                    },
                    [0, 2, 3],
                    {
                        "it takes the next number, and not the one that it is given as `new`.": [
                            0,
                            4,
                            3,
                        ]
                    },
                ),
            ],
            draw_split,
        )
    },
    "7.4": {
        "best_split_sse": Function(
            [
                Case({"x": [0, 10, 11, 12]}, 2, {"it never tries the first cut.": 50.5}),
                Case({"x": [0, 1, 2, 12]}, 2, {"it never tries the last cut.": 50.5}),
                Case({"x": [0, 10, 1, 11]}, 1, {"it does not sort the values first.": 60.6667}),
                Case(
                    {"x": [0, 0, 0, 4, 4, 4, 9]},
                    18.75,
                    {"the best cut need not be at the widest gap.": 24},
                ),
                Case({"x": [0, 0, 0, 4, 12]}, 12, {"the best cut need not be at the mean.": 32}),
            ],
            draw_values,
        )
    },
}
