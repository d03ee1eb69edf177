"""Sixteen float32 numbers that compiled code treats as one, by vector instructions.

Numba has no such type, so we declare it. Each operation is a few instructions for LLVM, the
compiler behind Numba, which translates them for whatever processor it finds.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 16
_SINGLES = ir.VectorType(ir.FloatType(), LANES)
_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_INDEX = ir.IntType(32)


class _Lanes(types.Type):
    """The type, as Numba sees it."""


_lanes = _Lanes("Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _SINGLES))


def _address(context: Any, builder: Any, kind: Any, array: Any, place: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [place])


def _repeat(builder: Any, number: Any) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, LANES)(None), number, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))


@intrinsic
def repeat(_: Any, number: Any) -> Any:
    """The same number in every lane."""
    return _lanes(types.float32), lambda _, builder, __, values: _repeat(builder, values[0])


@intrinsic
def load(_: Any, array: Any, place: Any) -> Any:
    """The numbers of a contiguous float32 array, from this place on."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = _address(context, builder, array, *values)
        return builder.load(builder.bitcast(address, _SINGLES.as_pointer()), align=4)

    return _lanes(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, place: Any, lanes: Any) -> Any:
    """Write to a contiguous float32 array, from this place on."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = _address(context, builder, array, *values[:2])
        builder.store(values[2], builder.bitcast(address, _SINGLES.as_pointer()), align=4)

    return types.void(array, types.intp, _lanes), emit


@intrinsic
def gather(_: Any, X: Any, starts: Any, place: Any, column: Any, origin: Any, scale: Any) -> Any:
    """(X.flat[starts[place : place + LANES] + column] - origin) * scale, worked in float64."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first = _address(context, builder, starts, values[1], values[2])
        numbers, top = _DOUBLES(None), _address(context, builder, X, values[0], values[3])
        for lane in map(_INDEX, range(LANES)):
            address = builder.gep(top, [builder.load(builder.gep(first, [lane]))])
            numbers = builder.insert_element(numbers, builder.load(address), lane)
        offsets = builder.fsub(numbers, _repeat(builder, values[4]))
        return builder.fptrunc(builder.fmul(offsets, _repeat(builder, values[5])), _SINGLES)

    return _lanes(X, starts, types.intp, types.intp, types.float64, types.float64), emit


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c in each lane, as one instruction where the processor has it."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        product = builder.fmul(*values[:2], flags=["contract"])
        return builder.fadd(product, values[2], flags=["contract"])

    return _lanes(_lanes, _lanes, _lanes), emit


@intrinsic
def if_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes where a < b, and `otherwise` in the rest."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *values[:2]), *values[2:])

    return _lanes(_lanes, _lanes, _lanes, _lanes), emit
