"""Chapter 3: the result that every clustering function returns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kmeans_lib.fast.engine import steps_for
from kmeans_lib.metrics import Metric
from kmeans_lib.problem import Problem
from kmeans_lib.steps import Steps, members
from kmeans_lib.support.arrays import Floats, Frozen, Indices, read_only
from kmeans_lib.support.validation import Columns, Points


@dataclass(frozen=True, eq=False, repr=False)
class Clustering(Frozen):
    """Centers, and each point's nearest one: the result of `kmeans` and of the other methods.

    Nothing in it can be changed. Print it for a summary.

    Attributes
    ----------
    centers
        An array with one row for each of the k clusters.
    labels
        An array with the number of each point's nearest center; the lowest number in a tie.
    point_costs
        An array with each point's cost times its weight: its share of `cost`.
    n_iter
        How many times the loop updated the centers in all, dropped trials included.
    converged
        Whether the loop stopped because it had come to rest.
    metric
        The `Metric` that the points were clustered by.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> result = km.kmeans([0, 2, 10, 11, 15], 2)
    >>> print(result.k, result.cost, result.cluster_costs)
    2 16.0 [ 2. 14.]
    >>> print(result.clusters[1])
    [2 3 4]
    """

    centers: Floats
    labels: Indices
    point_costs: Floats
    n_iter: int
    converged: bool
    metric: Metric
    _columns: Columns = None

    @property
    def k(self) -> int:
        """The number of clusters."""
        return len(self.centers)

    @property
    def cost(self) -> float:
        """The sum of the points' costs (by default the SSE), or the largest if p is inf."""
        return float(self.metric._combine().reduce(self.point_costs))

    @property
    def cluster_costs(self) -> Floats:
        """The cost of each cluster."""
        costs = np.zeros(self.k)
        self.metric._combine().at(costs, self.labels, self.point_costs)
        return costs

    @cached_property
    def clusters(self) -> tuple[Indices, ...]:
        """The row numbers of each cluster."""
        return tuple(map(read_only, members(self.labels, self.k)))

    def predict(self, X: Points) -> Indices:
        """Label new points. The centers stay as they are.

        Parameters
        ----------
        X
            New points, with the columns of the data. Those of a DataFrame are matched by name.

        Returns
        -------
        array of int
            The number of the nearest center for each row.

        Examples
        --------
        >>> import kmeans_lib as km
        >>> print(km.kmeans([0, 1, 10, 11], 2).predict([9, 2, 30]))
        [1 0 1]
        """
        known = Problem(self.centers, np.ones(self.k), self.metric, self._columns)
        points = known.checked_points(X, "X")
        new = Problem(points, np.ones(len(points)), self.metric)
        return steps_for(new, self.k, assignments=1).labels(self.centers)

    def __repr__(self) -> str:
        sizes = np.bincount(self.labels, minlength=self.k).tolist()
        shown = ", ".join(map(str, sizes[:12])) + (", ..." if self.k > 12 else "")
        state = "converged" if self.converged else "not converged"
        return (
            f"{type(self).__name__} of {len(self.labels)} points, k = {self.k}\n"
            f"  cost   {self.cost:.8g}\n"
            f"  sizes  {shown}\n"
            f"  loop   {state} after {self.n_iter} update{'s' * (self.n_iter != 1)}"
        )


def snapshot(steps: Steps, centers: Floats, n_iter: int = 0, converged: bool = False) -> Clustering:
    """The result for these centers."""
    labels, costs, whole = steps.labels(centers), steps.point_costs(centers), steps.whole
    if len(labels) < len(whole.X):  # Rows of weight 0 took no part, but they get labels too.
        places = np.cumsum(whole.weights > 0)[whole.weights == 0]
        labels = np.insert(labels, places, steps.absent.labels(centers))
        costs = np.insert(costs, places, 0)
    return Clustering(centers.copy(), labels, costs, n_iter, converged, whole.metric, whole.columns)
