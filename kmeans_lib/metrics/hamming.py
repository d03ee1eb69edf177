"""Hamming's distance, whose center is the mode. The loop under it is Huang's k-modes (1998)."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from kmeans_lib.metrics.base import Metric, Shortcut
from kmeans_lib.support.arrays import Floats


@dataclass(frozen=True)
class Hamming(Metric):
    """The number of columns in which two rows differ, for categories coded as numbers.

    The center is the commonest value of each column, and the least such value in a tie.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> result = km.kmeans([[1, 5], [1, 7], [2, 7]], 1, metric=km.Hamming())
    >>> print(result.centers, result.cost)
    [[1. 7.]] 2.0
    """

    def distance(self, a: Floats, b: Floats) -> Floats:
        return cast(Floats, np.not_equal(a, b).sum(axis=-1, dtype=float))

    def center(self, points: Floats, weights: Floats, start: Floats) -> Floats:
        least, width = points.min(), points.shape[1]
        if points.max() < least + 100 and (points == points.round()).all():
            # The usual codes, small whole numbers, can be counted all at once and without sorting.
            places = (points.T - least).astype(np.intp) + 100 * np.arange(width)[:, None]
            counts = np.bincount(places.ravel(), np.tile(weights, width), 100 * width)
            return np.asarray(least + counts.reshape(width, 100).argmax(axis=1))
        tallies = (np.unique(column, return_inverse=True) for column in points.T)
        return np.array([values[np.bincount(codes, weights).argmax()] for values, codes in tallies])

    def _shortcut(self) -> Shortcut:
        return Shortcut(norm=0, power=1)
