"""Chapter 7: from one cluster to k, a split at a time (Steinbach, Karypis and Kumar, 2000)."""

from bisect import insort_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from kmeans_lib.clustering import Clustering, snapshot
from kmeans_lib.fast.engine import steps_for
from kmeans_lib.loop import refilled
from kmeans_lib.metrics import SSE, Metric
from kmeans_lib.problem import Problem
from kmeans_lib.splitting import Group, halve
from kmeans_lib.starts import Start, kmeans_plus_plus
from kmeans_lib.steps import Steps, TooFewPoints
from kmeans_lib.support.validation import Points, Seed, Weights, as_choice, as_count, as_generator


class Split(NamedTuple):
    """One branching in the tree of a `Bisection`. As a tuple, it has both of these.

    Attributes
    ----------
    parent
        The `Group` that was split.
    halves
        The two groups that it became. The first keeps its parent's cluster number.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> parent, halves = km.bisect([0, 1, 10, 11], 2).tree[0]
    >>> print(parent.cost, [half.cost for half in halves])
    101.0 [0.5, 0.5]
    """

    parent: Group
    halves: tuple[Group, Group]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Bisection(Clustering):
    """The result of `bisect`: a `Clustering` that remembers the splits that led to it.

    Its labels go by nearest center, as everywhere. The groups in the tree keep the rows that
    each split gave them, so the two can differ near a border. The loop has not run on the whole,
    so `n_iter` is 0 and `converged` says whether it would change nothing.

    Attributes
    ----------
    root
        The `Group` of all rows of positive weight.
    tree
        A `Split` for each of the k - 1 branchings, in the order in which they were made.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> result = km.bisect([0, 1, 10, 11, 50, 51], 3)
    >>> print(result.labels, [leaf.rows.tolist() for leaf in result.leaves])
    [0 0 2 2 1 1] [[0, 1], [4, 5], [2, 3]]
    """

    root: Group
    tree: tuple[Split, ...]
    _problem: Problem

    @property
    def leaves(self) -> list[Group]:
        """The `Group` at each end of the tree, in the order of `centers`."""
        return _leaves(self.root, self.tree)

    def at(self, k: int) -> "Bisection":
        """The clustering as it stood with fewer clusters.

        Parameters
        ----------
        k
            Any number of clusters up to this one's.

        Returns
        -------
        Bisection
            That of the first k - 1 splits.

        Examples
        --------
        >>> import kmeans_lib as km
        >>> print(km.bisect([0, 1, 10, 11, 50, 51], 3).at(2).labels)
        [0 0 0 0 1 1]
        """
        if as_count(k, "k") > self.k:
            raise ValueError(f"k is {k}, but this tree ends at {self.k}: call km.bisect again.")
        return _result(steps_for(self._problem, k, assignments=1), self.root, self.tree[: k - 1])


def bisect(
    X: Points,
    k: int,
    *,
    split: str = "best_gain",
    metric: Metric = SSE,
    weights: Weights = None,
    seed: Seed = 0,
    start: Start = kmeans_plus_plus,
) -> Bisection:
    """Begin with one cluster, and split a cluster in two by 2-means until there are k.

    No split is ever undone, so ``lloyd(X, result.centers)`` can often improve the result.

    Parameters
    ----------
    X, k, metric, weights, seed
        As for `kmeans`.
    split
        Which cluster is next: "best_gain" takes the one whose split lowers the cost most, and
        "largest_cost" the one that costs most.
    start
        As for `kmeans`. It is asked for two centers at each split.

    Returns
    -------
    Bisection
        A `Clustering` that also has the `tree`: a `Split` for each branching, from one `Group`
        into two. `Bisection.at` gives the clustering at any smaller k.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> result = km.bisect([0, 1, 10, 11, 50, 51], 3)
    >>> for parent, (first, second) in result.tree:
    ...     print(parent.rows, "into", first.rows, "and", second.rows)
    [0 1 2 3 4 5] into [0 1 2 3] and [4 5]
    [0 1 2 3] into [0 1] and [2 3]
    """
    problem = Problem.of(X, metric, weights)
    problem.require_sum()
    k, rule = problem.checked_k(k), as_choice(split, "split", ("best_gain", "largest_cost"))
    steps = steps_for(problem, k, assignments=100)
    center = steps.update(steps.X[:1])  # Any one center has all the points in its cluster.
    root = Group(np.flatnonzero(problem.weights), center[0], steps.cost(center))
    result = _result(steps, root, grow_tree(steps, root, k, rule, start, as_generator(seed)))
    # `at` needs the data, whatever the caller does to X. Copying last keeps the peak of memory low.
    del steps
    return replace(result, _problem=problem.subset(np.arange(len(problem.X))))


def grow_tree(
    steps: Steps, root: Group, k: int, rule: str, start: Start, rng: np.random.Generator
) -> list[Split]:
    """Make k - 1 splits, each time of the leaf that the rule puts first."""

    @cache  # A group's split does not depend on the others, so it is tried only once.
    def halves(group: Group) -> tuple[Group, Group] | None:
        return halve(steps, group.rows, rng, start)

    @cache
    def priority(group: Group) -> float:
        if rule == "largest_cost":
            return group.cost
        return group.cost - sum(half.cost for half in halves(group) or ())

    leaves, new, tree = list[Group](), [root], list[Split]()
    while len(tree) < k - 1:
        while new:
            insort_left(leaves, new.pop(0), key=priority)  # The next to be split comes last.
        if not leaves:
            raise TooFewPoints(k, len(tree) + 1)
        if pair := halves(parent := leaves.pop()):
            tree.append(Split(parent, pair))
            new += pair
    return tree


def numbering(root: Group, tree: Sequence[Split]) -> dict[Group, int]:
    """Each group's cluster number while it is a leaf: a first half keeps its parent's."""
    numbers = {root: 0}
    for new, (parent, (first, second)) in enumerate(tree, start=1):
        numbers[first], numbers[second] = numbers[parent], new
    return numbers


def _leaves(root: Group, tree: Sequence[Split]) -> list[Group]:
    """The last group to have had each number."""
    return list({number: group for group, number in numbering(root, tree).items()}.values())


def _result(steps: Steps, root: Group, tree: Sequence[Split]) -> Bisection:
    """The clustering whose centers are those of the tree's leaves."""
    leaves = _leaves(root, tree)
    flat = snapshot(steps, refilled(steps, np.array([leaf.center for leaf in leaves])))
    at_rest = all((flat.labels[leaf.rows] == j).all() for j, leaf in enumerate(leaves))
    flat = replace(flat, converged=at_rest)
    return Bisection(**vars(flat), root=root, tree=tuple(tree), _problem=steps.whole)
