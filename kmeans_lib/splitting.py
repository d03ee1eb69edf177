"""Chapter 6: splitting one cluster in two, for repair.py and bisecting.py."""

from dataclasses import dataclass

import numpy as np

from kmeans_lib.clustering import Clustering
from kmeans_lib.fast.sampling import stand_in
from kmeans_lib.loop import descend
from kmeans_lib.starts import Start, first_centers, kmeans_plus_plus
from kmeans_lib.steps import Steps
from kmeans_lib.support.arrays import ROUNDING, Floats, Frozen, Indices

SAMPLE_SIZE = 2000  # Rows enough to place two centers: each errs by a thirtieth of the spread.
WORTH_SAMPLING = 5 * SAMPLE_SIZE  # On fewer rows, drawing a sample takes longer than it saves.
MOST_STARTS = 40  # A split that one start in ten finds is then missed once in seventy times.
UPDATES = 30  # After this many, a 2-means only creeps.


@dataclass(frozen=True, eq=False)
class Group(Frozen):
    """Some rows of the data, with their center and cost: a node in the tree of a `Bisection`.

    Attributes
    ----------
    rows
        An array of row numbers in X, in rising order.
    center
        The best center for those rows, as an array.
    cost
        What they cost around it.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> group = km.bisect([0, 1, 10, 11], 2).leaves[1]
    >>> print(group.rows, group.center, group.cost)
    [2 3] [10.5] 0.5
    """

    rows: Indices
    center: Floats
    cost: float


def halve(
    steps: Steps, rows: Indices, rng: np.random.Generator, start: Start = kmeans_plus_plus
) -> tuple[Group, Group] | None:
    """The best 2-means split found for these rows, or None if they are all one point.

    A large cluster is split on a sample, and an update on all its rows then refines the split.
    The half that has the first row comes first.
    """
    part = steps.like(steps.whole.subset(rows) if len(rows) < len(steps.X) else steps.problem)
    # A look at a few rows mostly spares the look at all of them.
    if not any(part.metric.distance(some, part.X[0]).any() for some in (part.X[:8], part.X)):
        return None
    steps.progress.count("splits tried")
    sample, starts = part, min(1 + SAMPLE_SIZE // len(steps.X), MOST_STARTS)  # More, on small data.
    if len(rows) > WORTH_SAMPLING:
        starts += 1  # It is cheap on a sample, and makes up for what the sample misses.
        # The costs are measured from the first row, so it is needed, in case it is a far one.
        sample = stand_in(part, part.costs_from(part.X[0]), np.array([0]), SAMPLE_SIZE, rng)
    best, best_cost = part.X[:2], np.inf
    for _ in range(starts):
        centers = descend(sample, first_centers(sample, 2, start, rng), UPDATES, rough=True).centers
        if (cost := sample.cost(centers)) < best_cost * (1 - ROUNDING):
            best, best_cost = centers, cost
    if sample is not part:
        best = descend(part, best, 1, rough=True).centers
    labels, centers = part.labels(best), part.update(best)
    costs = np.bincount(labels, part.point_costs(best, moved=centers))
    halves = [Group(rows.compress(labels == j), centers[j], float(costs[j])) for j in (0, 1)]
    return halves[labels[0]], halves[1 - labels[0]]


def costliest_first(clustering: Clustering) -> Indices:
    """The clusters' numbers, from the largest cost to the smallest."""
    return (-clustering.cluster_costs).argsort(kind="stable")


def split(steps: Steps, old: Clustering, cluster: int, rng: np.random.Generator) -> Floats | None:
    """k + 1 centers: one half keeps the cluster's number, and the other comes last."""
    rows = np.flatnonzero((old.labels == cluster) & (steps.whole.weights > 0))
    if (halves := halve(steps, rows, rng)) is None:
        return None
    more = np.vstack([old.centers, halves[1].center])
    more[cluster] = halves[0].center
    return more
