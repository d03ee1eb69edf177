"""Chapter 3: the result that every clustering function returns."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from kmeans_lib.fast.engine import steps_for
from kmeans_lib.metrics import Metric
from kmeans_lib.metrics.minkowski import WORST_CASE
from kmeans_lib.problem import Problem, comparable_points
from kmeans_lib.steps import Steps, members
from kmeans_lib.support.arrays import Floats, Frozen, Indices
from kmeans_lib.support.validation import Columns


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
    _columns: Columns = field(default=None)

    @property
    def k(self) -> int:
        """The number of clusters."""
        return len(self.centers)

    @property
    def cost(self) -> float:
        """The sum of the points' costs (by default the SSE), or the largest if p is inf."""
        return float(self._combine.reduce(self.point_costs))

    @property
    def cluster_costs(self) -> Floats:
        """The cost of each cluster."""
        costs = np.zeros(self.k)
        self._combine.at(costs, self.labels, self.point_costs)
        return costs

    @cached_property
    def clusters(self) -> tuple[Indices, ...]:
        """The row numbers of each cluster."""
        groups = members(self.labels, self.k)
        for rows in groups:
            rows.flags.writeable = False
        return tuple(groups)

    def predict(self, X: ArrayLike) -> Indices:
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
        points = comparable_points(X, "X", self.centers, self.metric, self._columns)
        return _labels(points, self.centers, self.metric)

    @property
    def _combine(self) -> np.ufunc:
        return np.maximum if self.metric == WORST_CASE else np.add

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


def snapshot(
    problem: Problem, steps: Steps, centers: Floats, n_iter: int = 0, converged: bool = False
) -> Clustering:
    """The result for these centers."""
    X, weights, metric = problem.X, problem.weights, problem.metric
    labels, costs = steps.labels(centers), steps.point_costs(centers)
    if problem.n_weighted < len(X):  # Rows of weight 0 took no part, but they get labels too.
        labels, costs, weighted_costs = _labels(X, centers, metric), np.zeros(len(X)), costs
        costs[weights > 0] = weighted_costs
    return Clustering(centers.copy(), labels, costs, n_iter, converged, metric, problem.columns)


def _labels(X: Floats, centers: Floats, metric: Metric) -> Indices:
    problem = Problem(X, np.ones(len(X)), metric)
    return steps_for(problem, len(centers), assignments=1).labels(centers)
