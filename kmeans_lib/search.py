"""Chapter 8: the search behind `kmeans`. Add centers, let them settle, merge back, keep gains.

The rounds owe most to Fritzke's breathing k-means (2020) and to Fränti's random swap (2018).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kmeans_lib.clustering import Clustering
from kmeans_lib.fast.engine import steps_for
from kmeans_lib.fast.sampling import draw_rows, stand_in
from kmeans_lib.hartigan import hartigan
from kmeans_lib.loop import State, descend, final_result
from kmeans_lib.merging import merge_by_rise, merge_means
from kmeans_lib.metrics import SSE, Metric
from kmeans_lib.problem import Problem
from kmeans_lib.starts import Start, first_centers, kmeans_plus_plus
from kmeans_lib.steps import Steps, TooFewPoints, first_members
from kmeans_lib.support.arrays import ROUNDING, Floats, Indices
from kmeans_lib.support.validation import Seed, Weights, as_amount, as_generator

# These numbers, and those in `patience` and `grow`, come from trials on three dozen sets of 2 to
# 1,000 columns, and were checked on 120 others. None is delicate.
FEWEST_NEW, MOST_NEW = 3, 20  # Centers that a round adds. Past k = 80, the most is k / 4.
STRIDE = 6  # Updates between two looks at the cost.
SLOW_GAIN = 0.002  # A stride that gains a smaller share of an average cluster's cost is the last.
REAL_GAIN = 0.001  # A round that gains this share of the whole cost restores all the patience.
LAST_GAIN = 1e-5  # A smaller share of the whole cost is not worth another turn.


class Trial(NamedTuple):
    """Centers, and their cost."""

    centers: Floats
    cost: float


def kmeans(
    X: ArrayLike,
    k: int,
    *,
    metric: Metric = SSE,
    weights: Weights = None,
    seed: Seed = 0,
    effort: float = 1,
    start: Start = kmeans_plus_plus,
) -> Clustering:
    """Find the best k clusters that we can.

    After one run of the loop, each round adds a few centers where the cost is high, lets them
    settle, merges back to k, and keeps the result if it costs less. Clusters are numbered in the
    order in which they first appear among the rows of positive weight.

    Parameters
    ----------
    X
        The points, one to a row: a list, an array or a DataFrame. A flat list is one column.
    k
        The number of clusters.
    metric
        The `Metric` to minimize. The default is the SSE. The cost must be a sum.
    weights
        One for each row. A row of weight 0 only gets a label.
    seed
        The same input and seed give the same result.
    effort
        How long the search goes on without a gain. At 0.1 it is quick, and at 10 thorough.
        At 0 there is no search: one start, and the loop.
    start
        A function of X and k that returns the first centers, such as `random_rows`. It is also
        given `metric`, `weights` and `seed` if it has parameters of those names.

    Returns
    -------
    Clustering
        The best that the search found, with its `centers`, each point's cluster in `labels`,
        and their `cost`.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> result = km.kmeans([[0, 0], [0, 2], [9, 1], [9, 3]], 2)
    >>> print(result.labels, result.cost)
    [0 0 1 1] 4.0
    >>> print(result.centers)
    [[0. 1.]
     [9. 2.]]
    """
    problem = Problem.of(X, metric, weights)
    problem.require_sum()
    k, effort, rng = problem.checked_k(k), as_amount(effort, "effort"), as_generator(seed)
    steps = steps_for(problem, k, assignments=2000 if effort else 50)
    centers = first_centers(steps, k, start, rng)
    if effort > 0 and k > 1:
        centers = search(steps, centers, patience(problem, k, effort), rng)
    return final_result(problem, steps, _in_order(steps, centers))


def patience(problem: Problem, k: int, effort: float) -> float:
    """How many fruitless rounds to allow: enough to mend faults, and more where they are cheap."""
    n, d, shortcut = problem.n_weighted, problem.X.shape[1], problem.shortcut
    # A round takes about this many times as long as one whose centers are plain means.
    expense = 6 if not shortcut or shortcut.norm != 2 else 3 if shortcut.pulls else 1
    enough = (3 + min(k, 50) / 3 + 1.5 * np.log2(np.clip(d, 2, 32) / 2)) / expense**0.25
    more = min(300, 20 * k) * np.exp(-n * expense / 1200)
    return float(enough * max(effort, effort**0.25) + more * min(effort, effort**1.5))


def search(steps: Steps, centers: Floats, patience: float, rng: np.random.Generator) -> Floats:
    """Make rounds until the patience is spent. Each round spends some, and gains earn it back."""
    best, left = settle(steps, centers), patience
    served = steps.labels(best.centers), steps.point_costs(best.centers)
    while left > 0 and best.cost > 0:
        grown = grow(steps, best.centers, served, rng, aim=left == patience)
        trial = settle(steps, shrink(steps, grown, len(centers), rng), to_beat=best.cost)
        gain = 1 - trial.cost / best.cost
        left -= 2 if abs(gain) < LAST_GAIN else 1  # Finding the best again is a sign of the end.
        if gain > ROUNDING:
            best, left = trial, min(patience, left + (patience + 1) * gain / REAL_GAIN)
            served = steps.labels(best.centers), steps.point_costs(best.centers)
    return settle(steps, best.centers, finish=True).centers


def grow(
    steps: Steps,
    centers: Floats,
    served: tuple[Indices, Floats],
    rng: np.random.Generator,
    aim: bool,
) -> Floats:
    """Some more centers, toward points that are drawn by their costs."""
    steps.progress.count("rounds")
    (labels, costs), most, luck = served, max(MOST_NEW, len(centers) // 4), rng.random()
    rows, kept = rng.permutation(draw_rows(costs, 4 * max(len(centers), most), rng)), centers
    if aim or luck < 0.3:  # One for each of the costliest clusters.
        clusters, firsts = np.unique(labels[rows], return_index=True)
        ranking = (-np.bincount(labels, costs)[clusters]).argsort(kind="stable")
        rows = rows[firsts[ranking[:most]]]
    elif luck < 0.6:
        rows = np.unique(rows[: rng.integers(FEWEST_NEW, most + 1)])
    else:  # Mostly a few, in place of old ones, so that the merges cannot just undo the round.
        rows = np.unique(rows[: 1 + int(most ** rng.random())])
        kept = rng.permutation(centers)[rng.integers(len(rows) // 2, len(rows) + 1) :]
    new, shortcut = steps.X[rows], steps.problem.shortcut
    if shortcut and shortcut.norm:
        # With d columns, a center on a point may attract no other: go 1/d to all of the way.
        share = float(new.shape[1]) ** -rng.random((len(rows), 1))
        own = shortcut.vectors(centers[labels[rows]])
        new = shortcut.points(own + share * (shortcut.vectors(new) - own))
    return np.vstack([kept, new])


def shrink(steps: Steps, centers: Floats, k: int, rng: np.random.Generator) -> Floats:
    """Run the loop a little, and merge back to k centers."""
    try:
        centers = descend(steps, centers, STRIDE, rough=True).centers
    except TooFewPoints as shortage:  # The new centers can outnumber the distinct points.
        return shrink(steps, centers[: shortage.count], k, rng)
    shortcut = steps.problem.shortcut
    if shortcut and shortcut.norm:
        means, totals = shortcut.vectors(steps.nudge(centers)), steps.totals(centers)
        # Under Manhattan's, the squares of the gaps can overflow, unless taken in a larger unit.
        unit = 2.0 ** np.frexp(1 + abs(means - means[0]).max())[1]
        left, _ = steps.run(merge_means, means / unit, totals, k, float(shortcut.power))
        return shortcut.points(unit * left)
    # Other merges must be tried to be priced, and a hundred rows a cluster are enough for that.
    firsts = first_members(steps.labels(centers), len(centers))
    sample = stand_in(steps, steps.point_costs(centers), firsts, 100 * len(centers), rng)
    return merge_by_rise(sample, centers, k)[0]


def settle(steps: Steps, centers: Floats, to_beat: float = np.inf, finish: bool = False) -> Trial:
    """Run the loop, and Hartigan's moves when it rests, until it slows down or cannot win."""
    n, k, best, polished = len(steps.X), len(centers), Trial(centers, np.inf), False
    stride, slow = (50 * STRIDE, LAST_GAIN) if finish else (STRIDE, SLOW_GAIN / k)
    while True:
        centers, _, at_rest = descend(steps, centers, stride, rough=True)
        cost = steps.cost(centers)
        gain = best.cost - cost
        best = Trial(centers, cost) if gain > 0 else best
        # The moves may gain a fifth of a point's cost in each cluster, and the loop four strides.
        hope = 0 if polished else cost / n * k / 5
        if polished or not at_rest:
            hope += 4 * gain
            if gain <= slow * cost:
                return best
        if cost - hope > to_beat or abs(cost - to_beat) <= ROUNDING * cost:
            return best
        if at_rest:
            centers, polished = hartigan(steps, centers), True


def _in_order(steps: Steps, centers: Floats) -> State:
    """Finish the loop with the clusters numbered by first appearance."""
    while True:  # New numbers can break a tie another way, so we may have to go round again.
        centers, _, converged = descend(steps, centers)
        labels = steps.labels(centers)
        order = first_members(labels, len(centers)).argsort()
        centers = centers[order]
        if (order[steps.labels(centers)] == labels).all():
            return State(centers, steps.progress.counts["updates"], converged)
