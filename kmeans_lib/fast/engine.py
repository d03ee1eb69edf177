"""The choice between the plain steps and the compiled ones. It is made here and nowhere else."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.util import find_spec

from kmeans_lib.fast.plain import PlainSteps, RememberingSteps
from kmeans_lib.problem import Problem
from kmeans_lib.steps import Steps
from kmeans_lib.support.optional import require
from kmeans_lib.support.validation import as_choice

# Loading the compiled steps takes half a second, so they are for work that repays it in a few
# calls, counted in columns compared. A small table must be worth it in one.
SMALL_TABLE, WORTH_LOADING, WORTH_WAITING = 1000, 1e7, 1e9

_chosen: ContextVar[str] = ContextVar("steps", default="auto")


@contextmanager
def using_steps(kind: str) -> Iterator[None]:
    """Within a ``with`` block, run this thread's calls on one kind of steps, whatever their size.

    Parameters
    ----------
    kind
        "plain" for NumPy, "compiled" for Numba, or "auto" to go by size, as happens outside any
        block. Your own metrics, and Minkowski's at p other than 1 and 2, have only plain steps.

    Returns
    -------
    context manager
        For the ``with`` statement. When the block ends, the earlier choice holds again.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> with km.using_steps("plain"):
    ...     print(km.kmeans([0, 1, 10, 11], 2).cost)
    1.0
    """
    if as_choice(kind, "kind", ("auto", "plain", "compiled")) == "compiled":
        require("kmeans_lib.fast.compiled", "fast")
    token = _chosen.set(kind)
    try:
        yield
    finally:
        _chosen.reset(token)


def steps_for(problem: Problem, k: int, assignments: float) -> Steps:
    """The right steps for a task that will make roughly this many assignments to k centers."""
    if not problem.shortcut:
        return RememberingSteps(problem)
    (n, d), kind = problem.X.shape, _chosen.get()
    large = n * k * (d + 2) * assignments >= (WORTH_WAITING if n < SMALL_TABLE else WORTH_LOADING)
    wanted = kind == "compiled" or (kind == "auto" and large)
    if wanted and problem.shortcut.norm in (0, 1, 2) and find_spec("numba"):
        try:
            from kmeans_lib.fast.compiled import CompiledSteps
        except ImportError as error:
            warnings.warn(f"Numba does not work here, so this runs slower: {error}", stacklevel=3)
        else:
            return CompiledSteps(problem)
    return PlainSteps(problem)
