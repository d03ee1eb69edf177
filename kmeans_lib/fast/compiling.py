"""How functions become machine code: those of `kernels`, and plain ones from the chapters."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.extending import overload, register_jitable

from kmeans_lib.support.arrays import Floats, squared_distances

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function so that several threads can run it at once, and keep it on disk."""
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, njit(function, cache=True, **options))
    except RuntimeError:  # Numba found no folder that it may write to.
        return cast(Function, njit(function, **options))


def inlined(function: Function) -> Function:
    """Compile a function as part of each kernel that calls it."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(Function, njit(function, forceinline=True, **options))


@cache
def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """A plain function as a kernel, together with the functions of its module that it calls."""
    for helper in map(function.__globals__.get, function.__code__.co_names):
        if getattr(helper, "__module__", None) == function.__module__:
            register_jitable(error_model="numpy")(helper)
    return kernel(_squares_by_loops if function is squared_distances else function)


@njit(fastmath={"reassoc", "contract"}, forceinline=True)
def square(X: Floats, i: Any, centers: Floats, j: Any) -> float:
    """The squared distance from point i to center j, added up in whatever order is fastest."""
    total = 0.0
    for column in range(X.shape[1]):
        total += (X[i, column] - centers[j, column]) ** 2
    return total


def _squares_by_loops(points: Floats, centers: Floats) -> Floats:
    table = np.empty((len(points), len(centers)))
    for i in range(len(points)):
        for j in range(len(centers)):
            table[i, j] = square(points, i, centers, j)
    return table


# NumPy writes all the differences out. Compiled code, wherever it meets this function, need not.
overload(squared_distances, strict=False)(lambda *_: _squares_by_loops)
