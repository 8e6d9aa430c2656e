"""Arithmetic on `LANES` numbers at a time, for arrays that are padded to a multiple of that.

LLVM's own vectoriser spends longer on its checks than ten numbers take to add up.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from cradle_sym.runtime.pointers import WORD, emit_address
from cradle_sym.runtime.structs import LANES

VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, front: LanesType) -> None:
        super().__init__(manager, front, VECTOR)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, start = arguments[:2]
    data = emit_address(context, builder, signature.args[0], array, start, WORD(LANES))
    return builder.bitcast(data, VECTOR.as_pointer())


@intrinsic
def zeros(typer: Any) -> Any:
    """Lanes that are all zero."""
    return LanesType()(), lambda *_: VECTOR([0.0] * LANES)


@intrinsic
def load(typer: Any, array: Any, start: Any) -> Any:
    """The lanes of an array from `start` on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8)

    return LanesType()(array, types.int64), emit


@intrinsic
def store(typer: Any, array: Any, start: Any, lanes: Any) -> Any:
    """Write lanes to an array from `start` on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)
        return context.get_dummy_value()

    return types.void(array, types.int64, lanes), emit


@intrinsic
def add_scaled(typer: Any, total: Any, factor: Any, lanes: Any) -> Any:
    """total + factor * lanes."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        factors = VECTOR(ir.Undefined)
        for lane in range(LANES):
            factors = builder.insert_element(factors, arguments[1], ir.IntType(32)(lane))
        kind = ir.FunctionType(VECTOR, [VECTOR] * 3)
        fused = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f64")
        return builder.call(fused, [factors, arguments[2], arguments[0]])

    return total(total, types.float64, lanes), emit


@intrinsic
def magnitudes(typer: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(VECTOR, [VECTOR])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fabs.v{LANES}f64")
        return builder.call(function, arguments)

    return lanes(lanes), emit


@intrinsic
def unpacked(typer: Any, lanes: Any) -> Any:
    """As a tuple."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        items = [builder.extract_element(arguments[0], ir.IntType(32)(i)) for i in range(LANES)]
        return context.make_tuple(builder, signature.return_type, items)

    return types.UniTuple(types.float64, LANES)(lanes), emit
