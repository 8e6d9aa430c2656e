"""Python's operators on lanes, so that a formula for one row serves for four."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from cradle_sym.runtime.lanes import VECTOR, LanesType
from cradle_sym.runtime.linking import OPTIONS
from cradle_sym.runtime.structs import LANES

Lanes = Any
TYPE, INDEX = LanesType(), ir.IntType(32)


def _lanewise(emit: Callable[..., Any], result: Any = TYPE) -> Any:
    """A function of two operands. A single number stands for itself in every lane."""

    @intrinsic
    def function(typer: Any, a: Any, b: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            operands = []
            for kind, value in zip(signature.args, values, strict=True):
                if kind != TYPE:
                    value = context.cast(builder, value, kind, types.float64)
                    value = builder.insert_element(VECTOR(ir.Undefined), value, INDEX(0))
                    value = _shuffled(builder, value, value, (0,) * LANES)
                operands.append(value)
            return emit(builder, *operands)

        return result(a, b), lower

    return function


def _shuffled(builder: Any, a: Any, b: Any, order: tuple[int, ...]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(INDEX, LANES)(list(order)))


def _teach(operation: Any, instruction: str) -> None:
    function = _lanewise(lambda to, a, b: getattr(to, instruction)(a, b, flags=("contract",)))

    @overload(operation, jit_options=OPTIONS, strict=False)
    def lanewise(a: Any, b: Any) -> Any:
        return (lambda a, b: function(a, b)) if TYPE in (a, b) else None


_teach(operator.add, "fadd")
_teach(operator.sub, "fsub")
_teach(operator.mul, "fmul")
_teach(operator.truediv, "fdiv")


def _any_above(builder: Any, a: Any, b: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered(">", a, b), ir.IntType(LANES))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


def _over_root(builder: Any, a: Any, b: Any) -> Any:
    name, kind = f"llvm.sqrt.v{LANES}f64", ir.FunctionType(VECTOR, [VECTOR])
    root = builder.module.globals.get(name) or ir.Function(builder.module, kind, name)
    return builder.fdiv(a, builder.call(root, [b]))


# Of a NaN and a number, these two give their second operand.
greater = _lanewise(lambda to, a, b: to.select(to.fcmp_ordered(">", a, b), a, b))
lesser = _lanewise(lambda to, a, b: to.select(to.fcmp_ordered("<", a, b), a, b))
any_above = _lanewise(_any_above, types.boolean)
over_root = _lanewise(_over_root)


@intrinsic
def lane(typer: Any, lanes: Any, index: Any) -> Any:
    return types.float64(TYPE, types.int64), lambda _, to, __, values: to.extract_element(*values)


@intrinsic
def joined(typer: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Four numbers as lanes."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = VECTOR(ir.Undefined)
        for index, value in enumerate(values):
            lanes = builder.insert_element(lanes, value, INDEX(index))
        return lanes

    return TYPE(*[types.float64] * LANES), lower


@intrinsic
def transposed(typer: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """The columns of the matrix that has these rows."""

    def lower(context: Any, builder: Any, signature: Any, rows: Any) -> Any:
        even, odd = (
            [_shuffled(builder, rows[at], rows[at + 1], order) for at in (0, 2)]
            for order in ((0, 4, 2, 6), (1, 5, 3, 7))
        )
        halves = (0, 1, 4, 5), (2, 3, 6, 7)
        columns = [_shuffled(builder, x, y, order) for order in halves for x, y in (even, odd)]
        return context.make_tuple(builder, signature.return_type, columns)

    return types.UniTuple(TYPE, LANES)(a, b, c, d), lower
