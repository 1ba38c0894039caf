"""A Numba type for 16 float32 lanes, with `+`, `-`, `*` and `/`. Usable only in compiled code.

Numba cannot vectorize a prefix sum or a search by itself. LLVM lowers these operations to the
vector instructions of the processor, whatever their width.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types

LANE_COUNT = 16

_numba: Any = extending  # its annotations do not describe the calling convention of intrinsics
_intrinsic: Callable[[Any], Callable[..., Any]] = _numba.intrinsic

_FLOATS = ir.VectorType(ir.FloatType(), LANE_COUNT)
_INTS = ir.VectorType(ir.IntType(32), LANE_COUNT)


class _VectorType(types.Type):
    pass


_VECTOR = _VectorType("float32x16")
_numba.register_model(_VectorType)(
    lambda manager, type_: _numba.models.PrimitiveModel(manager, type_, _FLOATS)
)


def _register_operator(function: Any, instruction: str) -> None:
    _numba.type_callable(function)(lambda _: lambda a, b: _VECTOR if a == b == _VECTOR else None)
    _numba.lower_builtin(function, _VectorType, _VectorType)(
        lambda _context, builder, _signature, operands: getattr(builder, instruction)(*operands)
    )


_register_operator(operator.add, "fadd")
_register_operator(operator.sub, "fsub")
_register_operator(operator.mul, "fmul")
_register_operator(operator.truediv, "fdiv")


def _emit_pointer(context: Any, builder: Any, signature: Any, values: Any, vector_type: Any) -> Any:
    """Return the address of the flat index `values[1]` of the array `values[0]`."""
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.bitcast(builder.gep(data, [values[1]]), vector_type.as_pointer())


def _emit_broadcast(builder: Any, scalar: Any, vector_type: Any) -> Any:
    first_lane = builder.insert_element(vector_type(None), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first_lane, vector_type(None), _INTS(None))


@_intrinsic
def load_vector(_: Any, array: Any, index: Any) -> Any:
    """Read 16 int32 or float32 values from a flat index of a C-contiguous array, unchecked."""

    def emit_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source_type = _INTS if array.dtype == types.int32 else _FLOATS
        pointer = _emit_pointer(context, builder, signature, values, source_type)
        vector = builder.load(pointer, align=4)
        return builder.sitofp(vector, _FLOATS) if source_type is _INTS else vector

    return _VECTOR(array, index), emit_code


@_intrinsic
def store_vector(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write `vector` to a flat index of a float32 array, unchecked."""

    def emit_code(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = _emit_pointer(context, builder, signature, values, _FLOATS)
        builder.store(values[2], pointer, align=4)

    return types.none(array, index, _VECTOR), emit_code


@_intrinsic
def create_one_hot(_: Any, lane: Any) -> Any:
    """Return 1 in `lane` and 0 elsewhere; all zeros if `lane` is out of range."""

    def emit_code(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        lanes, selected = _INTS(list(range(LANE_COUNT))), _emit_broadcast(builder, values[0], _INTS)
        is_selected = builder.icmp_signed("==", lanes, selected)
        return builder.select(is_selected, _FLOATS([1.0] * LANE_COUNT), _FLOATS(None))

    return _VECTOR(types.int32), emit_code


@_intrinsic
def compute_prefix_sum(_: Any, vector: Any) -> Any:
    """Return the inclusive cumulative sum over the lanes."""

    def emit_code(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        total = values[0]
        for shift in 1, 2, 4, 8:
            indices = _INTS(list(range(LANE_COUNT - shift, 2 * LANE_COUNT - shift)))
            total = builder.fadd(total, builder.shuffle_vector(_FLOATS(None), total, indices))
        return total

    return _VECTOR(_VECTOR), emit_code


@_intrinsic
def get_last_lane(_: Any, vector: Any) -> Any:
    def emit_code(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.extract_element(values[0], ir.IntType(32)(LANE_COUNT - 1))

    return types.float32(_VECTOR), emit_code


@_intrinsic
def count_lanes_below(_: Any, vector: Any, threshold: Any) -> Any:
    def emit_code(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        is_below = builder.fcmp_ordered(
            "<", values[0], _emit_broadcast(builder, values[1], _FLOATS)
        )
        bits = builder.bitcast(is_below, ir.IntType(LANE_COUNT))
        return builder.zext(builder.ctpop(bits), ir.IntType(64))

    return types.uint64(_VECTOR, types.float32), emit_code
