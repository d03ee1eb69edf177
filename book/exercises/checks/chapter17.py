"""The checks of worksheet 17."""

from itertools import combinations, product

import numpy as np

import kmeans_lib as km

from .kinds import Case, Function, Sheet, Value, and_magnified

HOUSES = [0, 1, 2, 3, 10, 11, 78]
FOUR = [0, 4, 7, 12]
THREE = km.merge_cheapest(FOUR, FOUR)


def draw_vans(rng: np.random.Generator) -> Case:
    # The first van is the cheapest for most addresses, and never has room for them all.
    table = rng.uniform(0, 10, (6, 3)) * [1, 3, 3]
    rooms = rng.integers([1, 2, 3], [3, 4, 5])
    plans = np.array(list(product(range(3), repeat=6)))
    plans = plans[(np.eye(3)[plans].sum(axis=1) <= rooms).all(axis=1)]
    return Case({"table": table, "rooms": rooms}, plans[table[range(6), plans].sum(1).argmin()])


def draw_products(rng: np.random.Generator) -> Case:
    X, rows = rng.normal(0, 3, (6, 3)), rng.permutation(6)[: rng.integers(2, 5)]
    center = km.lloyd(X[rows], X[:1]).centers
    return Case({"dots": X @ X.T, "rows": rows}, km.assign(X, center).point_costs)


def draw_classes(rng: np.random.Generator) -> Case:
    x, k, least = rng.lognormal(2, 1, 13), int(rng.integers(2, 5)), int(rng.integers(2, 4))
    cuttings = (np.split(np.sort(x), cuts) for cuts in combinations(range(1, len(x)), k - 1))
    allowed = (runs for runs in cuttings if min(map(len, runs)) >= least)
    lowest = min(sum(len(run) * run.var() for run in runs) for runs in allowed)
    return Case({"x": x, "k": k, "least": least}, lowest)


CHECKS: Sheet = {
    "17.1": {
        "plain": Value(
            min(HOUSES, key=lambda house: km.assign(HOUSES, [house], metric=km.Minkowski(1)).cost),
            {"that house is nearest to the mean, which is best only for squares.": 11},
        ),
        "squared": Value(
            min(HOUSES, key=lambda house: km.assign(HOUSES, [house]).cost),
            {
                "that is the mean, and no house stands there.": 15,
                "once the distances are squared, the far house pulls the medoid too.": 3,
            },
        ),
    },
    "17.2": {
        "costs": Value(
            [THREE.cost, km.merge_cheapest(FOUR, THREE.centers).cost],
            {
                "the second is the rise alone. Add the cost of the first merge.": [4.5, 121 / 6],
                "a merge is never undone, so 4 and 7 stay together.": [4.5, 20.5],
            },
        ),
        "best": Value(
            km.kmeans(FOUR, 2).cost, {"that is Ward's result, and another cut beats it.": 74 / 3}
        ),
    },
    "17.3": {
        "load": Function(
            [
                Case(
                    {"table": [[9, 1]], "rooms": np.array([2, 1])},
                    [1],
                    {"it returns the numbers of the seats, and not of their vans.": [2]},
                ),
                Case(
                    {"table": [[1, 2], [3, 9], [4, 20]], "rooms": np.array([2, 1])},
                    [1, 0, 0],
                    {
                        "it gives each address its cheapest van, full or not.": [0, 0, 0],
                        "it serves the addresses one by one, and the last pays dearly.": [0, 0, 1],
                    },
                ),
                Case(
                    {"table": [[9, 1, 9], [9, 9, 1], [1, 9, 9]], "rooms": np.array([3, 1, 1])},
                    [1, 2, 0],
                ),
            ],
            draw_vans,
        )
    },
    "17.4": {
        "to_mean": Function(
            [
                Case(
                    {"dots": [[1, 3, 6], [3, 9, 18], [6, 18, 36]], "rows": np.array([0, 1])},
                    [1, 1, 16],
                    {
                        "the squared length of the mean is still missing.": [-3, -3, 12],
                        "the last term needs all pairs of members, not the diagonal.": [2, 2, 17],
                        "the last term is a sum, where it should be an average.": [13, 13, 28],
                    },
                )
            ],
            draw_products,
        )
    },
    "17.5": {
        "lowest_sse": Function(
            [
                Case(
                    {"x": [0, 2, 4, 10, 12, 30], "k": 2, "least": 2},
                    218,
                    {
                        "it lets a run be shorter than `least`.": 107.2,
                        "it refuses a run of exactly `least` values.": 752 / 3,
                    },
                ),
                Case(
                    {"x": [10, 0, 12, 2], "k": 2, "least": 2},
                    4,
                    {"it does not sort the values.": 100},
                ),
                Case({"x": [1, 3, 8], "k": 1, "least": 1}, 26),
                Case({"x": [0, 2, 3, 5], "k": 3, "least": 1}, 0.5),
                *and_magnified(
                    Case({"x": [0, 10, 11, 12, 13], "k": 2, "least": 2}, 52), "x", power=2
                ),
                Case({"x": [1, 1, 1, 5, 9, 9], "k": 2, "least": 3}, 32 / 3),
                Case({"x": [0, 2, 5, 9, 14, 20], "k": 5, "least": 1}, 2),
            ],
            draw_classes,
        )
    },
}
