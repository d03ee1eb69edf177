"""Chapter 3: the two steps of the loop, assign and update."""

from collections.abc import Callable
from functools import cached_property
from typing import Self, TypeVar

import numpy as np

from kmeans_lib.metrics import SSE, Metric
from kmeans_lib.problem import Problem
from kmeans_lib.support.arrays import Floats, Indices, blocks
from kmeans_lib.support.progress import Progress

Result = TypeVar("Result")


def distance_table(X: Floats, centers: Floats, metric: Metric) -> Floats:
    """A table with a row for each center and a column for each point."""
    # NumPy is quick along long runs of memory. Column-major order makes the points that run.
    return metric.distance(np.asfortranarray(X)[None], np.asfortranarray(centers)[:, None])


def nearest(X: Floats, centers: Floats, metric: Metric = SSE) -> Indices:
    """The number of each point's nearest center; the lowest number in a tie."""
    labels = np.empty(len(X), dtype=np.intp)
    for rows in blocks(len(X), centers.size):
        labels[rows] = distance_table(X[rows], centers, metric).argmin(axis=0)
    return labels


def own_distances(X: Floats, labels: Indices, centers: Floats, metric: Metric = SSE) -> Floats:
    """Each point's distance to the center that its label names."""
    distances = np.empty(len(X))
    for rows in blocks(*X.shape):
        own = centers.take(labels[rows], axis=0)
        distances[rows] = metric.distance(np.asfortranarray(X[rows]), np.asfortranarray(own))
    return distances


def offset_sums(X: Floats, weights: Floats, labels: Indices, anchors: Floats) -> Floats:
    """For each cluster, the weighted sum of its points' offsets from its anchor."""
    sums = np.empty_like(anchors)
    for j, column in enumerate(X.T):
        sums[:, j] = np.bincount(labels, weights * (column - anchors[:, j][labels]), len(anchors))
    return sums


def members(labels: Indices, k: int) -> list[Indices]:
    """The row numbers of each cluster, in rising order."""
    order = labels.astype(np.min_scalar_type(k)).argsort(kind="stable")  # Small types sort fastest.
    return np.split(order, np.bincount(labels, minlength=k).cumsum()[:-1])


def first_members(labels: Indices, k: int) -> Indices:
    """The first row of each cluster."""
    firsts = np.full(k, len(labels))
    np.minimum.at(firsts, labels, np.arange(len(labels)))
    return firsts


class Steps:
    """The two steps, on the points of positive weight. `whole` has the other rows too.

    Each method is given centers, and answers for the clusters of the points nearest to them.
    On a first reading, stop after `cost`: the rest serves later chapters, and the subclasses in
    `fast`, which give the same answers sooner.
    """

    def __init__(self, problem: Problem) -> None:
        self.whole, self.problem = problem, problem.weighted_part()
        self.X, self.weights, self.metric = self.problem.X, self.problem.weights, problem.metric
        self.progress = Progress()
        self._labels: Indices = np.zeros(len(self.X), np.intp)
        self._assigned_to = b""

    def like(self, problem: Problem) -> Self:
        """Steps of the same kind for other points, as part of the same task."""
        steps = type(self)(problem)
        steps.progress = self.progress
        return steps

    def assign(self, centers: Floats) -> int:
        """Label each point with its nearest center, and count the labels that changed.

        The labels are kept, so asking about the same centers again costs nothing.
        """
        old, self._assigned_to = self._assigned_to, centers.tobytes()
        return 0 if old == self._assigned_to else self._relabel(centers)

    def update(self, centers: Floats) -> Floats:
        """The best center for each cluster. None may be empty."""
        groups = zip(members(self.labels(centers), len(centers)), centers, strict=True)
        return np.array([self.best_center(rows, center) for rows, center in groups])

    def labels(self, centers: Floats) -> Indices:
        """The number of each point's nearest center."""
        self.assign(centers)
        return self._labels.astype(np.intp)

    def totals(self, centers: Floats) -> Floats:
        """The weight of each cluster."""
        return np.bincount(self.labels(centers), self.weights, len(centers)).astype(float)

    def distances(self, centers: Floats, moved: Floats | None = None) -> Floats:
        """Each point's distance to its nearest center, or to where that center has `moved`."""
        self.assign(centers)
        return self._distances_to(centers if moved is None else moved, self._labels)

    def point_costs(self, centers: Floats, moved: Floats | None = None) -> Floats:
        """Each point's cost at that distance, times its weight."""
        costs = self.metric.cost(self.distances(centers, moved))
        # Repeating a row does not change the largest distance, so there a weight counts once.
        return self.weights * costs if self.metric._combine() is np.add else costs

    def cost(self, centers: Floats) -> float:
        """The sum of the points' costs."""
        return float(self.point_costs(centers).sum())

    def costs_from(self, center: Floats) -> Floats:
        """What each point would cost, times its weight, if this were its center."""
        distances = self._distances_to(center[None], np.zeros_like(self._labels))
        return self.weights * self.metric.cost(distances)

    def best_center(self, rows: Indices, start: Floats) -> Floats:
        """The center around which some rows cost least."""
        points = np.asfortranarray(self.X.take(rows, axis=0))
        return np.array(self.metric.center(points, self.weights[rows], start), dtype=float)

    def nudge(self, centers: Floats) -> Floats:
        """An update that need not be exact, for trials that will most likely be dropped."""
        return self.update(centers)

    @cached_property
    def absent(self) -> Self:
        """Steps for the rows of weight 0, so that they too can be labeled."""
        X = self.whole.X[self.whole.weights == 0]
        return self.like(Problem(X, np.ones(len(X)), self.metric))

    def sprint(self, centers: Floats, most: int) -> tuple[Floats, int, bool]:
        """Make up to `most` updates in one go: the centers, how many, and whether they rest."""
        return centers, 0, False

    def run(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Call a function of arrays and numbers. The compiled steps compile it first."""
        return function(*arguments)

    def _distances_to(self, centers: Floats, labels: Indices) -> Floats:
        return own_distances(self.X, labels, centers, self.metric)

    def _relabel(self, centers: Floats) -> int:
        old, self._labels = self._labels, nearest(self.X, centers, self.metric)
        return int(np.count_nonzero(old != self._labels))


class TooFewPoints(ValueError):
    """There are k clusters to fill, and only `count` different points."""

    def __init__(self, k: int, count: int) -> None:
        super().__init__(k, count)
        self.k, self.count = k, count

    def __str__(self) -> str:
        return (
            f"k is {self.k}, but X has only {self.count} distinct point(s) of positive weight "
            "that the metric tells apart: ask for fewer clusters."
        )
