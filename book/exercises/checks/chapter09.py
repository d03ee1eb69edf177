"""The checks of worksheet 9."""

import numpy as np
from scipy.stats import gmean
from sklearn.metrics import rand_score, silhouette_samples

import kmeans_lib as km

from .kinds import Case, Fractions, Function, Sheet, Value

EVEN = np.arange(1200)
COSTS = np.array([km.kmeans(EVEN, k, effort=0).cost for k in range(1, 5)])


def draw_labelings(rng: np.random.Generator) -> Case:
    labels, other = rng.integers(3, size=(2, 7))
    return Case({"labels": labels, "other": other}, rand_score(labels, other))


def draw_curves(rng: np.random.Generator) -> Case:
    noise_sse, rises = rng.uniform(10, 100, (3, 4)), np.append(0, rng.normal(size=3))
    sse = rng.uniform(0.5, 1) * gmean(noise_sse) / np.exp(rises)
    return Case({"sse": sse, "noise_sse": noise_sse}, rises)


CHECKS: Sheet = {
    "9.1": {
        "silhouette": Value(
            silhouette_samples([[0], [1], [6], [9], [11], [20]], [0, 0, 0, 1, 1, 2])[2],
            {
                "you counted the point itself among the others of its cluster.": 0.0833,
                "you pooled the other clusters. Only the next best one counts.": 0.25,
            },
        )
    },
    "9.2": {
        "shares": Fractions(
            COSTS[1:] / COSTS[0],
            {
                "that is how the distances shrink, and they are not squared.": [0.5, 0.333, 0.25],
                "that is the share of one cluster, and there are k of them.": [0.125, 0.037, 0.016],
            },
        )
    },
    "9.3": {
        "gap_rises": Function(
            [
                Case(
                    {"sse": [50, 10], "noise_sse": [[100, 20], [100, 80], [100, 40]]},
                    [0, 0.6931],
                    {
                        "a subtraction is the wrong way around.": [0, -0.6931],
                        "it averages the noise before taking logarithms.": [0, 0.8473],
                        "the gap at k = 1 is not subtracted.": [0.6931, 1.3863],
                    },
                ),
                Case(
                    {"sse": [8, 4, 0.5], "noise_sse": [[8, 2, 1], [32, 8, 4]]},
                    [0, -0.6931, 0.6931],
                ),
            ],
            draw_curves,
        )
    },
    "9.4": {
        "rand_index": Function(
            [
                Case(
                    {"labels": np.array([0, 0, 1, 1]), "other": np.array([1, 1, 1, 0])},
                    0.5,
                    {
                        "it pairs each point with itself too.": 0.625,
                        "a pair that both put apart is an agreement as well.": 0.1667,
                    },
                )
            ],
            draw_labelings,
        )
    },
}
