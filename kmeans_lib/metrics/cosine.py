"""Cosine distance. The loop under it is Dhillon and Modha's spherical k-means (2001)."""

from dataclasses import dataclass

import numpy as np

from kmeans_lib.metrics.base import Metric, Shortcut
from kmeans_lib.metrics.minkowski import SSE, mean
from kmeans_lib.support.arrays import SAME_PLACE, Floats


@dataclass(frozen=True)
class Cosine(Metric):
    """One minus the cosine of the angle between two rows, whatever their lengths.

    The center is the mean of the rows' directions, stretched to length 1.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> result = km.kmeans([[3, 4], [30, 40], [1, 0], [20, 0]], 2, metric=km.Cosine())
    >>> print(result.labels, result.centers.round(6).tolist())
    [0 0 1 1] [[0.6, 0.8], [1.0, 0.0]]
    """

    def distance(self, a: Floats, b: Floats) -> Floats:
        return _from_chords(SSE.distance(_directions(a), _directions(b)))

    def center(self, points: Floats, weights: Floats, start: Floats) -> Floats:
        return _stretched(mean(_directions(points), weights))

    def _shortcut(self) -> Shortcut:
        return Shortcut(2, 2, _directions, _stretched, _from_chords)

    def _check(self, points: Floats, name: str) -> None:
        has_direction = points.any(axis=1)
        if not has_direction.all():
            row = has_direction.argmin()
            raise ValueError(f"{name} row {row} is all zeros and has no direction: drop that row.")


def _directions(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.abs(vectors).max(axis=-1, keepdims=True)  # Squares stay in range.
    scaled /= np.sqrt(np.einsum("...j,...j", scaled, scaled))[..., None]
    return scaled


def _stretched(means: Floats) -> Floats:
    """Where the directions cancel, every center costs the same, and we take the first axis."""
    cancel = ~means.any(axis=-1, keepdims=True)
    return _directions(np.where(cancel, np.eye(1, means.shape[-1])[0], means))


def _from_chords(chords: Floats) -> Floats:
    """Half the squared chord is 1 - cosine, and keeps its digits at small angles."""
    return np.where(chords < SAME_PLACE, 0, chords**2 / 2)
