"""Total distance, and the geometric median.

The median is found by Weiszfeld's method (1937), with Vardi and Zhang's (2000) rule for a center
that stands on a point.
"""

import math
from dataclasses import dataclass

import numpy as np

from kmeans_lib.metrics.base import Metric, Shortcut
from kmeans_lib.metrics.minkowski import SSE, median
from kmeans_lib.support.arrays import Floats


@dataclass(frozen=True)
class TotalDistance(Metric):
    """Straight-line distance, not squared. The center is the geometric median.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> result = km.kmeans([[0, 0], [3, 4], [-3, 4], [0, -10]], 1, metric=km.TotalDistance())
    >>> print(round(result.cost, 6))
    20.0
    """

    def distance(self, a: Floats, b: Floats) -> Floats:
        return SSE.distance(a, b)

    def center(self, points: Floats, weights: Floats, start: Floats) -> Floats:
        return self._unless_worse(geometric_median(points, weights, start), start, points, weights)

    def _shortcut(self) -> Shortcut:
        return Shortcut(norm=2, power=1, pulls=_pulls)

    def _extent_range(self) -> tuple[float, float]:
        return SSE._extent_range()


def _pulls(gaps: Floats) -> Floats:
    """One over each distance. A point underfoot would pin its center down, so it has no say."""
    return 1 / np.where(gaps > 1e-6 * gaps.mean(), gaps, np.inf)


def geometric_median(points: Floats, weights: Floats, start: Floats) -> Floats:
    """The point with the least sum of straight-line distances to the others."""
    offsets = points - points[0]
    scale = abs(offsets).max()
    if scale == 0:
        return np.array(points[0])
    x = offsets / scale
    far = x[np.square(x).sum(axis=1).argmax()]
    along = np.einsum("ij,j->i", x, far)[:, None] / np.square(far).sum()
    if abs(x - along * far).max() < 1e-12:
        # On a line, a whole segment can tie for best. The median picks its middle.
        return np.asarray(points[0] + scale * median(along, weights) * far)
    inside = np.clip(start, points.min(axis=0), points.max(axis=0))
    found = _descend_total_distance(x, weights / weights.max(), (inside - points[0]) / scale)
    return np.asarray(points[0] + scale * found)


def _descend_total_distance(x: Floats, weights: Floats, c: Floats) -> Floats:
    def total(center: Floats) -> float:
        return float((weights * SSE.distance(x, center)).sum())

    cost = total(c)
    for _ in range(500):
        step, nearest = _weiszfeld_step(x, weights, c)
        # Plain steps creep along valleys and toward points. A second step shows the valley's
        # direction, so we also try a long stride down it, and the point that we are nearing.
        second, _ = _weiszfeld_step(x, weights, c + step)
        bend = math.hypot(*(second - step))
        stride = math.hypot(*step) / bend if bend > 1e-150 else 1.0
        leap = c + 2 * stride * step + stride**2 * (second - step)
        options = [nearest, c + step + second, leap + _weiszfeld_step(x, weights, leap)[0]]
        costs = [total(option) for option in options]
        if min(costs) >= cost * (1 - 1e-15):
            break
        c, cost = options[int(np.argmin(costs))], min(costs)
    return c


def _weiszfeld_step(x: Floats, weights: Floats, c: Floats) -> tuple[Floats, Floats]:
    """The step to the mean weighted by 1 / distance, and the point nearest to c."""
    gaps, lengths = x - c, SSE.distance(x, c)
    nearest, hold = lengths.argmin(), 0
    if lengths[nearest] < 1e-14:
        # Points at c itself pull in no direction; they hold c back with all their weight.
        underfoot = lengths < 1e-14
        lengths[underfoot], hold = np.inf, weights[underfoot].sum()
    shares = weights / lengths
    pull = np.einsum("i,ij->j", shares, gaps)
    strength = math.hypot(*pull)
    step = pull * (1 - hold / strength) / shares.sum() if strength > hold else 0 * pull
    return step, x[nearest]
