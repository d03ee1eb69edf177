"""The checks of worksheet 2."""

import numpy as np

import kmeans_lib as km
from kmeans_lib.support.arrays import Floats

from .kinds import Case, Function, Sheet, Value, and_magnified
from .samples import CLOUD, centers_of

METRICS = [km.Minkowski(p) for p in (1, 2, np.inf)]
JUDGED = np.array([[5.0, -3], [-5, 1], [3, 6]])


def center(points: Floats, metric: km.Metric) -> Floats:
    return km.lloyd(points, points[:1], metric=metric).centers.ravel()


def draw_pair(rng: np.random.Generator) -> Case:
    (a, b), p = rng.normal(0, 5, (2, 3)), float(rng.choice([1, 1.5, 2, 3]))
    return Case({"a": a, "b": b, "p": p}, km.Minkowski(p).distance(a, b))


def one_step(X: Floats, metric: km.Minkowski) -> Case:
    centers = centers_of(X, km.assign(X, X[:5], metric=metric).clusters, metric.p)
    return Case({"X": X, "centers": X[:5], "p": metric.p}, centers)


def draw_step(rng: np.random.Generator) -> Case:
    return one_step(rng.normal(0, 5, (12, 3)), METRICS[rng.integers(3)])


def draw_directions(rng: np.random.Generator) -> Case:
    points = rng.normal(2, 3, (6, 3))
    return Case({"points": points}, center(points, km.Cosine()))


CHECKS: Sheet = {
    "2.1": {
        "labels": Value(
            [metric.distance(JUDGED, np.ones(2)).argmin() for metric in METRICS],
            {"labels count from 0.": [2, 3, 1]},
        )
    },
    "2.2": {
        "moves": Value(
            [
                center(np.array([1.0, 2, 4, 5, 80]), m) - center(np.array([1.0, 2, 4, 5, 8]), m)
                for m in METRICS
            ],
            {"those are the new centers. How far has each one moved?": [4, 18.4, 40.5]},
        )
    },
    "2.3": {
        "distance": Function(
            [
                Case(
                    {"a": [1, 4], "b": [4, 1], "p": 3},
                    3.7798,
                    {
                        "a gap to the left still cancels a gap to the right.": 0,
                        "that is the cost. The distance is its p-th root.": 54,
                    },
                )
            ],
            draw_pair,
        )
    },
    "2.4": {
        "step": Function(
            [
                Case(
                    {"X": [[0], [0], [9]], "centers": [[1]], "p": 1},
                    [[0]],
                    {"the center for p = 1 is still the mean.": [[3]]},
                ),
                Case(
                    {"X": [[2], [2], [11]], "centers": [[1]], "p": np.inf},
                    [[6.5]],
                    {
                        "for p = inf the center lies halfway between the extremes.": [[5]],
                        "that is half the width of the cluster, and not its middle.": [[4.5]],
                    },
                ),
                *(one_step(CLOUD, metric) for metric in METRICS[:2]),
                *and_magnified(one_step(CLOUD, METRICS[2]), "X", "centers", power=1),
            ],
            draw_step,
            allowed=["assign"],
        )
    },
    "2.5": {
        "cosine_center": Function(
            [
                Case(
                    {"points": [[10, 0], [0, 1]]},
                    [0.7071, 0.7071],
                    {
                        "long points have more say than short ones.": [0.995, 0.0995],
                        "the mean of the directions is shorter than 1.": [0.5, 0.5],
                    },
                )
            ],
            draw_directions,
        )
    },
}
