"""Split and merge, a stage at a time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from kmeans_lib.clustering import Clustering
from kmeans_lib.loop import lloyd
from kmeans_lib.metrics import SSE, Metric
from kmeans_lib.problem import Problem
from kmeans_lib.repair import Attempt, split_merge_steps
from kmeans_lib.support.validation import Seed
from kmeans_lib.viz.players.film import Frame, check_clusters, draw_frame, film
from kmeans_lib.viz.players.plane import Plane
from kmeans_lib.viz.players.player import Player
from kmeans_lib.viz.players.wording import amount, cost_change, plural
from kmeans_lib.viz.style import panels

MOST_ATTEMPTS = 16
PAIRS = {"cheapest": "that are cheapest to join", "nearest": "whose centers are nearest"}


def play_split_merge(
    X: ArrayLike,
    centers: ArrayLike,
    *,
    merge: str = "cheapest",
    metric: Metric = SSE,
    weights: ArrayLike | None = None,
    seed: Seed = 0,
) -> Player:
    """Play `split_merge`: each attempt stage by stage, the dropped ones too.

    The arguments are those of `split_merge`, with at most 50 centers. After 16 attempts the
    player jumps to the end.
    """
    problem = Problem.of(X, metric, weights)
    start = problem.checked_start(centers)
    check_clusters(len(start))
    problem = problem.weighted_part()
    points, plane, w = problem.X, Plane(problem), problem.weights
    attempts = split_merge_steps(points, start, merge=merge, metric=metric, weights=w, seed=seed)
    story = _Story(plane, PAIRS[merge])
    frames = list(story.frames(lloyd(points, start, metric=metric, weights=w), attempts))
    still = partial(_draw_still, plane, frames)
    options = {"fades": True, "stepName": "attempts", "zoomed": True, "delay": 1800}
    return film("split and merge", plane, frames, still, stops=_stops(frames), **options)


class _Story:
    """Turns attempts into frames. A merge renumbers clusters, but each must keep its color."""

    def __init__(self, plane: Plane, pair: str) -> None:
        self.plane, self.pair = plane, pair

    def frames(self, best: Clustering, attempts: Iterator[Attempt]) -> Iterator[Frame]:
        text = f"The loop has stopped at a cost of {amount(best.cost)}. That is the cost to beat."
        base = self._frame("Start.", text, best, 0, best.cost, range(best.k))
        yield base
        number = 0
        for number, attempt in enumerate(islice(attempts, MOST_ATTEMPTS), 1):
            *stages, base = self._stages(attempt, number, base)
            yield from (*stages, base)
            best = attempt.settled if attempt.kept else best
        skipped = 0
        for attempt in attempts:
            best, skipped = attempt.settled if attempt.kept else best, skipped + 1
        text = f"We skip {plural(skipped, 'attempt')}. " if skipped else ""
        text += f"No cluster is left to try, so we stop at a cost of {amount(best.cost)}."
        yield self._frame("Done.", text, best, number + skipped, best.cost, base.ids or ())

    def _stages(self, attempt: Attempt, number: int, base: Frame) -> Iterator[Frame]:
        """The frames of one attempt. The last shows the clustering that stands after it."""
        before, split, merged, settled, kept = attempt
        parent, (a, b) = attempt.cluster, attempt.pair
        ids = list(base.ids or ())
        ids += set(range(split.k)) - set(ids)
        rank = np.count_nonzero(before.cluster_costs > before.cluster_costs[parent])
        which = f"The cluster that ranks {rank + 1} by cost" if rank else "The costliest cluster"
        text = f"{which} is split in two. {cost_change(before.cost, split.cost)}"
        frame = self._frame(
            f"Attempt {number}: split.", text, split, number - 0.75, before.cost, ids
        )
        yield replace(frame, focus=[ids[parent], ids[-1]])
        undone = ", which undoes the split" if (a, b) == (parent, before.k) else ""
        text = f"The two clusters {self.pair} become one{undone}. "
        text += cost_change(split.cost, merged.cost)
        del ids[b]
        frame = self._frame(
            f"Attempt {number}: merge.", text, merged, number - 0.5, before.cost, ids
        )
        yield replace(frame, focus=[ids[a]])
        text = f"The loop runs again. {cost_change(merged.cost, settled.cost)}"
        frame = self._frame(
            f"Attempt {number}: loop.", text, settled, number - 0.25, before.cost, ids
        )
        yield frame
        if kept:
            gain = amount(before.cost - settled.cost)
            text = f"The attempt has lowered the cost by {gain}, so we go on from here."
            yield replace(
                frame, title="Kept.", text=text, step=number, level=settled.cost, tone="good"
            )
        else:
            text = f"The attempt has not lowered the cost, so we go back to {amount(before.cost)}."
            yield replace(base, title="Dropped.", text=text, step=number, tone="bad")

    def _frame(
        self,
        title: str,
        text: str,
        state: Clustering,
        step: float,
        level: float,
        ids: Sequence[int],
    ) -> Frame:
        labels = state.labels[self.plane.rows]
        return Frame(title, text, state.centers, labels, step, state.cost, level, ids=list(ids))


def _stops(frames: list[Frame]) -> list[int]:
    """The frames for a lecture: the start, the first attempt, the kept ones, and the end."""
    shown = {0, 1} | {frame.step for frame in frames if frame.tone == "good"}
    *story, end = range(len(frames))
    return [i for i in story if math.ceil(frames[i].step) in shown] + [end]


def _draw_still(plane: Plane, frames: list[Frame]) -> None:
    """The first attempt that was kept, or else the first."""
    verdict = next((i for i, frame in enumerate(frames) if frame.tone == "good"), 4)
    shown = frames[verdict - 4 : verdict] if len(frames) > verdict else frames[:1]
    stages = ("Before", "Split", "Merge", "The loop again")
    for ax, stage, frame in zip(panels(len(shown), height=2.8), stages, shown, strict=False):
        draw_frame(plane, frame, ax, f"{stage}: cost {amount(frame.cost or 0)}")
