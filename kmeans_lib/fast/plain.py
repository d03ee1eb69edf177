"""The steps in NumPy alone, skipping what they can. A browser has only these."""

import sys
from hashlib import sha256

import numpy as np

from kmeans_lib.metrics import SSE, Hamming, Metric, Minkowski
from kmeans_lib.problem import Problem
from kmeans_lib.steps import (
    Steps,
    distance_table,
    first_members,
    nearest,
    offset_sums,
    own_distances,
)
from kmeans_lib.support.arrays import ROUNDING, UNDERFLOW, Floats, Indices, blocks

WORTH_BOUNDS = 30_000  # With fewer differences than this, keeping margins costs more than it saves.


class RememberingSteps(Steps):
    """Most clusters come back unchanged, step after step, and some centers are slow to find."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._known: dict[bytes, Floats] = {}

    def best_center(self, rows: Indices, start: Floats) -> Floats:
        if (key := sha256(rows.tobytes()).digest()) not in self._known:
            if len(self._known) * (len(start) + 50) > 1e6:  # About 8 MB.
                self._known.clear()
            self._known[key] = super().best_center(rows, start)
        return self._known[key]


class PlainSteps(RememberingSteps):
    """Steps for a metric that has a `Shortcut`. They work on its vectors, and keep margins.

    A point's margin is how much nearer its own center is than any other. By Claim 6 of chapter
    12, its label stands until the centers' moves have used the margin up.
    """

    _offset_sums = staticmethod(offset_sums)

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        assert problem.shortcut
        self.shortcut = problem.shortcut
        self.gap = Minkowski(self.shortcut.norm) if self.shortcut.norm else Hamming()
        self.vectors = self.shortcut.vectors(self.X)
        self._margins, self._last = np.zeros(len(self.X)), self.vectors[:0]

    def update(self, centers: Floats) -> Floats:
        has_means = self.shortcut.norm == 2 and not self.shortcut.pulls
        return self._means(centers) if has_means else super().update(centers)

    def nudge(self, centers: Floats) -> Floats:
        if not self.shortcut.pulls:
            return self.update(centers)
        labels, old = self.labels(centers), self.shortcut.vectors(centers)
        pulls = self.weights * self.shortcut.pulls(self._gaps(old, self._labels))
        totals = np.bincount(labels, pulls)[:, None]
        moves = self._offset_sums(self.vectors, pulls, labels, old) / np.where(totals, totals, 1)
        return self.shortcut.points(old + moves)

    def near_borders(self, centers: Floats, stretch: Floats) -> Indices:
        """The rows that may have another center within their cluster's `stretch` times its own."""
        self.assign(centers)
        reach = self._gaps(self._last, self._labels) * (stretch - 1).take(self._labels)
        return np.flatnonzero(reach >= self.margins())

    def margins(self) -> Floats:
        """For each point, every other center is at least this much further than its own."""
        return self._margins

    def _distances_to(self, centers: Floats, labels: Indices) -> Floats:
        return self.shortcut.distances(self._gaps(self.shortcut.vectors(centers), labels))

    def _gaps(self, vectors: Floats, labels: Indices) -> Floats:
        return own_distances(self.vectors, labels, vectors, self.gap)

    def _means(self, centers: Floats) -> Floats:
        if centers.shape[1] > len(centers) + 4:  # Loop over the clusters, if they are fewer.
            return super().update(centers)
        labels = self.labels(centers)
        anchors = self.vectors[first_members(labels, len(centers))]
        sums = offset_sums(self.vectors, self.weights, labels, anchors)
        return self.shortcut.points(anchors + sums / self.totals(centers)[:, None])

    def _relabel(self, centers: Floats) -> int:
        old, new, labels = self._last, self.shortcut.vectors(centers).copy(), self._labels.copy()
        self._last = new
        if len(new) == 1 or len(new) * self.vectors.size < WORTH_BOUNDS:
            self._labels, self._margins[:] = nearest(self.vectors, new, self.gap), 0
            return int(np.count_nonzero(labels != self._labels))
        if len(old) == len(new):
            moves = self.gap.distance(old, new)
            self._margins -= ((moves + moves.max()) * (1 + ROUNDING) + UNDERFLOW)[labels]
        doubtful = np.flatnonzero((self._margins <= 0) | (len(old) != len(new)))
        for part in blocks(len(doubtful), sum(new.shape) if self.gap == SSE else new.size):
            rows = doubtful[part]
            points = self.vectors.take(rows, axis=0)
            self._labels[rows], self._margins[rows] = _measure(points, new, self.gap)
        return int(np.count_nonzero(labels != self._labels))


def _measure(points: Floats, centers: Floats, gap: Metric) -> tuple[Indices, Floats]:
    """The nearest center and the margin of each point."""
    if gap != SSE:
        labels, first, second = _two_least(distance_table(points, centers, gap).T.copy())
        return labels, second * (1 - ROUNDING) - first
    # Chapter 12's shortcut, on offsets from a center, and the most that rounding can put it off.
    x, c = points - centers[0], centers - centers[0]
    xx, cc = np.einsum("ij,ij->i", x, x), np.einsum("ij,ij->i", c, c)
    doubt = (x.shape[1] + 12) * 2.0**-51 * (xx + cc.max()) + UNDERFLOW**2
    labels, first, second = _two_least(_products(x, -2 * c) + cc)
    lower, upper = np.sqrt((second + xx - doubt).clip(0)), np.sqrt(first + xx + doubt)
    margins = lower * (1 - ROUNDING) - upper
    labels[margins <= 0] = nearest(points[margins <= 0], centers)
    return labels, margins


def _products(x: Floats, c: Floats) -> Floats:
    """All the dot products. A browser has no BLAS, and einsum halves its time on long rows."""
    by_einsum = sys.platform == "emscripten" and x.shape[1] > 30
    return np.einsum("ij,kj->ik", x, c) if by_einsum else x @ c.T


def _two_least(table: Floats) -> tuple[Indices, Floats, Floats]:
    """The place of each row's least entry, that entry, and the next least. Spoils the table."""
    rows, places = np.arange(len(table)), table.argmin(axis=1)
    least, table[rows, places] = table[rows, places], np.inf
    return places, least, table[rows, table.argmin(axis=1)]
