"""Arguments in, clean arrays out. Nothing past this module checks its input again."""

import math
from collections.abc import Collection, Hashable
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from kmeans_lib.support.arrays import Floats, read_only

Columns: TypeAlias = tuple[Hashable, ...] | None
Points: TypeAlias = ArrayLike  # A list, an array or a DataFrame, with a row for each point.
Seed: TypeAlias = int | np.random.Generator | None
Weights: TypeAlias = ArrayLike | None

LARGEST_DENSE = 2**30  # Bytes: a laptop has room for this and a working copy or two.


def column_names(table: object) -> Columns:
    """The column names of a DataFrame, or None for anything else."""
    names = getattr(table, "columns", None)
    return None if names is None else tuple(names)


def as_points(table: Any, name: str = "X") -> Floats:
    """A read-only float64 array with one row for each point. A flat list is one column."""
    names = column_names(table)
    if names and hasattr(table, "iloc"):
        # One column at a time, since each has a type of its own.
        columns = [_as_numbers(np.asarray(v), f"{name}, column {c!r},") for c, v in table.items()]
        points = np.column_stack(columns)
    else:
        points = _as_matrix(table, name)
    if points.size == 0:
        raise ValueError(
            f"{name} is empty (shape {points.shape}): pass at least one row and column."
        )
    if not (np.isfinite(points.min()) and np.isfinite(points.max())):
        row, column = np.argwhere(~np.isfinite(points))[0]
        fault = "a missing value (NaN)" if np.isnan(points[row, column]) else "an infinite value"
        where = f"row {row}, column {names[column] if names else int(column)!r}"
        raise ValueError(f"{name} has {fault} at {where}: drop that row or fill the value in.")
    return read_only(points)


def as_points_like(table: object, name: str, width: int, columns: Columns) -> Floats:
    """As `as_points`, for points that must have the same columns as the data."""
    points, names = as_points(table, name), column_names(table)
    if columns and names and names != columns:
        if set(names) != set(columns) or not len(set(names)) == len(names) == len(columns):
            raise ValueError(
                f"{name} has the columns {list(names)}, but the data has {list(columns)}: "
                "pass the same columns."
            )
        points = as_points(points[:, [names.index(column) for column in columns]])
    if points.shape[1] != width:
        raise ValueError(
            f"{name} has {points.shape[1]} column(s), but the data has {width}: "
            "give each point a row of that width, as in [[x, y]]."
        )
    return points


def as_weights(weights: Any, n: int) -> Floats:
    """One weight for each of n rows; None gives every row weight 1."""
    if weights is None:
        return np.ones(n)
    column = as_points(weights, "weights")
    if column.shape != (n, 1):
        raise ValueError(f"weights has shape {np.shape(weights)}: give one for each of {n} rows.")
    if column.min() < 0:
        raise ValueError(f"weights is negative at row {column.argmin()}: use 0 or more.")
    if column.max() == 0:
        raise ValueError("weights are all zero: give at least one row a positive weight.")
    if not 1e-30 <= column.max() <= 1e30:
        raise ValueError("The largest of weights is outside the range 1e-30 to 1e30: rescale them.")
    return column[:, 0]


def as_count(value: object, name: str, least: int = 1) -> int:
    """A whole number that is at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number (an int), not {value!r}.")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}.")
    return int(value)


def as_amount(value: object, name: str) -> float:
    """A finite number that is not negative."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}.")
    if not 0 <= float(value) < np.inf:
        raise ValueError(f"{name} must be finite and at least 0, not {value}.")
    return float(value)


def as_choice(value: object, name: str, choices: Collection[str]) -> str:
    """One of a few words."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}.")
    return value


def as_generator(seed: Seed) -> np.random.Generator:
    """A source of random numbers that has nothing to do with NumPy's global one."""
    if seed is None or isinstance(seed, np.random.Generator):
        return np.random.default_rng(seed)
    return np.random.default_rng(as_count(seed, "seed", least=0))


def _as_matrix(table: Any, name: str) -> Floats:
    if hasattr(table, "toarray"):
        if (size := 8 * math.prod(table.shape)) > LARGEST_DENSE:
            raise ValueError(
                f"{name} is sparse, and as a dense table it would take {size / 2**30:.1f} GiB. The "
                "limit is 1: reduce its columns first, with scikit-learn's TruncatedSVD."
            )
        table = table.toarray()
    if np.ma.isMaskedArray(table) and np.ma.is_masked(table):
        row = np.argwhere(np.ma.getmaskarray(table))[0, 0]
        raise ValueError(f"{name} has a masked value in row {row}: drop that row or fill it in.")
    try:
        array = np.asarray(table)
    except ValueError as error:
        row = next((i for i, r in enumerate(table) if np.size(r) != np.size(table[0])), 0)
        raise ValueError(
            f"{name} is ragged at row {row}: make all rows the same length."
        ) from error
    if array.ndim not in (1, 2):
        raise ValueError(
            f"{name} must be a table with one row for each point (a list, array or DataFrame), "
            f"but this {type(table).__name__} has {array.ndim} dimensions."
        )
    if array.dtype.kind in "US":
        # One piece of text has turned the numbers around it into text too: look again.
        array = np.asarray(table, dtype=object)
    numbers = _as_numbers(array, name)
    return numbers if numbers.ndim == 2 else numbers[:, None]


def _as_numbers(array: Any, name: str) -> Floats:
    if array.dtype.kind == "O":
        others = {
            t for t in set(map(type, array.flat)) if not issubclass(t, Real | Decimal | np.bool)
        }
        if others:
            place, value = next((i, v) for i, v in np.ndenumerate(array) if type(v) in others)
            where = ", column ".join(map(str, place))
            fault = "text" if isinstance(value, str | bytes) else "a missing or non-numeric value"
            raise TypeError(f"{name} has {fault} at row {where} ({value!r}): pass numbers only.")
    elif array.dtype.kind not in "biuf":
        raise TypeError(f"{name} holds {array.dtype} values: convert them to real numbers.")
    return np.asarray(array, dtype=np.float64)
