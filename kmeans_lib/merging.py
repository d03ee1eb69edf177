"""Chapter 6: merging two clusters into one, for repair.py. The union keeps the lower number."""

from functools import cache
from typing import TypeAlias

import numpy as np

from kmeans_lib.metrics import SSE, Metric
from kmeans_lib.steps import Steps, distance_table, members
from kmeans_lib.support.arrays import Floats, blocks, squared_distances

Pair: TypeAlias = tuple[int, int]
Merged: TypeAlias = tuple[Floats, Pair]  # The centers that are left, and the last pair merged.


def merge_by_distance(steps: Steps, centers: Floats) -> Merged:
    """Merge the two clusters whose centers are nearest."""
    labels, centers = steps.labels(centers), steps.update(centers)
    pairs = np.array(_neighbor_pairs(centers, steps.metric, 1))
    a, b = pairs[steps.metric.distance(centers[pairs[:, 0]], centers[pairs[:, 1]]).argmin()]
    centers[a] = steps.best_center(np.flatnonzero((labels == a) | (labels == b)), centers[a])
    return np.delete(centers, b, axis=0), (int(a), int(b))


def merge_by_rise(steps: Steps, centers: Floats, count: int = 1, neighbors: int = 2) -> Merged:
    """Merge the pair that raises the cost least, `count` times over.

    The SSE has a formula for the rise, so all pairs are priced. Any other metric must try a
    merge to price it, and tries each cluster with this many of its nearest neighbors.
    """
    if steps.metric == SSE:
        return steps.run(merge_means, steps.update(centers), steps.totals(centers), count, 2.0)
    rows, centers = members(steps.labels(centers), len(centers)), steps.update(centers)
    families: list[tuple[int, ...]] = [(j,) for j in range(len(centers))]  # Of old clusters.

    @cache
    def pooled(family: tuple[int, ...]) -> tuple[Floats, float]:
        """The best center for some of the old clusters together, and their cost around it."""
        union = np.sort(np.concatenate([rows[j] for j in family]), kind="stable")
        center = steps.best_center(union, centers[family[0]])
        distances = steps.metric.distance(steps.X.take(union, axis=0), center)
        return center, float((steps.weights[union] * steps.metric.cost(distances)).sum())

    def rise(pair: Pair) -> float:
        first, second = families[pair[0]], families[pair[1]]
        return pooled(first + second)[1] - (pooled(first)[1] + pooled(second)[1])

    left, a, b = centers.copy(), 0, 0
    for _ in range(count):
        a, b = min(_neighbor_pairs(left, steps.metric, neighbors), key=rise)
        families[a] += families.pop(b)
        left[a] = pooled(families[a])[0]
        left = np.delete(left, b, axis=0)
    return left, (a, b)


def merge_means(means: Floats, totals: Floats, count: int, power: float) -> Merged:
    """Ward's merges (1963), priced by Claim 4. Changes the means and the totals.

    Each cluster remembers its cheapest partner, and looks again only when that has gone stale.
    If a point's cost is another `power` of its distance than 2, the prices are only estimates.
    """
    alive, stale = np.ones(len(means), np.bool_), np.ones(len(means), np.bool_)
    partners, rises = np.zeros(len(means), np.intp), np.zeros(len(means))
    a = b = 0
    for _ in range(count):
        for j in np.flatnonzero(stale):
            squares = squared_distances(means[j : j + 1], means)[0]
            sizes = totals[j] * totals / (totals[j] + totals)
            prices = squares * (sizes if power == 2 else sizes ** (2 / power))
            prices[~alive] = prices[j] = np.inf
            partners[j] = prices.argmin()
            rises[j] = prices[partners[j]]
        first = int(rises.argmin())
        a, b = min(first, partners[first]), max(first, partners[first])
        totals[a] += totals[b]
        mean = means[a]
        mean += (means[b] - mean) * (totals[b] / totals[a])
        alive[b], rises[b], partners[a] = False, np.inf, b
        # The union is no cheaper a partner than its parts were, so other choices stand.
        stale = alive & ((partners == a) | (partners == b))
    return means[alive], (int(a), int(b))


def _neighbor_pairs(centers: Floats, metric: Metric, count: int) -> list[Pair]:
    """Each center paired with its nearest few, the lower number first."""
    pairs = set()
    for rows in blocks(len(centers), centers.size):
        ranked = distance_table(centers, centers[rows], metric).argsort(axis=1, kind="stable")
        for a, others in enumerate(ranked[:, : count + 1].tolist(), rows.start):
            pairs |= {(min(a, b), max(a, b)) for b in others if b != a}
    return sorted(pairs)
