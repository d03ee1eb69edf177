"""When two answers count as the same."""

from collections.abc import Callable, Iterator, Set
from typing import Any, TypeAlias

import numpy as np

from kmeans_lib.support.arrays import Floats

# A form removes a difference that does not matter, such as the order of the clusters.
Form: TypeAlias = Callable[[Floats], Floats]

ROUNDING = 0.0051  # An answer may be rounded to two decimals.


def as_given(values: Floats) -> Floats:
    """Order matters."""
    return values


def in_any_order(rows: Floats) -> Floats:
    """Sort numbers, or the rows of a table."""
    return np.array(sorted(np.atleast_1d(rows).tolist()))


def numbers(answer: Any) -> Floats:
    """Read a number, list, set or array, dropping axes of length 1. All else reads as NaN."""
    try:
        return np.array(
            list(answer) if isinstance(answer, Set | Iterator) else answer, float
        ).squeeze()
    except (TypeError, ValueError):
        return np.array(np.nan)


def same(answer: Any, expected: object, form: Form = as_given) -> bool:
    """Compare with numbers, with a tuple of several results, or with a type of error."""
    if isinstance(expected, type):
        return isinstance(answer, expected)
    if isinstance(expected, tuple):
        several = isinstance(answer, tuple | list | np.ndarray) and np.iterable(answer)
        return several and len(answer) == len(expected) and all(map(same, answer, expected))
    if isinstance(answer, Exception):
        return False
    ours, theirs = numbers(expected), numbers(answer)
    if ours.shape != theirs.shape:
        return False
    return np.allclose(form(theirs), form(ours), rtol=1e-6, atol=ROUNDING, equal_nan=True)


def shaped_like(answer: Any, expected: object) -> object:
    """Give the expected numbers the answer's axes of length 1, which make no difference."""
    if isinstance(expected, tuple) and isinstance(answer, tuple) and len(answer) == len(expected):
        return tuple(map(shaped_like, answer, expected))
    if isinstance(answer, np.ndarray) and numbers(answer).shape == numbers(expected).shape:
        return numbers(expected).reshape(answer.shape)
    return expected


def show(value: object) -> str:
    """Write a value as a student would type it."""
    if isinstance(value, tuple | list):
        items = ", ".join(map(show, value))
        return f"({items})" if isinstance(value, tuple) else f"[{items}]"
    if isinstance(value, np.ndarray | np.generic):
        return show(value.tolist())
    if value is ...:
        return "..."
    if isinstance(value, Exception):
        return f"{type(value).__name__}: {value}"
    return f"{round(value, 4):.15g}" if isinstance(value, float) else repr(value)
