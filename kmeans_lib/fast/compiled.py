"""The two steps again: compiled, on threads, and skipping what cannot change."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from numba import config

from kmeans_lib.fast import kernels
from kmeans_lib.fast.compiling import compiled
from kmeans_lib.fast.plain import PlainSteps
from kmeans_lib.metrics import SSE
from kmeans_lib.problem import Problem
from kmeans_lib.steps import Result
from kmeans_lib.support.arrays import Floats, Indices, read_only

THREADS: int = config.NUMBA_NUM_THREADS  # All that this process may use, unless that is set.
WORTH_A_THREAD = 250_000  # Roughly nanoseconds: waking a thread for less would not pay.


def pieces(n: int, k: int, d: int) -> list[slice]:
    """Cut n rows into pieces. The number of threads has no say, so it cannot change a sum."""
    rows = max(2**19 // (d + 6), 256 * k)  # Small for the cache, yet many rows to a cluster.
    rows = min(rows, 2**35 // (k * d) + 1)  # Ctrl-C waits for the piece in hand.
    count = 1 if n * (d + 6) < WORTH_A_THREAD else 2
    while count * rows < n:
        count *= 2
    return [slice(*ends) for ends in pairwise(n * p // count for p in range(count + 1))]


class CompiledSteps(PlainSteps):
    """Steps that give the labels of the plain ones. `kernels` explains margins and clocks.

    Attributes
    ----------
    looked_at
        How many points the latest assignment measured. The others kept their labels unseen.
    """

    looked_at: int
    _offset_sums = staticmethod(kernels.offset_sums)

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        # Numba compiles anew for each kind of array, so we always give it the same kind.
        self.vectors, self._norm = read_only(self.vectors), int(self.shortcut.norm)
        self._weights = read_only(self.weights[: 0 if (self.weights == 1).all() else None])
        self._labels: Any = np.zeros(len(self.X), np.uint32)
        self._expiry, self._slices = self._margins, pieces(len(self.X), 1, self.X.shape[1])

    def totals(self, centers: Floats) -> Floats:
        self.assign(centers)
        return self._tally[0].copy()

    def sprint(self, centers: Floats, most: int) -> tuple[Floats, int, bool]:
        self.assign(centers)
        if len(self._pieces) > 1 or self.metric != SSE:
            return centers, 0, False
        done = kernels.sprint(self._pieces[0], self._state, self._shares, self._tally, most)
        self._assigned_to = self._last.tobytes()
        return self._last.copy(), abs(done), done < 0

    def near_borders(self, centers: Floats, stretch: Floats) -> Indices:
        rows = super().near_borders(centers, stretch)
        if len(rows) * self._last.size < WORTH_A_THREAD:
            return rows
        self._expiry[:], self._state[2][:] = np.maximum(self.margins(), 0), 0
        self._expiry[rows] = 0  # Fresh margins will clear most of them.
        self._relabel(centers)
        return super().near_borders(centers, stretch)

    def margins(self) -> Floats:
        return np.asarray(self._expiry - (self._state[2] * kernels.ROUND_UP).take(self._labels))

    def run(self, function: Callable[..., Result], *arguments: Any) -> Any:
        alike = (np.require(a, requirements=["C", "W"]) if np.ndim(a) else a for a in arguments)
        return compiled(function)(*alike)

    def _relabel(self, centers: Floats) -> int:
        new = np.array(self.shortcut.vectors(centers), order="C")
        if afresh := len(new) != len(self._last):
            self._renumber(new)
        unit = kernels.advance(self._state, new, self._shares[0], self._norm)
        jobs = [(piece, self._state, unit, self._norm, afresh) for piece in self._pieces]
        size = len(self.X) + self.looked_at * (2 * new.shape[1] + 12 + new.size // 32)
        counts = self._each(kernels.relabel, jobs, size)
        changes, self.looked_at = map(sum, zip(*counts, strict=True))
        kernels.combine(self._shares, self._tally)
        return changes

    def _gaps(self, vectors: Floats, labels: Any) -> Floats:
        out, own = np.empty(len(self.X)), np.array(vectors, order="C")
        jobs = [(self.vectors[s], labels[s], own, self._norm, out[s]) for s in self._slices]
        self._each(kernels.own_gaps, jobs, self.X.size // 2 + len(self.X))
        return out

    def _means(self, centers: Floats) -> Floats:
        self.assign(centers)
        return self.shortcut.points(self._tally[1].copy())

    def _renumber(self, new: Floats) -> None:
        """Get ready for another number of centers."""
        (k, d), rows = new.shape, (self.vectors, self._weights, self._labels, self._expiry)
        self._state = new.copy(), new.T.copy(), np.zeros(k), np.zeros(k)
        if len(self._last):
            kernels.hand_over(self._labels, self._last, self._state[1])
        self._last, self._expiry[:], self.looked_at = self._state[0], 0, len(self.X)
        self._slices, self._tally = pieces(len(self.X), k, d), (np.empty(k), np.empty((k, d)))
        self._shares = tuple(np.zeros((len(self._slices), k, *w)) for w in ([], [d], [d], [4]))
        parts = zip(self._slices, *self._shares, strict=True)
        self._pieces = [(*(array[s] for array in rows), *share) for s, *share in parts]

    def _each(self, work: Callable[..., Result], jobs: list[Any], size: int) -> list[Result]:
        """Do the jobs, on several threads if they are large. Results come in any order."""
        helpers = min(THREADS, len(jobs), 1 + size // WORTH_A_THREAD) - 1
        waiting = iter(jobs)  # Whichever thread is free takes the next.
        shares = [self._pool.submit(list, starmap(work, waiting)) for _ in range(helpers)]
        try:
            results = [work(*job) for job in waiting]
        finally:
            deque(waiting, maxlen=0)  # After Ctrl-C, leave the helpers nothing more to do.
        return results + [r for share in shares if not share.cancel() for r in share.result()]

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        # Its threads end with these steps, so calls share nothing and a fork inherits nothing.
        return ThreadPoolExecutor(THREADS - 1)
