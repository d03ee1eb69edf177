"""Chapter 6: split one cluster, merge two, and keep the result if it is better."""

from collections.abc import Iterator
from itertools import starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kmeans_lib.clustering import Clustering, snapshot
from kmeans_lib.fast.engine import steps_for
from kmeans_lib.loop import State, descend, final_result, refilled
from kmeans_lib.merging import Pair, merge_by_distance, merge_by_rise
from kmeans_lib.metrics import SSE, Metric
from kmeans_lib.problem import Problem
from kmeans_lib.splitting import costliest_first, split
from kmeans_lib.steps import Steps
from kmeans_lib.support.arrays import ROUNDING, Floats
from kmeans_lib.support.validation import Seed, Weights, as_choice, as_generator

MERGE_RULES = ("cheapest", "nearest")
# On large data most attempts shift a border by a point or two, and could go on doing so for long.
# A repair is a gain of more than this share of an average cluster's cost.
REPAIR = 0.01


def split_costliest(
    X: ArrayLike,
    centers: ArrayLike,
    *,
    metric: Metric = SSE,
    weights: Weights = None,
    seed: Seed = 0,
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
    problem, steps, start = _assigned(X, centers, metric, weights)
    rng = as_generator(seed)
    for cluster in costliest_first(steps, start):
        if (more := split(steps, start, cluster, rng)) is not None:
            return _result(problem, steps, more)
    raise ValueError(f"X has only {len(start)} distinct point(s), so no cluster can be split.")


def merge_nearest(
    X: ArrayLike, centers: ArrayLike, *, metric: Metric = SSE, weights: Weights = None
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
    problem, steps, start = _assigned(X, centers, metric, weights, least=2)
    return _result(problem, steps, merge_by_distance(steps, start)[0])


def merge_cheapest(
    X: ArrayLike, centers: ArrayLike, *, metric: Metric = SSE, weights: Weights = None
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
    problem, steps, start = _assigned(X, centers, metric, weights, least=2)
    return _result(problem, steps, merge_by_rise(steps, start, len(start) - 1, len(start))[0])


def split_merge(
    X: ArrayLike,
    centers: ArrayLike,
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
    problem, steps, start = _assigned(X, centers, metric, weights)
    rule, rng = as_choice(merge, "merge", MERGE_RULES), as_generator(seed)
    best = descend(steps, start)
    for stages, kept, _, _ in _attempts(steps, best, rule, rng):
        best = stages[-1] if kept else best
    return final_result(problem, steps, best._replace(n_iter=steps.progress.counts["updates"]))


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
    X: ArrayLike,
    centers: ArrayLike,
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
    problem, steps, start = _assigned(X, centers, metric, weights)
    steps.progress.due = np.inf  # The caller sets the pace, and sees each attempt.

    def reported(stages: list[State], kept: bool, cluster: int, pair: Pair) -> Attempt:
        before, more, merged, settled = (_result(problem, steps, *state) for state in stages)
        attempt = Attempt(before, more, merged, settled, kept)
        attempt.cluster, attempt.pair = cluster, pair
        return attempt

    rule, rng = as_choice(merge, "merge", MERGE_RULES), as_generator(seed)
    return starmap(reported, _attempts(steps, descend(steps, start), rule, rng))


def _attempts(
    steps: Steps, best: State, rule: str, rng: np.random.Generator
) -> Iterator[tuple[list[State], bool, int, Pair]]:
    """Go round the clusters by their rank in cost, until k in a row have brought no repair."""
    k, rank, failures = len(best.centers), 0, 0
    cost, ranking = steps.cost(best.centers), costliest_first(steps, best.centers)
    while failures < k:
        cluster, rank, failures = int(ranking[rank % k]), rank + 1, failures + 1
        if (more := split(steps, best.centers, cluster, rng)) is None:
            continue
        more = refilled(steps, more)
        merged, pair = (
            merge_by_rise(steps, more, k) if rule == "cheapest" else merge_by_distance(steps, more)
        )
        settled = descend(steps, merged)
        gain = 1 - (new_cost := steps.cost(settled.centers)) / cost
        kept = gain > ROUNDING
        yield [best, State(more), State(merged), settled], kept, cluster, pair
        if kept:
            best, cost, ranking = settled, new_cost, costliest_first(steps, settled.centers)
        if gain > REPAIR / k:
            rank, failures = rank - 1, 0  # This rank has a new holder.


def _assigned(
    X: ArrayLike, centers: ArrayLike, metric: Metric, weights: Weights, least: int = 1
) -> tuple[Problem, Steps, Floats]:
    problem = Problem.of(X, metric, weights)
    problem.require_sum()
    start = problem.checked_start(centers)
    steps = steps_for(problem, len(start), assignments=20 * len(start))
    if len(start) < least:
        raise ValueError("centers has one row, and a merge needs at least two.")
    return problem, steps, refilled(steps, start)


def _result(
    problem: Problem, steps: Steps, centers: Floats, n_iter: int = 0, converged: bool = False
) -> Clustering:
    return snapshot(problem, steps, refilled(steps, centers), n_iter, converged)
