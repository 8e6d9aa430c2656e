"""Weighted sums of the stages of a step, four numbers at a time.

The arrays of a packed state are padded for this. LLVM's own vectoriser spends longer on its checks
than a state of ten numbers takes to add up.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from cradle_sym.engine.workspace import LANES
from cradle_sym.runtime.intrinsics import pointer_to
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats, Table

VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, front: LanesType) -> None:
        super().__init__(manager, front, VECTOR)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = pointer_to(context, builder, signature.args[0], arguments[0])
    return builder.bitcast(builder.gep(data, [arguments[1]]), VECTOR.as_pointer())


@intrinsic
def zeros(typer: Any) -> Any:
    return LanesType()(), lambda *_: VECTOR([0.0] * LANES)


@intrinsic
def load(typer: Any, array: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8)

    return LanesType()(array, types.int64), emit


@intrinsic
def store(typer: Any, array: Any, start: Any, lanes: Any) -> Any:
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


@kernel
def weighted_sum(weights: Table, row: int, terms: int, stages: Table, i: int) -> Any:
    """The first `terms` stages from entry i on, weighted by one row of a constant table."""
    total = zeros()
    for j in range(terms):
        total = add_scaled(total, weights[row, j], load(stages[j], i))
    return total


@kernel
def advance_state(
    y: Floats, h: float, weights: Table, stage: int, stages: Table, n: int, result: Floats
) -> None:
    for i in range(0, n, LANES):
        store(result, i, add_scaled(load(y, i), h, weighted_sum(weights, stage, stage, stages, i)))


@kernel
def combine(
    h: float, weights: Table, rows: int, terms: int, stages: Table, n: int, result: Table
) -> None:
    """result = h weights stages, for the first n entries."""
    for i in range(0, n, LANES):
        for row in range(rows):
            total = weighted_sum(weights, row, terms, stages, i)
            store(result[row], i, add_scaled(zeros(), h, total))
