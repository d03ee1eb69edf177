"""What every metric has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kmeans_lib.support.arrays import Floats


class Shortcut(NamedTuple):
    """A metric's word that its nearest center can be found by an ordinary gap between vectors."""

    norm: float  #: The gap is Minkowski's distance with this p, or Hamming's if it is 0.
    power: float  #: A point's cost grows about as this power of its gap.
    vectors: Callable[[Floats], Floats] = np.asarray  #: From points to vectors.
    points: Callable[[Floats], Floats] = np.asarray  #: From a mean of vectors back to a point.
    distances: Callable[[Floats], Floats] = np.asarray  #: From gaps to the metric's distances.
    #: From gaps to the weights under which the best center is a mean, if they are not all 1.
    pulls: Callable[[Floats], Floats] | None = None


class Metric(ABC):
    """A distance, what a point pays for it, and the center that makes a cluster pay least.

    To cluster by a measure of your own, subclass this and write `distance` and `center`, and
    `cost` if a point pays other than its distance. The loop descends only if `center` really
    minimizes the weighted sum of `cost`.

    Examples
    --------
    >>> import numpy as np
    >>> import kmeans_lib as km
    >>> class Ratio(km.Metric):  # For positive numbers: 1 is as far from 4 as 100 from 400.
    ...     def distance(self, a, b):
    ...         return np.linalg.norm(np.log(a / b), axis=-1)
    ...     def cost(self, distances):
    ...         return distances**2
    ...     def center(self, points, weights, start):
    ...         return np.exp(np.average(np.log(points), axis=0, weights=weights))
    >>> print(km.kmeans([1, 4, 100, 400], 2, metric=Ratio()).centers.round(6).tolist())
    [[2.0], [200.0]]
    """

    @abstractmethod
    def distance(self, a: Floats, b: Floats) -> Floats:
        """How far it is from a to b.

        Parameters
        ----------
        a, b
            Arrays with the coordinates along the last axis. The other axes broadcast.

        Returns
        -------
        array
            The distances, in the broadcast shape without its last axis.
        """

    def cost(self, distances: Floats) -> Floats:
        """What a point pays for lying at each of these distances from its center.

        Parameters
        ----------
        distances
            An array of any shape.

        Returns
        -------
        array
            A cost for each, before any weight. Unless a subclass says otherwise, the distance.
        """
        return distances

    @abstractmethod
    def center(self, points: Floats, weights: Floats, start: Floats) -> Floats:
        """The best center for a cluster.

        Parameters
        ----------
        points
            An array with the cluster's points, one to a row.
        weights
            An array with a positive weight for each.
        start
            The old center, where a search for the new one may begin.

        Returns
        -------
        array of shape (d,)
            The place where the weighted sum of the costs is least.
        """

    def _combine(self) -> np.ufunc:
        """How the costs of points make up the cost of a cluster."""
        return np.add

    def _shortcut(self) -> Shortcut | None:
        """How the fast steps can serve this metric, if they can. It is not inherited."""
        return None

    def _for_columns(self, names: list[str]) -> "Metric":
        """This metric, as it applies to a table whose columns have these names."""
        return self

    def _check(self, points: Floats, name: str) -> None:  # noqa: B027 (most metrics take any point)
        """Refuse points that have no place in this geometry."""

    def _extent_range(self) -> tuple[float, float]:
        """The least and greatest extent of data whose costs float64 can hold."""
        return 0, np.inf

    def _unless_worse(self, new: Floats, old: Floats, points: Floats, weights: Floats) -> Floats:
        """The new center, unless an inexact search has left it costlier than the old."""
        distances = self.distance(points, np.asfortranarray([new, old])[:, None])
        with np.errstate(over="ignore"):  # A far-off old center may cost infinity: it loses.
            costs = (weights * self.cost(distances)).sum(axis=1)
        return old if costs[0] > costs[1] * (1 + 1e-12) else new
