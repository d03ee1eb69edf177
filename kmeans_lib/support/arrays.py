"""The two kinds of array that the library passes around, and the limits of their digits."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

# One operation on floats errs by 1e-16 of its result, and a sum over millions of rows by less
# than this. Amounts that differ by a smaller share are taken to be equal.
ROUNDING = 1e-9
# Vectors of length 1 that are this near differ by a few roundings: longitudes 180 and -180, say.
SAME_PLACE = 1e-14
UNDERFLOW = 1e-150  # The square of a smaller distance is at the end of a float's range.
BLOCK_SIZE = 2**17  # Numbers in a megabyte, which is about what a processor's cache holds.


def blocks(n: int, numbers_per_row: int) -> Iterator[slice]:
    """Slices that cover n rows, so that memory does not grow with n times k."""
    size = max(16, BLOCK_SIZE // numbers_per_row)
    return (slice(first, first + size) for first in range(0, n, size))


def squared_distances(points: Floats, centers: Floats) -> Floats:
    """A table with a row for each point and a column for each center."""
    gaps = points[:, None] - centers
    return np.asarray(np.einsum("ijk,ijk->ij", gaps, gaps))


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """An array laid out row by row, in a view through which it cannot be changed."""
    view: NDArray[Any] = np.require(array, requirements=["C", "A"]).view()
    view.flags.writeable = False
    return view


def corners(points: Floats) -> Floats:
    """The least and the greatest value in each column."""
    # NumPy is slow down short rows, so we first lay the rows side by side, 256 at a time.
    d, whole = points.shape[1], len(points) // 256 * 256
    if whole:
        wide = points[:whole].reshape(-1, 256 * d)
        extremes = [wide.min(axis=0).reshape(-1, d), wide.max(axis=0).reshape(-1, d)]
        points = np.vstack([*extremes, points[whole:]])
    return np.stack([points.min(axis=0), points.max(axis=0)])


class Frozen:
    """A dataclass whose arrays cannot be changed, even after it has been copied or pickled."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            for array in value if isinstance(value, tuple) else [value]:
                if isinstance(array, np.ndarray):
                    array.flags.writeable = False

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self.__post_init__()
