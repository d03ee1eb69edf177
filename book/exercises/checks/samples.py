"""Inputs that the checks of several worksheets share."""

from collections.abc import Sequence

import numpy as np

import kmeans_lib as km
from kmeans_lib import datasets
from kmeans_lib.support.arrays import Floats, Indices

from .kinds import Case

# RandomState, unlike the newer generators, gives the same numbers in every version of NumPy.
CLOUD = np.random.RandomState(0).uniform(0, 20, (20, 3))
UNEVEN = np.array([[2.0], [3], [10], [17], [20], [22], [24], [30], [39]])
MANY = "This input has more columns or clusters than those before. Is either fixed in your code?"


def two_groups(rng: np.random.Generator) -> Floats:
    return datasets.blobs([[0, 0, 0], [6, 2, 4]], 5, 2, seed=int(rng.integers(1000)))[0]


def centers_of(X: Floats, clusters: Sequence[Indices], p: float = 2) -> Floats:
    return np.vstack(
        [km.lloyd(X[rows], X[:1], metric=km.Minkowski(p)).centers for rows in clusters]
    )


def creeping(n: int) -> Floats:
    """2n values. From the first two, the loop moves just one of them in each of n steps."""
    values = [100_000]
    for j in range(1, n):
        border = sum(values) * (n - j) / (j * (2 * n - j))
        values.append(round(border) + 2)
    return np.append(values, np.negative(values[::-1])).astype(float)[:, None]


def whole_runs(result: str) -> list[Case]:
    """Runs that take more than a few steps, each with this attribute of its end as the answer.

    The longest stays under 100, which is a common cap for a loop that does test for its end.
    """
    cases = []
    for X, k in [(UNEVEN, 3), (creeping(60), 2), (CLOUD, 5)]:
        *earlier, end = km.lloyd_steps(X, X[:k])
        hint = f"This run takes {len(earlier)} updates. Does yours go on until no label changes?"
        inputs = {"X": X, "centers": X[:k]}
        cases.append(Case(inputs, getattr(end, result), hint=MANY if X is CLOUD else hint))
    return cases
