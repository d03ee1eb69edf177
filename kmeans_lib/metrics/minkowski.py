"""Minkowski's distances, whose centers run from the median through the mean to the midrange."""

from dataclasses import dataclass
from numbers import Real
from typing import cast

import numpy as np

from kmeans_lib.metrics.base import Metric, Shortcut
from kmeans_lib.support.arrays import Floats


@dataclass(frozen=True)
class Minkowski(Metric):
    """The p-th root of the sum of the p-th powers of the differences.

    A point costs its distance to the power p. With p = 2 the cost is the SSE and the center is
    the mean; with p = 1 (Manhattan) the center is the median of each column. With p = inf the
    distance is the largest difference, the center is the midrange, and a clustering costs its
    largest distance, not a sum.

    Parameters
    ----------
    p
        Any number from 1 to ``math.inf``.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> for p in (1, 2, float("inf")):
    ...     print(p, km.lloyd([0, 1, 8], centers=[0], metric=km.Minkowski(p)).centers)
    1 [[1.]]
    2 [[3.]]
    inf [[4.]]
    """

    p: float = 2

    def __post_init__(self) -> None:
        if isinstance(self.p, bool) or not isinstance(self.p, Real | float):
            raise TypeError(f"p must be a number from 1 to math.inf, not {self.p!r}.")
        if not self.p >= 1:
            raise ValueError(f"p must be at least 1, not {self.p}: below 1 a detour is a shortcut.")

    def distance(self, a: Floats, b: Floats) -> Floats:
        gaps = np.subtract(a, b, dtype=float)  # Changed in place below: fresh memory is slow.
        if self.p == 2:
            return cast(Floats, np.sqrt(np.square(gaps, out=gaps).sum(axis=-1)))
        sizes = np.abs(gaps, out=gaps)
        if self.p in (1, np.inf):
            return cast(Floats, self._combine().reduce(sizes, axis=-1))
        # Measured in units of the largest gap, no power can overflow.
        unit = np.maximum(sizes.max(axis=-1), 1e-300)
        sizes /= unit[..., None]
        sizes **= self.p
        return cast(Floats, unit * sizes.sum(axis=-1) ** (1 / self.p))

    def cost(self, distances: Floats) -> Floats:
        return distances if self.p == np.inf else distances**self.p

    def center(self, points: Floats, weights: Floats, start: Floats) -> Floats:
        if self.p == 2:
            return mean(points, weights)
        if self.p == 1:
            return median(points, weights)
        if self.p == np.inf:
            return cast(Floats, points.min(axis=0) + np.ptp(points, axis=0) / 2)
        found = power_center(points, weights, start, self.p)
        return self._unless_worse(found, start, points, weights)

    def _combine(self) -> np.ufunc:
        return np.maximum if self.p == np.inf else np.add

    def _shortcut(self) -> Shortcut:
        return Shortcut(norm=float(self.p), power=float(self.p))

    def _extent_range(self) -> tuple[float, float]:
        limit = 1e250 if self.p == np.inf else 1e250 ** (1 / float(self.p))
        return 1 / limit, limit


SSE = Minkowski(2)


def mean(points: Floats, weights: Floats) -> Floats:
    """The point with the least sum of squared distances to the others."""
    # Offsets from a member stay small where the points themselves are huge, as timestamps are.
    offsets = points - points[0]
    return cast(Floats, points[0] + np.einsum("i,ij->j", weights, offsets) / weights.sum())


def median(points: Floats, weights: Floats) -> Floats:
    """In each column, the value with half of the weight on either side."""
    if weights.min() == weights.max():
        ranked = np.partition(points, len(points) // 2, axis=0)
        low, high = ranked[: (len(points) + 1) // 2].max(axis=0), ranked[len(points) // 2]
    else:
        order = points.argsort(axis=0)
        weight_so_far = weights[order].cumsum(axis=0)
        half, columns = weight_so_far[-1] / 2, np.arange(points.shape[1])
        low = points[order[(weight_so_far < half).sum(axis=0), columns], columns]
        high = points[order[(weight_so_far <= half).sum(axis=0), columns], columns]
    return cast(Floats, low + (high - low) / 2)


def power_center(points: Floats, weights: Floats, start: Floats, p: float) -> Floats:
    """In each column, the c that minimizes the sum of ``abs(x - c) ** p``, for p > 1.

    The sum is convex, so its slope says on which side of c the minimum lies. Newton's method
    finds it quickly; where that falters, we halve the interval that must hold the minimum.
    """
    least, extent = points.min(axis=0), np.ptp(points, axis=0)
    unit = np.where(extent > 0, extent, 1)
    x, low, high = np.asfortranarray((points - least) / unit), 0 * unit, extent / unit
    c, last_step = np.clip(start - least, 0, extent) / unit, np.ones_like(unit)
    for _ in range(200):
        newton = _newton_step(c - x, weights, p)
        low, high = np.where(newton >= 0, c, low), np.where(newton <= 0, c, high)
        if (high - low).max() < 1e-15:
            break
        trusted = (low < c + newton) & (c + newton < high) & (abs(newton) < last_step / 2)
        step = np.where(trusted, newton, (low + high) / 2 - c)
        c, last_step = c + step, abs(step)
    return cast(Floats, least + c * unit)


def _newton_step(gaps: Floats, weights: Floats, p: float) -> Floats:
    sizes = np.maximum(abs(gaps), 1e-100)
    # Dividing by the largest gap keeps a high power in range, and cancels in the ratio.
    pulls = weights[:, None] * (sizes / sizes.max(axis=0)) ** (p - 1)
    slope = (pulls * np.sign(gaps)).sum(axis=0)
    slope[abs(slope) < 1e-14 * pulls.sum(axis=0)] = 0
    return cast(Floats, -slope / ((p - 1) * (pulls / sizes).sum(axis=0)))
