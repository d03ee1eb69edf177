"""Chapter 5: the first centers. Each start is a function of X and k that returns k rows."""

import inspect
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from kmeans_lib.fast.engine import steps_for
from kmeans_lib.fast.sampling import draw_row
from kmeans_lib.metrics import SSE, Metric
from kmeans_lib.problem import Problem
from kmeans_lib.steps import Steps, TooFewPoints
from kmeans_lib.support.arrays import Floats
from kmeans_lib.support.validation import Points, Seed, Weights, as_generator

Start: TypeAlias = Callable[..., Points]


def first_rows(X: Points, k: int, *, weights: Weights = None) -> Floats:
    """The first k rows of X, passing over any of weight 0.

    Parameters
    ----------
    X, k
        As for `kmeans`.
    weights
        One for each row. All that matters here is which are 0.

    Returns
    -------
    array of shape (k, d)
        The centers, ready for `lloyd`.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> print(km.first_rows([[0, 0], [1, 5], [9, 9]], 2).tolist())
    [[0.0, 0.0], [1.0, 5.0]]
    """
    problem = Problem.of(X, SSE, weights).weighted_part()
    return problem.X[: problem.checked_k(k)].copy()


def random_rows(X: Points, k: int, *, weights: Weights = None, seed: Seed = 0) -> Floats:
    """k different rows of X, drawn with chances in proportion to their weights.

    Parameters
    ----------
    X, k, weights, seed
        As for `kmeans`.

    Returns
    -------
    array of shape (k, d)
        The centers, ready for `lloyd`.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> centers = km.random_rows([10, 20, 30], 2, weights=[1, 0, 1], seed=7)
    >>> print(sorted(centers.tolist()))
    [[10.0], [30.0]]
    """
    problem = Problem.of(X, SSE, weights)
    chances = problem.weights / problem.weights.sum()
    rows = as_generator(seed).choice(len(chances), problem.checked_k(k), replace=False, p=chances)
    return problem.X[rows]


def random_box(X: Points, k: int, *, weights: Weights = None, seed: Seed = 0) -> Floats:
    """k points drawn evenly from the smallest box that holds the rows of X.

    Parameters
    ----------
    X, k, seed
        As for `kmeans`.
    weights
        One for each row. The box need not hold a row of weight 0.

    Returns
    -------
    array of shape (k, d)
        The centers, ready for `lloyd`.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> print(km.random_box([[0, 0], [5, 100], [10, 30]], 2).round(1).tolist())
    [[6.4, 27.0], [0.4, 1.7]]
    """
    problem = Problem.of(X, SSE, weights).weighted_part()
    shape = problem.checked_k(k), problem.X.shape[1]
    return as_generator(seed).uniform(problem.X.min(axis=0), problem.X.max(axis=0), shape)


def kmeans_plus_plus(
    X: Points | Steps, k: int, *, metric: Metric = SSE, weights: Weights = None, seed: Seed = 0
) -> Floats:
    """k-means++: one random row, then rows drawn in proportion to their cost so far.

    Under the default metric a row's cost is its squared distance to the nearest center yet
    chosen, so each new center is likely to fall in a group that has none. The method is Arthur
    and Vassilvitskii's (2007).

    Parameters
    ----------
    X, k, metric, weights, seed
        As for `kmeans`.

    Returns
    -------
    array of shape (k, d)
        The centers, ready for `lloyd`.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> X = [0, 1, 50, 51, 100, 101]
    >>> print(km.lloyd(X, km.kmeans_plus_plus(X, 3)).cost)
    1.5
    """
    if isinstance(X, Steps):  # From the library itself, which has checked the data already.
        steps = X
    else:
        problem = Problem.of(X, metric, weights)
        steps = steps_for(problem, problem.checked_k(k), assignments=3)
    rng = as_generator(seed)
    rows, costs = [draw_row(steps.weights, rng)], np.full(len(steps.X), np.inf)
    while len(rows) < k:
        costs = np.minimum(costs, steps.costs_from(steps.X[rows[-1]]))
        if not costs.any():
            raise TooFewPoints(k, len(rows))
        rows.append(draw_row(costs, rng))
        steps.progress.count("centers drawn")
    return steps.X[rows]


def first_centers(steps: Steps, k: int, start: Start, rng: np.random.Generator) -> Floats:
    """Run a start, ours or a reader's, handing it those keywords that it has."""
    if start is kmeans_plus_plus:
        return kmeans_plus_plus(steps, k, seed=rng)
    if not callable(start):
        raise TypeError(
            "start must be a function of X and k, such as km.random_rows. "
            "To begin from centers of your own, pass start=lambda X, k: centers."
        )
    offered = {"metric": steps.metric, "weights": steps.weights, "seed": int(rng.integers(2**32))}
    wanted = inspect.signature(start).parameters
    takes_any = any(p.kind is p.VAR_KEYWORD for p in wanted.values())
    options = {name: value for name, value in offered.items() if takes_any or name in wanted}
    centers = steps.problem.checked_start(start(steps.X, k, **options), "start's result")
    if len(centers) != k:
        raise ValueError(f"start returned {len(centers)} centers: it must return k = {k}.")
    return centers
