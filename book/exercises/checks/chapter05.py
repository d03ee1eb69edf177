"""The checks of worksheet 5."""

import numpy as np
from scipy.stats import geom

import kmeans_lib as km

from .kinds import Case, Function, Sheet, Value, WrongAnswerError, and_magnified, numbers_like
from .matching import in_any_order, numbers, show
from .samples import two_groups, whole_runs

COSTS = km.assign([0, 1, 4, 8, 10, 12], [0, 10]).point_costs
PAIRS = [0, 1, 10, 11, 20, 21]


def run_from(start: object) -> tuple[bool, str]:
    """Tell whether the loop finds the pairs from this start, and where it ends."""
    numbers_like(start, (3,))
    if len(set(numbers(start)) & set(PAIRS)) < 3:
        raise WrongAnswerError("Choose three different values from among the six.")
    result = km.lloyd(PAIRS, numbers(start))
    found = all(len(rows) == 2 for rows in result.clusters)
    return found, f"it ends at {show(result.centers.ravel())}"


def traps(start: object, seed: int) -> None:
    found, end = run_from(start)
    if found:
        raise WrongAnswerError("From this start the loop finds the three pairs.", end)


def escapes(start: object, seed: int) -> None:
    found, end = run_from(start)
    if len(set(numbers(start) // 10)) == 3:
        raise WrongAnswerError("Two of the centers must start in the same pair.")
    if not found:
        raise WrongAnswerError("From this start the loop is trapped.", end)


def draw_run(rng: np.random.Generator) -> Case:
    X = two_groups(rng)
    return Case({"X": X, "centers": X[:2]}, km.lloyd(X, X[:2]).cost)


def draw_spokes(rng: np.random.Generator) -> Case:
    """Each point has an axis to itself, so the center nearest to it is always the origin."""
    lengths = rng.uniform(1, 9, 4)
    X = np.vstack([np.zeros(4), np.diag(lengths)])
    return Case({"X": X, "k": 3}, X[[0, *(1 + lengths.argsort()[2:])]])


CHECKS: Sheet = {
    "5.1": {
        "chances": Value(
            COSTS / COSTS.sum(),
            {
                "the distances are not squared.": np.array([0, 1, 4, 2, 0, 2]) / 9,
                "you measured to the latest center, and not to the nearest.": (
                    np.array([100, 81, 36, 4, 0, 4]) / 225
                ),
            },
        )
    },
    "5.2": {
        "runs": Value(
            geom.ppf(0.99, 1 / 20),
            {
                "that many runs succeed once on average, but they can all fail.": 20,
                "you rounded down, which leaves the chance just short.": 89,
            },
        )
    },
    "5.3": {"start": traps, "escape": escapes},
    "5.4": {
        "farthest_first": Function(
            [
                Case(
                    {"X": [[0], [10], [4], [9]], "k": 3},
                    [0, 10, 4],
                    {
                        "it measures to the latest center, or adds over the centers.": [0, 10, 0],
                        "it measures to the first center, and not to the nearest.": [0, 10, 9],
                    },
                ),
                Case({"X": [[3, 1], [0, 0]], "k": 1}, [[3, 1]]),
                Case(
                    {"X": [[0, 0], [3, 3], [5, 0]], "k": 2},
                    [[0, 0], [5, 0]],
                    {
                        "it adds up the gaps, which is the Manhattan distance.": [
                            [0, 0],
                            [3, 3],
                        ]
                    },
                ),
                Case({"X": [[0, 0], [5, 0], [4, 4]], "k": 2}, [[0, 0], [4, 4]]),
                *and_magnified(
                    Case(
                        {"X": [[2, 2], [3, 1], [9, 2], [7, 8], [0, 7], [7, 7]], "k": 4},
                        [[2, 2], [7, 8], [9, 2], [0, 7]],
                    ),
                    "X",
                    power=1,
                ),
            ],
            draw_spokes,
            in_any_order,
            allowed=["assign"],
        )
    },
    "5.5": {
        "final_sse": Function(
            [
                *and_magnified(
                    Case(
                        {"X": [[0], [2], [10], [12]], "centers": [[0], [20]]},
                        4,
                        {"a point's error is still written down only when its label changes.": 68},
                    ),
                    "X",
                    "centers",
                    power=2,
                ),
                *whole_runs("cost"),
            ],
            draw_run,
            allowed=["assign"],
        )
    },
}
