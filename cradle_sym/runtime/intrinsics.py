"""Teaches Numba about structs, bare pointers and calls through C function pointers.

Arrays are bare pointers in compiled code. With NUMBA_BOUNDSCHECK=1 they are real arrays instead,
and every index is checked.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    register_model,
)
from numba.np.arrayobj import make_array, populate_array

from cradle_sym.runtime.linking import OPTIONS
from cradle_sym.runtime.structs import WORD_BYTES, Ints, Struct, Table, is_struct

WORD = ir.IntType(64)


class StructType(types.Type):
    def __init__(self, struct: type[Struct]) -> None:
        self.struct = struct
        super().__init__(struct.__name__)


class RowsType(types.Type):
    """A table as its address and its number of columns."""

    def __init__(self) -> None:
        super().__init__("Rows")


@register_model(StructType)
class _StructModel(models.PrimitiveModel):
    def __init__(self, manager: Any, front: StructType) -> None:
        super().__init__(manager, front, WORD.as_pointer())


@register_model(RowsType)
class _RowsModel(models.StructModel):
    def __init__(self, manager: Any, front: RowsType) -> None:
        members = [("data", types.CPointer(types.float64)), ("columns", types.int64)]
        super().__init__(manager, front, members)


def _numba_type(kind: Any) -> Any:
    if is_struct(kind):
        return StructType(kind)
    item = types.int64 if kind is int or kind is Ints else types.float64
    if kind in (int, float):
        return item
    if config.BOUNDSCHECK:
        return types.Array(item, 2 if kind is Table else 1, "C")
    return RowsType() if kind is Table else types.CPointer(item)


@infer_getattr
class _StructAttributes(AttributeTemplate):
    key = StructType

    def generic_resolve(self, owner: StructType, name: str) -> Any:
        field = owner.struct.fields.get(name)
        return field and _numba_type(field.kind)


def _load(builder: Any, word: Any, kind: Any, constant: bool = True) -> Any:
    value = builder.load(builder.bitcast(word, kind.as_pointer()))
    if constant:  # lets LLVM keep it in a register across stores
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, owner: StructType, base: Any, name: str) -> Any:
    field = owner.struct.fields[name]
    wanted = _numba_type(field.kind)
    word = builder.gep(base, [WORD(field.offset)])
    if is_struct(field.kind):
        return word
    if field.kind in (int, float):
        return _load(builder, word, context.get_value_type(wanted), owner.struct.constant)
    item = WORD if field.kind is Ints else ir.DoubleType()
    data = _load(builder, word, item.as_pointer())
    if isinstance(wanted, types.CPointer):
        return data
    rows, columns = (_load(builder, builder.gep(word, [WORD(i)]), WORD) for i in (1, 2))
    if isinstance(wanted, RowsType):
        table = context.make_helper(builder, wanted)
        table.data, table.columns = data, columns
        return table._getvalue()
    size = WORD(WORD_BYTES)
    shape = [rows, columns][: wanted.ndim]
    strides = [builder.mul(columns, size), size][-wanted.ndim :]
    array = make_array(wanted)(context, builder)
    return populate_array(array, data, shape, strides, size, meminfo=None)._getvalue()


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    field = signature.args[0].struct.fields[name]
    value = context.cast(builder, arguments[1], signature.args[1], _numba_type(field.kind))
    word = builder.gep(arguments[0], [WORD(field.offset)])
    builder.store(value, builder.bitcast(word, value.type.as_pointer()))


@intrinsic
def _row_of(typer: Any, table: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rows = context.make_helper(builder, table, arguments[0])
        return builder.gep(rows.data, [builder.mul(rows.columns, arguments[1])])

    return types.CPointer(types.float64)(table, types.int64), emit


@overload(operator.getitem, jit_options=OPTIONS, strict=False)
def _get_row(table: Any, index: Any) -> Any:
    return (lambda table, index: _row_of(table, index)) if isinstance(table, RowsType) else None


@intrinsic
def tail(typer: Any, array: Any, start: Any) -> Any:
    """`array[start:]`, for a pointer too."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if isinstance(array, types.CPointer):
            return builder.gep(arguments[0], [arguments[1]])
        return context.compile_internal(builder, lambda a, i: a[i:], signature, arguments)

    return array(array, types.int64), emit


@intrinsic(prefer_literal=True)
def stack(typer: Any, size: Any) -> Any:
    """Room for a constant number of floats, until the calling function returns."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once(builder, ir.DoubleType(), size=size.literal_value)

    return (types.CPointer(types.float64)(size), emit) if hasattr(size, "literal_value") else None


def pointer_to(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """The data of a checked array. Anything else stays as it is."""
    return (
        make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
    )


@intrinsic
def call(typer: Any, address: Any, values: Any) -> Any:
    """Call the C function at `address`, which returns nothing, with a tuple of arguments."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        passed = [builder.extract_value(arguments[1], i) for i in range(len(values))]
        passed = [pointer_to(context, builder, *pair) for pair in zip(values, passed, strict=True)]
        function = ir.FunctionType(ir.VoidType(), [value.type for value in passed])
        builder.call(builder.inttoptr(arguments[0], function.as_pointer()), passed)
        return context.get_dummy_value()

    return types.void(types.int64, values), emit


def caster(struct: type[Struct]) -> Any:
    """A compiled function that views an address as this struct."""

    @intrinsic
    def view(typer: Any, address: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], WORD.as_pointer())

        return StructType(struct)(types.int64), emit

    return view
