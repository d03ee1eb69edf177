"""The checks of worksheet 1."""

import numpy as np

import kmeans_lib as km

from .kinds import Case, Function, Sheet, Value
from .matching import in_any_order

ON_A_LINE = km.lloyd([1, 3, 5, 12, 16], [1, 3])
# Any five points with the stated mean and SSE will do.
LOST_POINTS = [[2, 1], [6, 1], [-2, 1], [2, 3], [2, -1]]


def draw_summary(rng: np.random.Generator) -> Case:
    X = rng.normal(0, 5, (12, 3))
    result = km.lloyd(X, X[:5])
    inputs = {"sizes": np.bincount(result.labels), "centers": result.centers}
    return Case(inputs, km.lloyd(X, X[:1]).cost - result.cost)


CHECKS: Sheet = {
    "1.1": {
        "centers": Value(
            ON_A_LINE.centers,
            {"you stopped after the first update. Assign again, until no label changes.": [1, 9]},
            in_any_order,
        ),
        "sse": Value(
            ON_A_LINE.cost,
            {
                "you added the distances without squaring them.": 8,
                "that is the average of the squared distances, and the SSE is their sum.": 3.2,
            },
        ),
    },
    "1.2": {
        "sse": Value(
            km.lloyd([[0, 0], [0, 2], [6, 0], [6, 2]], [[1, 0], [1, 2]]).cost,
            {
                "that is the best clustering. Does the loop get there from this start?": 4,
                "that is the cost of the starting centers, before they move.": 52,
            },
        )
    },
    "1.3": {
        "cost": Value(
            km.assign(LOST_POINTS, [[5, 5]]).cost,
            {
                "you charged for the move only once, but every point pays for it.": 65,
                "that is only the rise. The cost around the mean is still to be paid.": 125,
            },
        )
    },
    "1.4": {
        "between": Function(
            [
                Case(
                    {"sizes": np.array([3, 1]), "centers": [[0, 1], [4, 1]]},
                    12,
                    {
                        "g is not the plain mean of the centers: large clusters pull harder.": 16,
                        "a center's squared distance counts once for each of its points.": 10,
                    },
                )
            ],
            draw_summary,
        )
    },
}
