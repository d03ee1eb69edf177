import itertools

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs

import kmeans_lib as km
from kmeans_lib import datasets
from kmeans_lib.fast.engine import steps_for
from kmeans_lib.metrics import SSE
from kmeans_lib.problem import Problem
from kmeans_lib.search import patience, settle
from tests.cases import SUM_METRICS, random_problem, sse

pytestmark = pytest.mark.usefixtures("each_kind_of_steps")


@pytest.mark.parametrize("seed", range(5))
def test_tiny_problems_reach_the_optimum_by_enumeration(seed):
    X = np.random.default_rng(seed).normal(size=(8, 2))
    best = min(sse(X, np.array([0, *rest])) for rest in itertools.product(range(3), repeat=7))
    assert km.kmeans(X, 3, seed=seed).cost == pytest.approx(best)


@pytest.mark.parametrize("seed", range(5))
def test_the_default_finds_every_node_of_a_grid(seed):
    nodes = 10 * np.argwhere(np.ones((5, 5)))
    X = (nodes[:, None] + [[2, 0], [-2, 0], [0, 2], [0, -2]]).reshape(-1, 2)
    assert km.kmeans(X, 25, seed=seed).cost == pytest.approx(400)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("metric", "best"), [(km.Minkowski(2), 156486.97), (km.TotalDistance(), 2695.72)]
)
def test_the_sixty_cities(metric, best, seed):
    assert round(km.kmeans(datasets.sixty_cities(), 10, metric=metric, seed=seed).cost, 2) == best


@pytest.mark.parametrize("metric", SUM_METRICS, ids=repr)
def test_a_trial_at_rest_is_judged_at_its_true_cost(metric):
    X, _, _ = random_problem(0, metric)
    resting = km.lloyd(X, X[:6], metric=metric)
    _, cost = settle(steps_for(Problem.of(X, metric, None), 6, 50), resting.centers, to_beat=0)
    assert cost <= resting.cost * (1 + 1e-9)


@pytest.mark.parametrize(("k", "optimum"), [(3, 78.8514), (6, 39.0400), (10, 25.8340)])
def test_the_proven_optima_of_iris(k, optimum):
    assert km.kmeans(load_iris().data, k).cost == pytest.approx(optimum, rel=2e-5)


def test_no_single_point_is_better_off_elsewhere():
    X = np.random.default_rng(0).normal(size=(40, 8))
    result = km.kmeans(X, 5, effort=0.001)
    for row, label in itertools.product(range(40), range(5)):
        labels = result.labels.copy()
        labels[row] = label
        assert sse(X, labels) >= result.cost - 1e-9


@pytest.mark.parametrize("metric", SUM_METRICS, ids=repr)
def test_clusters_are_numbered_by_first_appearance(metric):
    for seed in range(4):
        X, k, _ = random_problem(seed, metric)
        result = km.kmeans(X, k, metric=metric, seed=seed, effort=0.03)
        assert result.converged and list(dict.fromkeys(result.labels)) == list(range(k))


def test_more_effort_never_does_worse_and_none_is_the_loop():
    X = datasets.sixty_cities()
    costs = [km.kmeans(X, 10, effort=e, start=km.first_rows).cost for e in (0, 0.01, 0.1, 1)]
    assert costs == sorted(costs, reverse=True)
    assert costs[0] == pytest.approx(km.lloyd(X, X[:10]).cost) and costs[-1] < costs[0]


@pytest.mark.parametrize(("n", "d", "spread"), [(600, 384, 8), (3000, 100, 4), (6000, 2, 0.1)])
def test_it_finds_every_group_in_wide_and_in_narrow_data(n, d, spread):
    X, truth = make_blobs(n, d, centers=20, cluster_std=spread, random_state=0)
    assert km.kmeans(X, 20, effort=0.1).cost <= sse(X, truth) * (1 + 1e-9)


@pytest.mark.parametrize(("n", "d", "k"), [(1200, 30, 12), (4999, 3, 25), (5000, 3, 25)])
def test_it_does_as_well_as_ten_starts_of_scikit_learn(n, d, k):
    X = np.random.default_rng(d).lognormal(size=(n, d))
    assert km.kmeans(X, k).cost <= 1.001 * KMeans(k, n_init=10, random_state=0).fit(X).inertia_


def test_one_more_row_hardly_changes_the_patience():
    sizes = [1, 2, 10, 999, 1000, 2999, 3000, 4999, 5000]
    allowed = [patience(Problem.of(np.zeros(n), SSE, None), 10, 1) for n in sizes]
    assert allowed == sorted(allowed, reverse=True)
    assert allowed[3::2] == pytest.approx(allowed[4::2], rel=0.002)


def test_n_iter_counts_every_update():
    X = datasets.sixty_cities()
    loop = km.lloyd(X, X[:10])
    assert km.kmeans(X, 10, effort=0, start=km.first_rows).n_iter == loop.n_iter
    assert km.kmeans(X, 10, start=km.first_rows).n_iter > 200
    settling = sum(attempt.settled.n_iter for attempt in km.split_merge_steps(X, X[:10]))
    assert km.split_merge(X, X[:10]).n_iter >= loop.n_iter + settling
