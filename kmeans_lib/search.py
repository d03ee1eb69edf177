"""Chapter 8: the search behind `kmeans`. Add centers, let them settle, merge back, keep gains.

The rounds owe most to Fritzke's breathing k-means (2020) and to Fränti's random swap (2018).
"""

import numpy as np

from kmeans_lib.clustering import Clustering, snapshot
from kmeans_lib.fast.engine import steps_for
from kmeans_lib.fast.sampling import draw_rows, stand_in
from kmeans_lib.hartigan import hartigan
from kmeans_lib.loop import descend, refilled, warn_unless_converged
from kmeans_lib.merging import merge_by_rise, merge_means
from kmeans_lib.metrics import SSE, Metric
from kmeans_lib.problem import Problem
from kmeans_lib.starts import Start, first_centers, kmeans_plus_plus
from kmeans_lib.steps import Steps, TooFewPoints, first_members
from kmeans_lib.support.arrays import ROUNDING, Floats
from kmeans_lib.support.validation import Points, Seed, Weights, as_amount, as_generator

# These numbers come from trials on three dozen sets of 2 to 1,000 columns, and were checked on 120
# others. None is delicate.
FEWEST_NEW, MOST_NEW = 3, 20  # Centers that a round adds. Past k = 80, the most is k / 4.
AIMED, DRAWN = 0.3, 0.3  # The shares of two kinds of round. The rest swap old centers for new.
STRIDE = 6  # Updates between two looks at the cost.
SLOW_GAIN = 0.002  # A stride that gains a smaller share of an average cluster's cost is the last.
REAL_GAIN = 0.001  # A round that gains this share of the whole cost restores all the patience.
LAST_GAIN = 1e-5  # A smaller share of the whole cost is not worth another turn.

# The patience. Any data needs some rounds to mend its faults, and small data gets spare ones.
LEAST_ROUNDS = 3
CLUSTERS_A_ROUND, MOST_CLUSTERS = 3, 50  # One more for every few clusters, up to a limit.
ROUNDS_A_DOUBLING, MOST_COLUMNS = 1.5, 32  # Some more for each doubling of the columns, likewise.
SPARE_A_CLUSTER, MOST_SPARE = 20, 300
CHEAP_ROWS = 1200  # Each time the data has this many more rows, the spare rounds fall by 63%.
# A round takes about so many times as long if its centers are means under weights that shift (total
# distance, great circle), or are not means at all.
PULLED, SEARCHED = 3, 6
# A low effort cuts the needed rounds by a gentle power, and the spare ones by a steep one.
GENTLY, STEEPLY = 0.25, 1.5

Trial = tuple[Floats, float]  # Centers, and their cost.


def kmeans(
    X: Points,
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
    return warn_unless_converged(_in_order(steps, centers))


def patience(problem: Problem, k: int, effort: float) -> float:
    """How many fruitless rounds to allow: enough to mend faults, and more where they are cheap."""
    n, d, shortcut = np.count_nonzero(problem.weights), problem.X.shape[1], problem.shortcut
    expense = SEARCHED if not shortcut or shortcut.norm != 2 else PULLED if shortcut.pulls else 1
    doublings = np.log2(np.clip(d, 2, MOST_COLUMNS) / 2)
    needed = LEAST_ROUNDS + min(k, MOST_CLUSTERS) / CLUSTERS_A_ROUND + ROUNDS_A_DOUBLING * doublings
    spare = min(MOST_SPARE, SPARE_A_CLUSTER * k) * np.exp(-n * expense / CHEAP_ROWS)
    needed *= max(effort, effort**GENTLY) / expense**GENTLY
    return float(needed + spare * min(effort, effort**STEEPLY))


def search(steps: Steps, centers: Floats, patience: float, rng: np.random.Generator) -> Floats:
    """Make rounds until the patience is spent. Each round spends some, and gains earn it back."""
    best, left = snapshot(steps, settle(steps, centers)[0]), patience
    while left > 0 and best.cost > 0:
        grown = grow(steps, best, rng, aim=left == patience)
        centers, cost = settle(steps, shrink(steps, grown, best.k, rng), to_beat=best.cost)
        gain = 1 - cost / best.cost
        left -= 2 if abs(gain) < LAST_GAIN else 1  # Finding the best again is a sign of the end.
        if gain > ROUNDING:
            best = snapshot(steps, centers)
            left = min(patience, left + (patience + 1) * gain / REAL_GAIN)
    return settle(steps, best.centers, finish=True)[0]


def grow(steps: Steps, best: Clustering, rng: np.random.Generator, aim: bool) -> Floats:
    """The best centers and some more, toward points that are drawn by their costs."""
    steps.progress.count("rounds")
    centers, labels, costs = best.centers, best.labels, best.point_costs
    most, luck = max(MOST_NEW, len(centers) // 4), rng.random()
    # Four draws for each cluster leave few of the costly ones without a row.
    rows, kept = rng.permutation(draw_rows(costs, 4 * max(len(centers), most), rng)), centers
    if aim or luck < AIMED:  # One for each of the costliest clusters.
        clusters, firsts = np.unique(labels[rows], return_index=True)
        ranking = (-np.bincount(labels, costs)[clusters]).argsort(kind="stable")
        rows = rows[firsts[ranking[:most]]]
    elif luck < AIMED + DRAWN:  # Some, wherever they fell.
        rows = np.unique(rows[: rng.integers(FEWEST_NEW, most + 1)])
    else:  # Mostly a few, in place of old ones, so that the merges cannot just undo the round.
        rows = np.unique(rows[: 1 + int(most ** rng.random())])
        kept = rng.permutation(centers)[rng.integers(len(rows) // 2, len(rows) + 1) :]
    new, shortcut = steps.whole.X[rows], steps.problem.shortcut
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
    extra, shortcut = len(centers) - k, steps.problem.shortcut
    if shortcut and shortcut.norm:  # The centers are much like means, so a formula prices merges.
        means, totals = shortcut.vectors(steps.nudge(centers)), steps.totals(centers)
        # Under Manhattan's, the squares of the gaps can overflow, unless taken in a larger unit.
        unit = 2.0 ** np.frexp(1 + abs(means - means[0]).max())[1]
        left, _ = steps.run(merge_means, means / unit, totals, extra, float(shortcut.power))
        return shortcut.points(unit * left)
    # Other merges must be tried to be priced, and a hundred rows a cluster are enough for that.
    firsts = first_members(steps.labels(centers), len(centers))
    sample = stand_in(steps, steps.point_costs(centers), firsts, 100 * len(centers), rng)
    return merge_by_rise(sample, centers, extra)[0]


def settle(steps: Steps, centers: Floats, to_beat: float = np.inf, finish: bool = False) -> Trial:
    """Run the loop, and Hartigan's moves when it rests, until it slows down or cannot win.

    To `finish` the search, it goes on for much smaller gains.
    """
    n, k, best, polished = len(steps.X), len(centers), (centers, np.inf), False
    stride, slow = (50 * STRIDE, LAST_GAIN) if finish else (STRIDE, SLOW_GAIN / k)
    while True:
        centers, _, at_rest = descend(steps, centers, stride, rough=True)
        if at_rest and (shortcut := steps.problem.shortcut) and shortcut.pulls:
            # The labels rest before rough centers do, and the cost would read too high.
            centers = refilled(steps, steps.update(centers))
        cost = steps.cost(centers)
        gain = best[1] - cost
        best = (centers, cost) if gain > 0 else best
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


def _in_order(steps: Steps, centers: Floats) -> Clustering:
    """Finish the loop with the clusters numbered by first appearance."""
    while True:  # New numbers can break a tie another way, so we may have to go round again.
        centers, _, converged = descend(steps, centers)
        labels = steps.labels(centers)
        order = first_members(labels, len(centers)).argsort()
        centers = centers[order]
        if (order[steps.labels(centers)] == labels).all():
            return snapshot(steps, centers, steps.progress.counts["updates"], converged)
