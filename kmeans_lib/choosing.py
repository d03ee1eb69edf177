"""Chapter 9: judge clusterings at several k, and suggest one.

Rows have groups if they thin out between neighboring centers. As in ISO-SPLIT (Magland and Barnett,
arXiv:1508.04841), we look along a line through each pair of clusters. Counting in three windows is
this book's simpler form of their test.
"""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kmeans_lib.clustering import Clustering
from kmeans_lib.fast.sampling import stand_in
from kmeans_lib.loop import assign, lloyd
from kmeans_lib.metrics import SSE
from kmeans_lib.problem import Problem
from kmeans_lib.search import kmeans
from kmeans_lib.starts import kmeans_plus_plus
from kmeans_lib.steps import Steps
from kmeans_lib.support.arrays import Floats, Frozen, Indices
from kmeans_lib.support.optional import require
from kmeans_lib.support.validation import Points, Seed, as_count, as_generator, as_points

SAMPLE_SIZE = 2000  # Their distances take about 32 MB.
FEW = 5  # Fewer rows cannot show a valley: four against none is only two standard deviations.
CLEAR = 2.5  # Standard deviations. About 1 in 100 generated sets without groups goes above it.
REACHES = (1 / 4, 1 / 6)  # Wide windows hold more rows; narrow ones miss a large group's skirt.
SCOUTS = (14, 20, 28, 40, 56, 80, 112)  # Any k up to 130 is within a fifth of one that is tried.


@dataclass(frozen=True, eq=False, repr=False)
class KReport(Frozen):
    """The result of `choose_k`: the scores of each k, the k that they suggest, and why.

    Attributes
    ----------
    k
        The suggestion, which is 1 if no k has clear valleys between its clusters. It counts the
        clusters that go to far rows, so that `kmeans` has enough left for the groups.
    dividing_k
        The best k if the rows must be divided, groups or not. It is `k`, unless that is 1.
    reason
        Why `k` is suggested, in words.
    ks
        The values tried, in rising order, without those that the default tried far beyond the
        best. The other arrays have one entry for each.
    sse
        The SSE of all the rows.
    smallest
        The number of rows in the smallest cluster.
    silhouette
        The mean silhouette. It is NaN for one cluster, and for one cluster to each row.
    valley
        By how many standard deviations the rows thin out between neighboring centers. It is clear
        above both 2.5 and the square root of k. It is NaN without two clusters of five rows.
    gap
        The mean log SSE of uniform noise, less the log SSE of the data.
    gap_spread
        The standard deviation that the gap would have if the data were such noise.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> from kmeans_lib import datasets
    >>> X, _ = datasets.blobs([[0, 0], [10, 0], [5, 9]], 30)
    >>> report = km.choose_k(X, [2, 3, 4])
    >>> print(report.k, report.ks[report.silhouette.argmax()])
    3 3
    """

    k: int
    dividing_k: int
    reason: str
    ks: Indices
    sse: Floats
    smallest: Indices
    silhouette: Floats
    valley: Floats
    gap: Floats
    gap_spread: Floats

    def plot(self) -> None:
        """Draw the SSE, the silhouette, the gap and the valley against k."""
        require("kmeans_lib.viz", "plot").k_report(self)

    def __repr__(self) -> str:
        lines = ["   k          SSE  smallest  silhouette  valley     gap"]
        columns = self.ks, self.sse, self.smallest, self.silhouette, self.valley, self.gap
        for row in zip(*columns, strict=True):
            line = "{:4}{:13.6g}{:10}{:12.3f}{:z8.1f}{:8.3f}".format(*row).replace("nan", "  -")
            lines.append(line + "  <" * int(row[0] == self.k))
        return "\n".join([f"Suggested k = {self.k}", *lines, self.reason])


class _Trial(NamedTuple):
    """A clustering of the sample. `depths` has a number for each pair of neighbors."""

    fit: Clustering
    silhouette: float
    valley: float
    depths: Floats


def choose_k(X: Points, ks: Iterable[int] | None = None, *, seed: Seed = 0) -> KReport:
    """Ask whether the rows fall into groups, and suggest a number of clusters.

    There are groups if, at some k, the rows thin out clearly between neighboring centers. If not,
    the suggestion is 1, whether or not `ks` has 1. If so, it is the k with the best silhouette,
    or a larger k that has more groups and a valley between all its neighbors. Past 2,000 rows
    the search and the silhouettes use a weighted sample, and the loop then runs on all the rows.

    Parameters
    ----------
    X
        The points, one to a row. Scale the columns first if their units differ.
    ks
        The numbers of clusters to try. Any above the number of distinct rows are left out, with
        a warning. The default is 1 to 10, and on to about 100 where that looks promising.
    seed
        The same input and seed give the same report.

    Returns
    -------
    KReport
        The suggestion, the reason for it, and the scores. Print it, or call `KReport.plot`.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> from kmeans_lib import datasets
    >>> X, _ = datasets.blobs([[0, 0], [10, 0], [5, 9]], 30)
    >>> print(km.choose_k(X).reason)
    There are clear valleys, and k = 3 best sets apart 3 groups.
    """
    points, rng = as_points(X), as_generator(seed)
    asked = _possible_ks(points, ks)
    sample, weights = _weighted_sample(points, asked[-1], rng)
    distances = require("scipy.spatial.distance", "sklearn").cdist(sample, sample)
    counted = points[rng.permutation(len(points))[:10_000]]  # A hundred groups of a hundred.
    blurred = np.column_stack([_blur(column, rng) for column in counted.T])
    most = len(np.unique(sample, axis=0)) // FEW if ks is None else 0
    trials, untried = dict[int, _Trial](), {*asked, *(k for k in SCOUTS if k <= most)}
    while untried:
        for k in sorted(untried):
            # Real groups need little effort, so it falls as k makes the search costlier.
            fit = kmeans(sample, k, weights=weights, effort=1.5 / k, seed=rng)
            score = _silhouette(distances, fit.labels, weights)
            trials[k] = _Trial(fit, score, *_valleys(blurred, fit.predict(counted), fit))
        choice, best, reason = _suggest(list(trials.values()), asked[-1])
        # Close in on the best k from both sides, by halving.
        below = max((k for k in trials if k < best), default=best)
        above = min((k for k in trials if k > best), default=most)
        untried = {(below + best) // 2, (best + above) // 2} - {*trials} if best < most else set()
    shown = np.array([k for k in sorted(trials) if k <= max(asked[-1], 1.5 * best)])
    # The tolerance spares large data the loop's slow last steps, which change little.
    results = (lloyd(points, trials[k].fit.centers, tol=0.01) for k in shown)
    sse, smallest = np.transpose([(r.cost, np.bincount(r.labels).min()) for r in results])
    scores, valleys = np.transpose([(trials[k].silhouette, trials[k].valley) for k in shown])
    gaps = _gaps(sample, shown, sse * len(sample) / len(points), rng)
    return KReport(choice, best, reason, shown, sse, smallest.astype(int), scores, valleys, *gaps)


def _possible_ks(points: Floats, ks: Iterable[int] | None) -> list[int]:
    distinct = len(np.unique(points, axis=0))
    ks = range(1, min(10, distinct) + 1) if ks is None else ks
    asked = sorted({as_count(k, "Each of ks") for k in ks}) if isinstance(ks, Iterable) else []
    if not asked or asked[0] > distinct:
        raise ValueError(f"ks must list the k to try, as in range(1, 11), up to {distinct} here.")
    if asked[-1] > distinct:
        warnings.warn(f"X has only {distinct} distinct points: no larger k is tried.", stacklevel=3)
    return [k for k in asked if k <= distinct]


def _weighted_sample(points: Floats, k: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Ten rows from each of k rough clusters make sure of small groups, and of k distinct rows."""
    rough = assign(points, kmeans_plus_plus(points, k, seed=rng))
    needed = np.concatenate([rows[:10] for rows in rough.clusters])
    steps = Steps(Problem.of(points, SSE, None))
    sample = stand_in(steps, rough.point_costs, needed, SAMPLE_SIZE, rng)
    return sample.X, sample.weights


def _silhouette(distances: Floats, labels: Indices, weights: Floats) -> float:
    """Rousseeuw's (1987) mean silhouette, where a row stands for as many as its weight."""
    own = labels[:, None] == np.arange(labels.max() + 1)
    if not 1 < own.shape[1] < len(labels):
        return np.nan
    totals, sizes = distances @ (own * weights[:, None]), weights @ own
    others = sizes[labels] - weights
    a, b = totals[own] / np.maximum(others, 1), np.where(own, np.inf, totals / sizes).min(axis=1)
    return float(np.average((others > 0) * (b - a) / np.maximum(a, b), weights=weights))


def _blur(column: Floats, rng: np.random.Generator) -> Floats:
    """Spread each value over its step, so that the space between 2 and 3 children is no valley.

    A step over 2.5 times the one beside it is a real hole, and stays open. That allows for the
    square roots of 0, 1 and 2, whose steps are in the ratio 2.4, and for logarithms.
    """
    values, places = np.unique(column, return_inverse=True)
    steps = np.diff(values) if len(values) > 1 else np.zeros(1)
    beside = np.minimum(np.append(steps[1:], np.inf), np.append(np.inf, steps[:-1]))
    reach = np.pad(np.where(steps < 2.5 * beside, steps, beside), 1, "edge") / 2
    return np.asarray(column + rng.uniform(-reach[places], reach[places + 1]))


def _valleys(rows: Floats, labels: Indices, fit: Clustering) -> tuple[float, Floats]:
    """The depth of the valleys in standard deviations: all together, and for each pair.

    The pairs are those of the shortest tree that joins the clusters of FEW rows or more.
    """
    large = np.flatnonzero(np.bincount(labels) >= FEW)
    lengths = require("scipy.spatial.distance", "sklearn").cdist(*[fit.centers[large]] * 2)
    lengths /= lengths.max(initial=0) or 1  # SciPy takes a tiny length for no link at all.
    tree = require("scipy.sparse.csgraph", "sklearn").minimum_spanning_tree(1 + lengths)
    depths = np.zeros((tree.nnz, 2))
    for pair, (a, b) in enumerate(large[np.transpose(tree.nonzero())]):
        places = np.append(_places(rows, labels, fit, a, b), 1 - _places(rows, labels, fit, b, a))
        first, middle, last = (abs(places[:, None, None] - [[0], [0.5], [1]]) < REACHES).sum(axis=0)
        end = np.minimum(first, last)
        depths[pair] = (end - middle) / np.sqrt(np.maximum(end + middle, 1))
    return depths.sum(axis=0).max() / np.sqrt(len(depths) or np.nan), depths.max(axis=1)


def _places(rows: Floats, labels: Indices, fit: Clustering, own: int, other: int) -> Floats:
    """Where one cluster's rows fall on the line from its mean, at 0, to the other's, at 1."""
    mine, (a, b) = rows[labels == own], fit.centers[[own, other]]
    # Each row is measured from the mean of the others, or with many columns it makes its own end.
    starts = (mine.sum(axis=0) - mine) / (len(mine) - 1)
    lines = rows[labels == other].mean(axis=0) - starts
    places: Floats = np.vecdot(mine - starts, lines) / np.vecdot(lines, lines)
    # Cells narrow toward their border, which would pass for a valley: keep the rows that face it.
    on_border = mine - np.outer((mine - (a + b) / 2) @ (b - a) / ((b - a) @ (b - a)), b - a)
    return places[np.isin(fit.predict(on_border), [own, other])]


def _suggest(trials: list[_Trial], last_asked: int) -> tuple[int, int, str]:
    """The suggested k, the best k to divide by, and the reason."""
    # Borders settle in chance holes, and many small clusters add those up: so the bar rises with k.
    deepest = max((t.valley for t in trials if t.valley > max(CLEAR, t.fit.k**0.5)), default=0)
    # Half the deepest spares a k whose valleys are as real, but counted on fewer rows.
    fair = [t for t in trials if (t.valley > deepest / 2 if deepest else t.fit.k <= last_asked)]
    # Cutting off far rows and nothing else has a fine silhouette, so it must come last.
    best = max(fair, key=lambda t: (len(t.depths) > 0, t.fit.k > 1, t.silhouette))
    if not deepest:
        offer = f"\nTo divide the rows anyway, take k = {best.fit.k}." * (best.fit.k > 1)
        return 1, best.fit.k, f"No k that was tried has clear valleys between its clusters.{offer}"
    # The silhouette favors the widest division, and would hide clear groups inside it.
    # Once the valleys as a whole are clear, the usual two standard deviations do for each.
    apart = [t for t in trials if t.valley > CLEAR and t.depths.min() > 2]
    best = max([best, *apart], key=lambda t: (len(t.depths), t.silhouette))
    k, groups = best.fit.k, len(best.depths) + 1
    far = f"\nFar rows take {k - groups} of the {k} clusters: look at those rows." * (k > groups)
    edge = "\nNo larger k was tried, and one may be better." * all(t.fit.k <= k for t in trials)
    return k, k, f"There are clear valleys, and k = {k} best sets apart {groups} groups.{far}{edge}"


def _gaps(X: Floats, ks: Indices, costs: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Tibshirani, Walther and Hastie's (2001) gap, where `costs` is the SSE of X at each k.

    It decides nothing, so five sets of noise and the plain loop are enough.
    """
    sides = np.ptp(X @ np.linalg.svd(X - X.mean(axis=0), full_matrices=False).Vh.T, axis=0)
    noises = (sides * rng.random((len(X), len(sides))) for _ in range(5))
    # With a center on every distinct row the SSE is 0, and the gap is infinite or undefined.
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.log([[kmeans(Z, k, effort=0, seed=rng).cost for k in ks] for Z in noises])
        return logs.mean(axis=0) - np.log(costs), logs.std(axis=0, ddof=1) * np.sqrt(1 + 1 / 5)
