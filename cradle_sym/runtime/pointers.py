"""Arrays in compiled code: bare pointers, and tables whose rows are bare pointers.

With NUMBA_BOUNDSCHECK=1 an array of a struct is a span instead, a pointer with a length, and every
use of it is checked. Numba's own arrays would let a negative index or a slice past the end pass.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

CHECKED = bool(config.BOUNDSCHECK)
WORD = ir.IntType(64)


class SpanType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Span({dtype})")


class RowsType(types.Type):
    """A table of floats, by rows."""

    def __init__(self) -> None:
        super().__init__("Rows")


@register_model(SpanType)
class _SpanModel(models.StructModel):
    def __init__(self, manager: Any, front: SpanType) -> None:
        members = [("data", types.CPointer(front.dtype)), ("length", types.int64)]
        super().__init__(manager, front, members)


@register_model(RowsType)
class _RowsModel(models.StructModel):
    def __init__(self, manager: Any, front: RowsType) -> None:
        sizes = [("length", types.int64), ("columns", types.int64)]
        super().__init__(manager, front, [("data", types.CPointer(types.float64)), *sizes])


def array_type(item: Any) -> Any:
    """The type of a one-dimensional array of a struct."""
    return SpanType(item) if CHECKED else types.CPointer(item)


def emit_array(context: Any, builder: Any, kind: Any, data: Any, *sizes: Any) -> Any:
    """A pointer, a span or a table, from its address, its length and a table's columns."""
    if isinstance(kind, types.CPointer):
        return data
    value = context.get_constant_undef(kind)
    for index, member in enumerate((data, *sizes)):
        value = builder.insert_value(value, member, index)
    return value


def emit_data(builder: Any, kind: Any, value: Any) -> Any:
    """The address of a span. Anything else stays as it is."""
    return builder.extract_value(value, 0) if isinstance(kind, SpanType) else value


def emit_address(context: Any, builder: Any, kind: Any, array: Any, start: Any, count: Any) -> Any:
    """The address of `count` entries from `start` on, which a span must hold."""
    if isinstance(kind, SpanType):
        _emit_check(context, builder, array, start, count)
    return builder.gep(emit_data(builder, kind, array), [start])


def _emit_check(context: Any, builder: Any, array: Any, start: Any, count: Any) -> None:
    length = builder.extract_value(array, 1)
    # Without its sign, a negative number is too great as well.
    outside = builder.or_(
        builder.icmp_unsigned(">", start, length),
        builder.icmp_unsigned(">", count, builder.sub(length, start)),
    )
    with builder.if_then(outside, likely=False):
        message = f"an index is out of range in {context.fndesc.qualname}"
        context.call_conv.return_user_exc(builder, IndexError, (message,))


@infer_global(operator.getitem)
class _Reading(AbstractTemplate):
    def generic(self, arguments: tuple[Any, ...], keywords: Any) -> Any:
        array, index = arguments
        if not (isinstance(array, RowsType | SpanType) and isinstance(index, types.Integer)):
            return None
        item = array_type(types.float64) if isinstance(array, RowsType) else array.dtype
        return item(array, types.int64)


@infer_global(operator.setitem)
class _Writing(AbstractTemplate):
    def generic(self, arguments: tuple[Any, ...], keywords: Any) -> Any:
        array, index, _ = arguments
        if not (isinstance(array, SpanType) and isinstance(index, types.Integer)):
            return None
        return types.void(array, types.int64, array.dtype)


@lower_builtin(operator.getitem, RowsType, types.int64)
def _read_row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table, row = arguments
    if CHECKED:
        _emit_check(context, builder, table, row, WORD(1))
    data, columns = builder.extract_value(table, 0), builder.extract_value(table, 2)
    start = builder.gep(data, [builder.mul(columns, row)])
    return emit_array(context, builder, signature.return_type, start, columns)


@lower_builtin(operator.getitem, SpanType, types.int64)
def _read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, index = arguments
    return builder.load(emit_address(context, builder, signature.args[0], array, index, WORD(1)))


@lower_builtin(operator.setitem, SpanType, types.int64, types.Any)
def _write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, index, value = arguments
    builder.store(value, emit_address(context, builder, signature.args[0], array, index, WORD(1)))
    return context.get_dummy_value()
