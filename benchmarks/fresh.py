"""Single runs on problems of random kind and shape, which no constant was chosen for."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks import data
from benchmarks.contenders import BISECTIONS, SEARCHES, Search
from benchmarks.measuring import Table, bold
from benchmarks.quality import sse
from kmeans_lib.support.arrays import Floats

KINDS: dict[str, Callable[[np.random.Generator, int, int], Floats]] = {
    "groups": lambda _, n, d: data.groups(n, d),
    "noise": lambda _, n, d: data.noise(n, d),
    "log-normal": lambda rng, n, d: rng.lognormal(size=(n, d)),
    "heavy tails": lambda rng, n, d: rng.standard_t(3, (n, d)),
    "photograph": lambda rng, n, _: rng.permutation(data.photograph())[:n],
}
PROBLEMS = 40  # of each kind


def single_runs(_: Path | None) -> Table:
    """Our SSE as an excess over the better peer's, from one seed each."""
    yield ["Data", "kmeans, mean", "Runs over 0.1%", "Worst", "bisect, mean"]
    for kind in KINDS:
        search = _excesses(SEARCHES, _problems(kind, 1000, 20_000))
        splits = _excesses(BISECTIONS, _problems(kind, 10_000, 100_000))
        misses, error = (search > 0.001).sum(), splits.std(ddof=1) / np.sqrt(PROBLEMS)
        yield [
            kind,
            f"{search.mean():+z.2%}",
            bold(f"{misses} of {PROBLEMS}", misses > 0),
            f"{search.max():+z.2%}",
            bold(f"{splits.mean():+z.1%} ± {100 * error:.1f}", splits.mean() > 0),
        ]


def _problems(kind: str, fewest: int, most: int) -> Iterator[tuple[Floats, int]]:
    """The rows, the columns and k are drawn evenly on a logarithmic scale."""
    rng = np.random.default_rng([list(KINDS).index(kind), fewest])
    for _ in range(PROBLEMS):
        n, d, k = np.exp(rng.uniform(np.log([fewest, 2, 2]), np.log([most, 40, 40]))).astype(int)
        yield KINDS[kind](rng, n, d), int(k)


def _excesses(searches: dict[str, Search], problems: Iterator[tuple[Floats, int]]) -> Floats:
    costs = np.array([[sse(X, run(X, k, 0)) for run in searches.values()] for X, k in problems])
    return np.asarray(costs[:, 0] / costs[:, 1:].min(axis=1) - 1)
