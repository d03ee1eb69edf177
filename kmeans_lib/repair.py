"""Chapter 6: split one cluster, merge two, and keep the result if it is better."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kmeans_lib.clustering import Clustering, snapshot
from kmeans_lib.fast.engine import steps_for
from kmeans_lib.loop import descend, refilled, warn_unless_converged
from kmeans_lib.merging import Pair, merge_by_distance, merge_by_rise
from kmeans_lib.metrics import SSE, Metric
from kmeans_lib.problem import Problem
from kmeans_lib.splitting import costliest_first, split
from kmeans_lib.steps import Steps
from kmeans_lib.support.arrays import ROUNDING, Floats
from kmeans_lib.support.validation import Points, Seed, Weights, as_choice, as_generator

MERGE_RULES = {"cheapest": merge_by_rise, "nearest": merge_by_distance}
# On large data most attempts shift a border by a point or two, and could go on doing so for long.
# A repair is a gain of more than this share of an average cluster's cost.
REPAIR = 0.01


def split_costliest(
    X: Points, centers: Points, *, metric: Metric = SSE, weights: Weights = None, seed: Seed = 0
) -> Clustering:
    """Split the cluster with the largest cost in two by 2-means, giving k + 1 clusters.

    Parameters
    ----------
    X, centers, metric, weights
        As for `lloyd`. Each point is in the cluster of its nearest center. The metric's cost
        must be a sum.
    seed
        Fixes the random starts of the split.

    Returns
    -------
    Clustering
        One half keeps the cluster's number, and the other comes last. The loop has not run
        since.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> result = km.split_costliest([0, 1, 20, 30], centers=[0.5, 25])
    >>> print(result.centers.tolist())
    [[0.5], [20.0], [30.0]]
    """
    steps, start = _assigned(X, centers, metric, weights)
    old, rng = _result(steps, start), as_generator(seed)
    for cluster in costliest_first(old):
        if (more := split(steps, old, cluster, rng)) is not None:
            return _result(steps, more)
    raise ValueError(f"X has only {len(start)} distinct point(s), so no cluster can be split.")


def merge_nearest(
    X: Points, centers: Points, *, metric: Metric = SSE, weights: Weights = None
) -> Clustering:
    """Merge the two clusters whose centers are nearest, giving k - 1 clusters.

    Parameters
    ----------
    X, centers, metric, weights
        As for `lloyd`. Each point is in the cluster of its nearest center. The metric's cost
        must be a sum.

    Returns
    -------
    Clustering
        The merged cluster keeps the lower number. The loop has not run since.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> X = [0, 0, 0, 2, 2, 2, 10, 13]
    >>> print(km.merge_nearest(X, centers=[0, 2, 10, 13]).centers.tolist())
    [[1.0], [10.0], [13.0]]
    """
    steps, start = _assigned(X, centers, metric, weights, least=2)
    return _result(steps, merge_by_distance(steps, start)[0])


def merge_cheapest(
    X: Points, centers: Points, *, metric: Metric = SSE, weights: Weights = None
) -> Clustering:
    """Merge the two clusters whose union raises the cost least, giving k - 1 clusters.

    Parameters
    ----------
    X, centers, metric, weights
        As for `lloyd`. Each point is in the cluster of its nearest center. The metric's cost
        must be a sum.

    Returns
    -------
    Clustering
        The merged cluster keeps the lower number. The loop has not run since.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> X = [0, 0, 0, 2, 2, 2, 10, 13]
    >>> print(km.merge_cheapest(X, centers=[0, 2, 10, 13]).centers.tolist())
    [[0.0], [2.0], [11.5]]
    """
    steps, start = _assigned(X, centers, metric, weights, least=2)
    return _result(steps, merge_by_rise(steps, start, neighbors=len(start))[0])


def split_merge(
    X: Points,
    centers: Points,
    *,
    merge: str = "cheapest",
    metric: Metric = SSE,
    weights: Weights = None,
    seed: Seed = 0,
) -> Clustering:
    """Improve a clustering by splitting one cluster and merging two, for as long as that helps.

    The loop runs first. Then the costliest cluster is split, a pair is merged, and the loop runs
    again. If the cost has not fallen, the attempt is dropped and the next costliest cluster is
    tried, round and round, until k attempts in a row have each gained less than a hundredth of
    an average cluster's cost. The result has the same k as `centers` and never costs more.

    Parameters
    ----------
    X, centers, metric, weights
        As for `lloyd`. The metric's cost must be a sum.
    merge
        "cheapest" merges the pair that raises the cost least; "nearest", the nearest centers.
    seed
        Fixes the random starts of the splits.

    Returns
    -------
    Clustering
        The best that it reached. `split_merge_steps` shows the attempts on the way.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> X, trap = [0, 1, 10, 11, 20, 21], [0, 1, 15]
    >>> print(km.lloyd(X, trap).cost, km.split_merge(X, trap).cost)
    101.0 1.5
    """
    steps, start = _assigned(X, centers, metric, weights)
    rule, rng = as_choice(merge, "merge", MERGE_RULES), as_generator(seed)
    best = _result(steps, *descend(steps, start))
    for attempt in _attempts(steps, best, rule, rng, watched=False):
        best = attempt.settled if attempt.kept else best
    return warn_unless_converged(replace(best, n_iter=steps.progress.counts["updates"]))


class _Stages(NamedTuple):
    before: Clustering
    split: Clustering
    merged: Clustering
    settled: Clustering
    kept: bool


class Attempt(_Stages):
    """One attempt, as `split_merge_steps` yields it. As a tuple, it has the first five of these.

    Attributes
    ----------
    before
        The best `Clustering` so far.
    split
        The `Clustering` after the split, with one cluster more.
    merged
        The `Clustering` after the merge.
    settled
        The `Clustering` after the loop has run again.
    kept
        Whether the cost fell, so that the next attempt starts from `settled`.
    cluster
        The number, in `before`, of the cluster that was split.
    pair
        The numbers, in `split`, of the two clusters that were merged, the lower first.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> attempt = next(km.split_merge_steps([0, 1, 10, 11, 20, 21], [0, 1, 15]))
    >>> print("split", attempt.cluster, "and merged", attempt.pair)
    split 2 and merged (0, 1)
    """

    cluster: int
    pair: Pair


def split_merge_steps(
    X: Points,
    centers: Points,
    *,
    merge: str = "cheapest",
    metric: Metric = SSE,
    weights: Weights = None,
    seed: Seed = 0,
) -> Iterator[Attempt]:
    """Run `split_merge` an attempt at a time, yielding those that it drops as well.

    Parameters
    ----------
    X, centers, merge, metric, weights, seed
        As for `split_merge`.

    Yields
    ------
    Attempt
        The clustering at each stage of the attempt, and whether it was kept.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> for attempt in km.split_merge_steps([0, 1, 10, 11, 20, 21], [0, 1, 15]):
    ...     print(attempt.before.cost, attempt.settled.cost, attempt.kept)
    101.0 1.5 True
    1.5 1.5 False
    1.5 1.5 False
    1.5 1.5 False
    """
    steps, start = _assigned(X, centers, metric, weights)
    steps.progress.due = np.inf  # The caller sets the pace, and sees each attempt.
    rule, rng = as_choice(merge, "merge", MERGE_RULES), as_generator(seed)
    return _attempts(steps, _result(steps, *descend(steps, start)), rule, rng, watched=True)


def _attempts(
    steps: Steps, best: Clustering, rule: str, rng: np.random.Generator, watched: bool
) -> Iterator[Attempt]:
    """Go round the clusters by their rank in cost, until k in a row have brought no repair.

    The two stages in between take time to measure, so unless `watched` they are given as `best`.
    """
    k, rank, failures, ranking = best.k, 0, 0, costliest_first(best)
    while failures < k:
        cluster, rank, failures = int(ranking[rank % k]), rank + 1, failures + 1
        if (more := split(steps, best, cluster, rng)) is None:
            continue
        merged, pair = MERGE_RULES[rule](steps, refilled(steps, more))
        settled = _result(steps, *descend(steps, merged))
        gain = 1 - settled.cost / best.cost
        between = (_result(steps, more), _result(steps, merged)) if watched else (best, best)
        attempt = Attempt(best, *between, settled, kept=gain > ROUNDING)
        attempt.cluster, attempt.pair = cluster, pair
        yield attempt
        if attempt.kept:
            best, ranking = settled, costliest_first(settled)
        if gain > REPAIR / k:
            rank, failures = rank - 1, 0  # This rank has a new holder.


def _assigned(
    X: Points, centers: Points, metric: Metric, weights: Weights, least: int = 1
) -> tuple[Steps, Floats]:
    """Steps for a caller's data, and the caller's centers, each with a cluster."""
    problem = Problem.of(X, metric, weights)
    problem.require_sum()
    start = problem.checked_start(centers)
    steps = steps_for(problem, len(start), assignments=20 * len(start))
    if len(start) < least:
        raise ValueError("centers has one row, and a merge needs at least two.")
    return steps, refilled(steps, start)


def _result(steps: Steps, centers: Floats, n_iter: int = 0, converged: bool = False) -> Clustering:
    """The result for these centers, after any that has lost all its points is moved."""
    return snapshot(steps, refilled(steps, centers), n_iter, converged)
