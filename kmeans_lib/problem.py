"""Chapter 1: what is to be clustered: points, weights and a metric, checked once.

On a first reading, the fields of `Problem` are enough. Its methods check arguments.
"""

from dataclasses import dataclass, replace

import numpy as np

from kmeans_lib.metrics.base import Metric, Shortcut
from kmeans_lib.support import validation as checks
from kmeans_lib.support.arrays import Floats, Indices, corners


@dataclass(frozen=True, eq=False)
class Problem:
    """Clean points and weights, and the metric to cluster them by."""

    X: Floats
    weights: Floats
    metric: Metric
    columns: checks.Columns = None

    @classmethod
    def of(cls, X: checks.Points, metric: Metric, weights: checks.Weights) -> "Problem":
        """Check a caller's arguments."""
        if not isinstance(metric, Metric):
            raise TypeError(
                f"metric must be a Metric, such as km.Minkowski(1) or km.Cosine(), not {metric!r}."
            )
        points, columns = checks.as_points(X), checks.column_names(X)
        metric = metric._for_columns(list(map(str, columns))) if columns else metric
        metric._check(points, "X")
        _check_extent(points, metric, "X", least=metric._extent_range()[0])
        return cls(points, checks.as_weights(weights, len(points)), metric, columns)

    @property
    def shortcut(self) -> Shortcut | None:
        """How `fast` can serve the metric, unless it is a subclass that may measure otherwise."""
        return self.metric._shortcut() if "_shortcut" in vars(type(self.metric)) else None

    def subset(self, rows: Indices) -> "Problem":
        """The same problem on some of the rows."""
        return replace(self, X=self.X.take(rows, axis=0), weights=self.weights[rows])

    def weighted_part(self) -> "Problem":
        """The problem without its rows of weight 0, which must have no say in the result."""
        return self if self.weights.all() else self.subset(np.flatnonzero(self.weights))

    def checked_k(self, k: object) -> int:
        """A number of clusters for which there are enough rows."""
        k, rows = checks.as_count(k, "k"), np.count_nonzero(self.weights)
        if k > rows:
            raise ValueError(f"k is {k}, but X has only {rows} row(s) of positive weight: lower k.")
        return k

    def checked_points(self, table: checks.Points, name: str) -> Floats:
        """More points, such as centers, whose distances to these can be measured."""
        points = checks.as_points_like(table, name, self.X.shape[1], self.columns)
        self.metric._check(points, name)
        together = np.vstack([corners(points), self.X[:1]])
        _check_extent(together, self.metric, f"{name} with the data", least=0)
        return points

    def checked_start(self, centers: checks.Points, name: str = "centers") -> Floats:
        """A copy of a caller's centers, each of which is to get a cluster."""
        start = self.checked_points(centers, name).copy()
        self.checked_k(len(start))
        if (shortcut := self.shortcut) and shortcut.vectors is not np.asarray:
            # Two names for one place must not share its points by rounding: give both the first.
            places = shortcut.vectors(start).round(13) + 0
            _, firsts, same = np.unique(places, axis=0, return_index=True, return_inverse=True)
            return start[firsts[same.ravel()]]
        return start

    def require_sum(self) -> None:
        """Refuse the one metric whose cost is not a sum."""
        if self.metric._combine() is not np.add:
            raise ValueError(
                "metric=Minkowski(inf) costs the largest distance, not a sum, so splits and merges "
                "cannot be priced: use it with km.lloyd, or choose a finite p."
            )


def _check_extent(points: Floats, metric: Metric, name: str, least: float) -> None:
    greatest = metric._extent_range()[1]
    # Python's floats, since NumPy's would warn of the overflow that we are here to refuse.
    extent = max(float(high) - float(low) for low, high in corners(points).T)
    if extent != 0 and not least <= extent <= greatest:
        raise ValueError(
            f"{name} spans {extent:.3g}, outside the range {least:.3g} to {greatest:.3g} in which "
            f"float64 can hold the costs of {metric}: rescale it to span about 1."
        )
