"""Chapter 11: the search of `kmeans`, as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np

from kmeans_lib.clustering import Clustering
from kmeans_lib.loop import assign, lloyd
from kmeans_lib.metrics import SSE, Metric
from kmeans_lib.search import kmeans
from kmeans_lib.starts import kmeans_plus_plus, random_rows
from kmeans_lib.support import validation as checks
from kmeans_lib.support.arrays import Floats, Indices
from kmeans_lib.support.optional import require

require("sklearn", "sklearn")

from sklearn import base
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

STARTS: dict[str, Any] = {"k-means++": kmeans_plus_plus, "random": random_rows}


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, base.BaseEstimator):  # type: ignore[misc]
    """K-means clustering by `kmeans`, for pipelines and grid searches.

    It takes the arguments of scikit-learn's `KMeans`. Sparse input is made dense, up to 1 GiB.

    Parameters
    ----------
    n_clusters
        The number of clusters, k.
    init
        Where the search starts: "k-means++", "random" for random rows, or a function of X,
        n_clusters and random_state. From an array of k centers there is no search: the loop
        runs until it rests, and the clusters keep the array's order.
    n_init
        The number of starts; "auto" means 1. The first gets the search, each other one gets the
        loop alone, and the best result wins.
    max_iter, tol, algorithm, copy_x, verbose
        These change nothing. In scikit-learn the first two stop the loop early, and ours always
        runs until no label changes. X is never changed.
    random_state
        A seed or a source of random numbers. None gives a fresh seed for each fit.
    metric
        What to minimize. None means the SSE.
    effort
        How long to search, as in `kmeans`.

    Attributes
    ----------
    cluster_centers_
        The centers. Sort or replace them, and `predict`, `transform` and `score` follow.
    labels_, inertia_, n_iter_
        The labels, cost and number of updates of the fit, under scikit-learn's names.
    clustering_
        The whole result of the fit, a `Clustering`.

    Examples
    --------
    >>> from kmeans_lib.estimator import KMeans
    >>> print(KMeans(2).fit([[0], [1], [10], [11]]).predict([[2], [9]]))
    [0 1]
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        verbose: int = 0,
        random_state: checks.Seed | np.random.RandomState = 0,
        copy_x: bool = True,
        algorithm: str = "lloyd",
        metric: Metric | None = None,
        effort: float = 1,
    ) -> None:
        self.n_clusters, self.init, self.n_init = n_clusters, init, n_init
        self.metric, self.effort, self.random_state = metric, effort, random_state
        self.max_iter, self.tol, self.algorithm = max_iter, tol, algorithm
        self.copy_x, self.verbose = copy_x, verbose

    def fit(self, X: Any, y: object = None, sample_weight: checks.Weights = None) -> Self:
        """Cluster the rows of X. `y` is ignored."""
        points, k = self._points(X, reset=True), checks.as_count(self.n_clusters, "n_clusters")
        if len(points) < k:
            raise ValueError(f"X has n_samples={len(points)} rows, too few for n_clusters={k}.")
        table = X if checks.column_names(X) else points  # Names can tell a metric what is what.
        metric = SSE if self.metric is None else self.metric
        self.clustering_ = fit = self._best(table, k, metric=metric, weights=sample_weight)
        self.cluster_centers_, self.labels_ = fit.centers.copy(), fit.labels.copy()
        self._metric = fit.metric
        self.inertia_, self.n_iter_, self._n_features_out = fit.cost, fit.n_iter, k
        return self

    def predict(self, X: Any) -> Indices:
        """The number of the nearest center for each row."""
        return assign(self._points(X), self.cluster_centers_, metric=self._metric).labels.copy()

    def transform(self, X: Any) -> Floats:
        """The distance from each row to each center, by the metric."""
        points = self._points(X)
        self._metric._check(points, "X")
        centers = checks.as_points_like(self.cluster_centers_, "centers", points.shape[1], None)
        return np.column_stack([self._metric.distance(points, center) for center in centers])

    def score(self, X: Any, y: object = None, sample_weight: checks.Weights = None) -> float:
        """Minus the cost of X at the centers, so that more is better."""
        points, centers = self._points(X), self.cluster_centers_
        return -assign(points, centers, metric=self._metric, weights=sample_weight).cost

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _best(self, X: Any, k: int, **options: Any) -> Clustering:
        init, state = self.init, self.random_state
        if isinstance(init, str):
            start = STARTS[checks.as_choice(init, "init", STARTS)]
        elif callable(init):
            start = lambda X, k, seed: init(X, k, random_state=np.random.RandomState(seed))  # noqa: E731
        elif len(checks.as_points(init, "init")) == k:
            return lloyd(X, init, **options)
        else:
            raise ValueError(f"init has {len(init)} centers: it must have n_clusters={k}.")
        seed = int(state.randint(2**31 - 1)) if isinstance(state, np.random.RandomState) else state
        options |= {"start": start, "seed": checks.as_generator(seed)}
        others = 0 if self.n_init == "auto" else checks.as_count(self.n_init, "n_init") - 1
        runs = (kmeans(X, k, effort=effort, **options) for effort in [self.effort] + [0] * others)
        return min(runs, key=lambda run: run.cost)

    def _points(self, X: Any, reset: bool = False) -> Floats:
        if not reset:
            check_is_fitted(self, "clustering_")
        if checks.column_names(X):
            checks.as_points(X)  # Unlike scikit-learn's, this error names the column at fault.
        return checks.as_points(validate_data(self, X, reset=reset, accept_sparse="csr"))
