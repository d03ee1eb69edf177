"""The checks of worksheet 13."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.preprocessing import scale

import kmeans_lib as km

from .kinds import Case, Function, Sheet, Value, and_magnified

SPENDS = np.array([10, 100, 1_000, 10_000])
HALVES = [km.kmeans(x, 2).labels for x in (SPENDS, np.log(SPENDS), np.log1p(SPENDS / 1000))]
# Of ten customers, five have the first flag and one has the second.
FLAGS = np.arange(10)[:, None] < [5, 1]


def months(old_ids: object, old: object, new_ids: object, new: object, k: int) -> dict[str, object]:
    columns = {"old_ids": old_ids, "old_labels": old, "new_ids": new_ids, "new_labels": new}
    return {**{name: np.array(column) for name, column in columns.items()}, "k": k}


def draw_months(rng: np.random.Generator) -> Case:
    k = int(rng.integers(2, 5))
    table = rng.choice(np.arange(3), (k + 1, k + 1))  # The last row and column are for the absent.
    table[0, 1] += 1
    old, new = np.divmod(np.repeat(np.arange(table.size), table.ravel()), k + 1)
    ids = 10_000 + rng.permutation(900)[: len(old)]
    then, now = (rng.permutation(np.flatnonzero(labels < k)) for labels in (old, new))
    return Case(months(ids[then], old[then], ids[now], new[now], k), table[:k, :k])


def draw_centers(rng: np.random.Generator) -> Case:
    old, new = rng.normal(0, 5, (2, 5, 3))
    return Case({"old": old, "new": new}, new[linear_sum_assignment(old @ new.T, True)[1]])


CHECKS: Sheet = {
    "13.1": {
        "row": Value(
            [30, 2, 120 + 5000 - 5000 - 20],
            {
                "you dropped the cancellations, which count against spend.": [30, 2, 5120],
                "a cancellation is not an order.": [5, 4, 100],
                "the oldest invoice is outside the period.": [30, 3, 400],
                "the chapter counts an order even if it is canceled later.": [90, 1, 100],
            },
        )
    },
    "13.2": {
        "sizes": Value(
            [np.sum(labels == labels[-1]) for labels in HALVES],
            {
                "ln(1 + x) is like ln x only where x is well above 1.": [1, 2, 2],
                "the logarithms of these amounts are evenly spaced.": [1, 1, 1],
            },
        )
    },
    "13.3": {
        "squared": Value(
            np.ptp(scale(FLAGS.astype(float)), axis=0) ** 2,
            {
                "those are the distances, and not their squares.": [2, 3.33],
                "you divided the gap by the variance, and not by its root.": [16, 123.46],
            },
        ),
        "one_hot": Value(
            km.assign([[1, 0, 0]], [[0, 1, 0]]).cost, {"the two differ in two flags.": 1}
        ),
    },
    "13.4": {
        "moves": Function(
            [
                Case(
                    months([7, 8, 9], [0, 0, 1], [8, 9, 7], [1, 1, 0], 2),
                    [[1, 1], [0, 1]],
                    {
                        "it matches customers by position, not by number.": [[0, 2], [1, 0]],
                        "the old label should pick the row.": [[1, 0], [1, 1]],
                    },
                ),
                Case(
                    months([1, 2, 3], [0, 0, 1], [1, 2, 4], [1, 1, 0], 2),
                    [[0, 2], [0, 0]],
                    {
                        "a customer may be in only one of the months.": KeyError,
                        "customers who make the same move are counted once.": [[0, 1], [0, 0]],
                    },
                ),
                Case(
                    months([1, 2], [0, 1], [1, 2], [1, 1], 3),
                    [[0, 1, 0], [0, 1, 0], [0, 0, 0]],
                    hint="Nobody is in the last cluster here, and the table must still be k by k.",
                ),
            ],
            draw_months,
        )
    },
    "13.5": {
        "renumbered": Function(
            [
                *and_magnified(
                    Case(
                        {"old": [[0], [10], [20]], "new": [[11], [21], [1]]},
                        [1, 11, 21],
                        {
                            "it applies the matching backward.": [21, 1, 11],
                            "return the centers themselves, and not their order.": [2, 0, 1],
                        },
                    ),
                    "old",
                    "new",
                    power=1,
                ),
                Case(
                    {"old": [[3], [0]], "new": [[2], [7]]},
                    [7, 2],
                    {
                        "it gives one new center to two old ones.": [2, 2],
                        "taking the nearest first can leave a bad partner for the rest.": [2, 7],
                    },
                ),
                Case(
                    {"old": [[0, 0], [5, 0]], "new": [[0, 0], [-3, 4]]},
                    [[-3, 4], [0, 0]],
                    {"it adds up the distances, and not their squares.": [[0, 0], [-3, 4]]},
                ),
                Case({"old": [[0], [0.1]], "new": [[0.11], [0.01]]}, [0.01, 0.11]),
                # These are in order already, though by the Manhattan distance they are not.
                Case({"old": [[0, 0], [0, 1]], "new": [[2, 1], [0, 2]]}, [[2, 1], [0, 2]]),
            ],
            draw_centers,
        )
    },
}
