"""The checks of worksheet 16."""

import numpy as np
from scipy.stats import norm
from sklearn.mixture import GaussianMixture

from .kinds import Case, Fractions, Function, Sheet, Value

BIDS = norm.pdf([[0], [1], [2]], [0, 2], (2 * np.log(2)) ** -0.5)
LEFT = BIDS[:, 0] / BIDS.sum(axis=1)
PRICE = np.log(200)


def draw_bells(rng: np.random.Generator) -> Case:
    d = rng.integers(1, 5)
    X, model = rng.normal(0, 2, (5, d)), GaussianMixture(3, covariance_type="spherical")
    shares, centers = rng.dirichlet([3, 3, 3]), rng.normal(0, 1, (3, d))
    variances = rng.uniform(0.5, 4, 3)
    model.weights_, model.means_, model.precisions_cholesky_ = shares, centers, variances**-0.5
    inputs = {"X": X, "shares": shares, "centers": centers, "variances": variances}
    return Case(inputs, model.predict_proba(X))


def draw_tenths(rng: np.random.Generator) -> Case:
    """Each point comes as ten copies, which are dealt out whole among the clusters."""
    k, d = 5, rng.integers(2, 5)
    X = rng.normal(3, 4, (7, d))
    copies = 1 + rng.multinomial(10 - k, rng.dirichlet(np.ones(k)), len(X))
    clusters = [X.repeat(counts.tolist(), axis=0) for counts in copies.T]
    expected = (
        [len(cluster) / copies.sum() for cluster in clusters],
        [cluster.mean(axis=0) for cluster in clusters],
        [np.cov(cluster.T, bias=True) for cluster in clusters],
    )
    return Case({"X": X, "r": copies / 10}, expected)


SHARES, CENTERS = [0.75, 0.25], [[2, 4], [6, 12]]
SHAPE = np.array([[1, 2], [2, 4]])

CHECKS: Sheet = {
    "16.1": {
        "responsibilities": Fractions(
            LEFT,
            {
                "the distances are not squared.": [4 / 5, 1 / 2, 1 / 5],
                "those are the bids: divide each by the sum of its point's bids.": [1, 0.5, 1 / 16],
            },
        ),
        "center": Value(
            np.average([0, 1, 2], weights=LEFT),
            {"divide by the total responsibility, and not by the number of points.": 7 / 34},
        ),
    },
    "16.2": {
        "labels": Value(
            norm.pdf([[-5], [-1], [1.5], [3]], [0, 4], [1, 3]).argmax(axis=1),
            {
                "those are the nearest centers, but a narrow bell fades much sooner.": [0, 0, 0, 1],
                "you counted the spreads, but a wide bell is also a low one.": [1, 0, 1, 1],
            },
        )
    },
    "16.3": {
        "e_step": Function(
            [
                Case(
                    {"X": [[1]], "shares": [0.8, 0.2], "centers": [[0], [2]], "variances": [1, 1]},
                    [[0.8, 0.2]],
                    {
                        "it leaves out the shares.": [[0.5, 0.5]],
                        "it divides by the sum of a column, and not of a row.": [[1, 1]],
                    },
                ),
                Case(
                    {
                        "X": [[0, 0]],
                        "shares": [0.5, 0.5],
                        "centers": [[0, 0], [0, 0]],
                        "variances": [1, 4],
                    },
                    [[0.8, 0.2]],
                    {
                        "it forgets that a wide bell is a low one.": [[0.5, 0.5]],
                        "the height must fall once for each column.": [[2 / 3, 1 / 3]],
                    },
                ),
                Case(
                    {
                        "X": [[1], [5000]],
                        "shares": [0.5, 0.5],
                        "centers": [[0], [2]],
                        "variances": [1, 1],
                    },
                    [[0.5, 0.5], [0, 1]],
                    {
                        "a far point's bids all round to 0: subtract each row's largest score.": [
                            [0.5, 0.5],
                            [np.nan, np.nan],
                        ]
                    },
                ),
            ],
            draw_bells,
        )
    },
    "16.4": {
        "m_step": Function(
            [
                Case(
                    {"X": [[0, 0], [6, 12]], "r": [[1, 0], [0.5, 0.5]]},
                    (SHARES, CENTERS, [8 * SHAPE, 0 * SHAPE]),
                    {
                        "those are the clusters' sizes, and shares add up to 1.": (
                            [1.5, 0.5],
                            CENTERS,
                            [8 * SHAPE, 0 * SHAPE],
                        ),
                        "a covariance is divided by the number of all the points.": (
                            SHARES,
                            CENTERS,
                            [6 * SHAPE, 0 * SHAPE],
                        ),
                        "the weights are on both offsets, and so are squared.": (
                            SHARES,
                            CENTERS,
                            [16 / 3 * SHAPE, 0 * SHAPE],
                        ),
                        "the offsets are not measured from the cluster's own center.": (
                            SHARES,
                            CENTERS,
                            [9 * SHAPE, 9 * SHAPE],
                        ),
                    },
                )
            ],
            draw_tenths,
        )
    },
    "16.5": {
        "parameters": Value(
            39,
            {
                "the last share is fixed by the others.": 40,
                "a symmetric matrix has fewer free numbers than entries.": 51,
                "the shares are parameters too.": 36,
            },
        ),
        "gain": Value(
            5 * PRICE,
            {
                "the BIC counts the log-likelihood twice.": 10 * PRICE,
                "the new bell's share is free, so it adds ten parameters.": 4.5 * PRICE,
            },
        ),
    },
}
