"""Chapter 3: assign, update, repeat. This is Lloyd's algorithm (1957, published 1982)."""

import warnings
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kmeans_lib.clustering import Clustering, snapshot
from kmeans_lib.fast.engine import steps_for
from kmeans_lib.metrics import SSE, Metric
from kmeans_lib.problem import Problem
from kmeans_lib.steps import Steps, TooFewPoints
from kmeans_lib.support.arrays import Floats
from kmeans_lib.support.validation import Points, Weights, as_amount, as_count

MAX_ITER = 10_000  # Only a guard: a million rows of noise come to rest in about a thousand.


class ConvergenceWarning(UserWarning):
    """The loop ran out of steps while labels were still changing.

    The result is still a `Clustering`, whose `converged` is false. To go on, hand its centers to
    `lloyd`.

    Examples
    --------
    >>> import warnings
    >>> import kmeans_lib as km
    >>> with warnings.catch_warnings(record=True, action="always") as seen:
    ...     result = km.lloyd([0, 1, 10, 11], centers=[0, 1], max_iter=1)
    ...     print(seen[0].category is km.ConvergenceWarning, result.converged)
    True False
    """


class State(NamedTuple):
    """Where the loop stands after an assignment."""

    centers: Floats
    n_iter: int = 0
    converged: bool = False


def refilled(steps: Steps, centers: Floats) -> Floats:
    """While a cluster is empty, move its center to the worst-served point."""
    while not (totals := steps.totals(centers)).all():
        distances = steps.distances(centers)
        if distances.max() == 0:
            raise TooFewPoints(len(centers), int(np.count_nonzero(totals)))
        centers = centers.copy()
        centers[totals.argmin()] = steps.X[distances.argmax()]
    return centers


def iterate(
    steps: Steps, centers: Floats, max_iter: int, small_move: float = 0, rough: bool = False
) -> Iterator[State]:
    """The loop itself. It pauses after each assignment, so it always ends on one.

    It also ends if no center moves further than `small_move`. With `rough`, for the trials of later
    chapters, a center that is slow to find only goes part of the way.
    """
    centers = refilled(steps, centers)
    yield State(centers)
    for n_iter in range(1, max_iter + 1):
        old, centers = centers, steps.nudge(centers) if rough else steps.update(centers)
        converged = steps.assign(centers) == 0
        centers = refilled(steps, centers)
        if small_move > 0:
            converged |= bool(steps.metric.distance(old, centers).max() <= small_move)
        steps.progress.count("updates")
        yield State(centers, n_iter, converged)
        if converged:
            return


def descend(steps: Steps, centers: Floats, max_iter: int = MAX_ITER, rough: bool = False) -> State:
    """Run the loop to its end, or for `max_iter` updates, which may be rough ones."""
    centers, done, converged = steps.sprint(centers, max_iter)  # Only compiled steps make any.
    steps.progress.count("updates", done)
    if converged:
        return State(centers, done, True)
    # A deque of length 1 runs through the states, and keeps only the last.
    last = deque(iterate(steps, centers, max_iter - done, rough=rough), maxlen=1)[0]
    return last._replace(n_iter=done + last.n_iter)


def lloyd(
    X: Points,
    centers: Points,
    *,
    metric: Metric = SSE,
    weights: Weights = None,
    max_iter: int = MAX_ITER,
    tol: float = 0,
) -> Clustering:
    """Run the plain loop from given centers until no label changes.

    A center that attracts no point is moved to the point farthest from its own center, so the
    result has k clusters, none empty, numbered in the order of `centers`.

    Parameters
    ----------
    X
        The points, one to a row: a list, an array or a DataFrame. A flat list is one column.
    centers
        The start: k rows with the same columns as X.
    metric
        The `Metric` to minimize. The default is the SSE.
    weights
        One for each row. Weight 2 is the row twice; a row of weight 0 only gets a label.
    max_iter
        The most updates to make. Running out gives a `ConvergenceWarning`.
    tol
        If positive, also stop once no center moves further than `tol` times the data's spread,
        which is the root mean square distance from the points to their common center.

    Returns
    -------
    Clustering
        Where the loop stopped. That is a local minimum, and another start may find a lower one.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> result = km.lloyd([0, 1, 10, 11], centers=[0, 1])
    >>> print(result.centers.tolist(), result.cost)
    [[0.5], [10.5]] 1.0
    """
    steps, states = _begin(Problem.of(X, metric, weights), centers, max_iter, tol)
    return warn_unless_converged(snapshot(steps, *deque(states, maxlen=1)[0]))


def lloyd_steps(
    X: Points,
    centers: Points,
    *,
    metric: Metric = SSE,
    weights: Weights = None,
    max_iter: int = MAX_ITER,
    tol: float = 0,
) -> Iterator[Clustering]:
    """Run `lloyd` a step at a time.

    Parameters
    ----------
    X, centers, metric, weights, max_iter, tol
        As for `lloyd`.

    Yields
    ------
    Clustering
        One after each assignment. The first has the starting centers, and the last is what
        `lloyd` returns.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> for step in km.lloyd_steps([0, 1, 10, 11], centers=[0, 1]):
    ...     print(step.labels, round(step.cost, 1))
    [0 1 1 1] 181.0
    [0 0 1 1] 21.6
    [0 0 1 1] 1.0
    """
    steps, states = _begin(Problem.of(X, metric, weights), centers, max_iter, tol)
    steps.progress.due = np.inf  # The caller sets the pace, and sees each step.
    results = (snapshot(steps, *state) for state in states)
    return (warn_unless_converged(r) if r.n_iter == max_iter else r for r in results)


def assign(
    X: Points, centers: Points, *, metric: Metric = SSE, weights: Weights = None
) -> Clustering:
    """Label each point with the nearest of the given centers, and find the cost.

    The centers stay as they are, even those that no point is nearest to.

    Parameters
    ----------
    X, metric, weights
        As for `lloyd`.
    centers
        Any number of rows, with the same columns as X.

    Returns
    -------
    Clustering
        The given centers, with their labels and cost. No update is made, so `converged` is
        false.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> result = km.assign([0, 1, 2, 11], centers=[0, 10, 100])
    >>> print(result.labels, result.cost)
    [0 0 0 1] 6.0
    """
    problem = Problem.of(X, metric, weights)
    given = problem.checked_points(centers, "centers")
    return snapshot(steps_for(problem, len(given), assignments=1), given)


def warn_unless_converged(result: Clustering) -> Clustering:
    """The result where the loop ended, with a warning if it had not come to rest."""
    if not result.converged:
        message = f"Labels were still changing after {result.n_iter} update(s): raise max_iter."
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
    return result


def _begin(
    problem: Problem, centers: Points, max_iter: int, tol: float
) -> tuple[Steps, Iterator[State]]:
    """Check a caller's arguments now. The loop runs only as its states are asked for."""
    start, max_iter = problem.checked_start(centers), as_count(max_iter, "max_iter")
    steps = steps_for(problem, len(start), assignments=min(max_iter, 50))
    small_move = tol * _spread(steps) if as_amount(tol, "tol") > 0 else 0
    return steps, iterate(steps, start, max_iter, small_move)


def _spread(steps: Steps) -> float:
    """The root mean square distance from the points to their common center."""
    distances = steps.distances(steps.update(steps.X[:1]))
    unit = distances.max() or 1.0  # So that the squares stay in range.
    return float(unit * np.sqrt(np.average((distances / unit) ** 2, weights=steps.weights)))
