"""Every public function and metric at several sizes, to show any that grows too fast."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

import kmeans_lib as km
from benchmarks import data
from benchmarks.embeddings import embeddings
from benchmarks.measuring import Table, bold, duration, timed
from kmeans_lib.support.arrays import Floats

K = 10


def functions(_: Path | None) -> Table:
    """Under the SSE, on four columns."""
    sizes = [1000, 10_000, 100_000, 1_000_000]
    yield ["Function", *(f"{n:,} rows" for n in sizes)]
    columns = [_calls(data.groups(n, 4)) for n in sizes]
    for name in columns[0]:
        yield [name, *(duration(timed(calls[name], repeats=2)[0]) for calls in columns)]


def metrics(_: Path | None) -> Table:
    """The search under the other metrics, beside the search for the SSE on the same rows."""
    yield ["Metric", "n", "d", "k", "lloyd", "kmeans", "Times the SSE search", "Target"]
    problems: list[tuple[km.Metric, Floats, int, float]]
    problems = [(km.Cosine(), embeddings()[:2000].astype(float), 40, 1.5)]
    others = km.Minkowski(1), km.TotalDistance(), km.GreatCircle(), km.Hamming()
    sizes = [(10_000, 4, K), (100_000, 4, K), (30_000, 12, 25)]
    more = ((m, _points_for(m, n, d), k, 15) for m in others for n, d, k in sizes)
    for metric, X, k, target in chain(problems, more):
        start = km.kmeans_plus_plus(X, k, metric=metric)
        loop = timed(partial(km.lloyd, X, start, metric=metric), repeats=2)[0]
        own, sse = (_search_time(X, k, one) for one in (metric, km.Minkowski(2)))
        name, ratio = repr(metric).replace("longitude_first=False", ""), own / sse
        shape = (f"{number:,}" for number in (*X.shape, k))
        yield [
            name,
            *shape,
            duration(loop),
            duration(own),
            bold(f"{ratio:.1f}", ratio > target),
            str(target),
        ]


def repair(_: Path | None) -> Table:
    """How the time of `split_merge` grows with k."""
    ks = [10, 30, 100]
    yield ["Data", "n", "d", *(f"k = {k}" for k in ks), "Growth"]
    for name, X in {"groups": data.groups(20_000, 4), "noise": data.noise(20_000, 2)}.items():
        starts = ([km.kmeans_plus_plus(X, k, seed=seed) for seed in range(3)] for k in ks)
        times = [
            np.mean([timed(partial(km.split_merge, X, s), 2)[0] for s in some]) for some in starts
        ]
        yield [
            name,
            f"{len(X):,}",
            str(X.shape[1]),
            *(duration(float(t)) for t in times),
            f"{times[-1] / times[0]:.0f}",
        ]


def _search_time(X: Floats, k: int, metric: km.Metric) -> float:
    runs = (partial(km.kmeans, X, k, metric=metric, seed=seed) for seed in range(8))
    return float(np.mean([timed(run)[0] for run in runs]))  # The seed matters more than the noise.


def _calls(X: Floats) -> dict[str, Callable[[], object]]:
    start = km.kmeans_plus_plus(X, K)
    from_k: list[Callable[..., object]] = [
        km.random_rows,
        km.kmeans_plus_plus,
        km.bisect,
        km.kmeans,
    ]
    from_centers: list[Callable[..., object]] = [
        km.assign,
        km.lloyd,
        km.split_costliest,
        km.merge_nearest,
        km.merge_cheapest,
        km.split_merge,
    ]
    return {
        "predict": partial(km.assign(X, start).predict, X),
        **{function.__name__: partial(function, X, start) for function in from_centers},
        **{function.__name__: partial(function, X, K) for function in from_k},
        "choose_k": partial(km.choose_k, X),
    }


def _points_for(metric: km.Metric, n: int, d: int) -> Floats:
    if metric == km.GreatCircle():
        return np.clip(data.groups(n, 2) * [3, 8], [-90, -360], [90, 360])
    return data.groups(n, d).round() if metric == km.Hamming() else data.groups(n, d)
