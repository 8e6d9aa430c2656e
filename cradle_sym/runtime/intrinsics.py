"""Teaches Numba about structs, parts of arrays and calls through C function pointers."""

from typing import Any, get_args, get_origin

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from cradle_sym.runtime.pointers import (
    WORD,
    RowsType,
    SpanType,
    array_type,
    emit_address,
    emit_array,
    emit_data,
)
from cradle_sym.runtime.structs import Floats, Ints, Struct, Table, is_struct

SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, None: types.void}


class StructType(types.Type):
    def __init__(self, struct: type[Struct]) -> None:
        self.struct = struct
        # Numba takes types of one name for the same, and each engine has a Workspace.
        super().__init__(f"{struct.__module__}.{struct.__name__}")


@register_model(StructType)
class _StructModel(models.PrimitiveModel):
    def __init__(self, manager: Any, front: StructType) -> None:
        super().__init__(manager, front, WORD.as_pointer())


def numba_type(kind: Any) -> Any:
    """That of an annotation."""
    if is_struct(kind):
        return StructType(kind)
    if get_origin(kind) is tuple:
        return types.Tuple([numba_type(item) for item in get_args(kind)])
    if kind is Floats or kind is Ints:
        return array_type(types.int64 if kind is Ints else types.float64)
    return RowsType() if kind is Table else SCALARS[kind]


@infer_getattr
class _StructAttributes(AttributeTemplate):
    key = StructType

    def generic_resolve(self, owner: StructType, name: str) -> Any:
        field = owner.struct.fields.get(name)
        return field and numba_type(field.kind)


def _load(builder: Any, word: Any, kind: Any, constant: bool = True) -> Any:
    value = builder.load(builder.bitcast(word, kind.as_pointer()))
    if constant:  # lets LLVM keep it in a register across stores
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, owner: StructType, base: Any, name: str) -> Any:
    field = owner.struct.fields[name]
    wanted = numba_type(field.kind)
    word = builder.gep(base, [WORD(field.offset)])
    if is_struct(field.kind):
        return word
    if field.kind in (int, float):
        return _load(builder, word, context.get_value_type(wanted), owner.struct.constant)
    item = WORD if field.kind is Ints else ir.DoubleType()
    data = _load(builder, word, item.as_pointer())
    dimensions = 2 if field.kind is Table else int(isinstance(wanted, SpanType))
    sizes = [_load(builder, builder.gep(word, [WORD(1 + i)]), WORD) for i in range(dimensions)]
    return emit_array(context, builder, wanted, data, *sizes)


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    field = signature.args[0].struct.fields[name]
    value = context.cast(builder, arguments[1], signature.args[1], numba_type(field.kind))
    word = builder.gep(arguments[0], [WORD(field.offset)])
    builder.store(value, builder.bitcast(word, value.type.as_pointer()))


@intrinsic
def tail(typer: Any, array: Any, start: Any) -> Any:
    """`array[start:]`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = emit_address(context, builder, array, arguments[0], arguments[1], WORD(0))
        if not isinstance(array, SpanType):
            return data
        length = builder.sub(builder.extract_value(arguments[0], 1), arguments[1])
        return emit_array(context, builder, array, data, length)

    return array(array, types.int64), emit


@intrinsic
def part(typer: Any, array: Any, start: Any, count: Any) -> Any:
    """`array[start : start + count]`.

    A C function checks no index, so hand it the part that it may use: that much can be checked.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = emit_address(context, builder, array, *arguments)
        return emit_array(context, builder, array, data, arguments[2])

    return array(array, types.int64, types.int64), emit


@intrinsic(prefer_literal=True)
def stack(typer: Any, size: Any) -> Any:
    """Room for a constant number of floats, until the calling function returns. Unchecked."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once(builder, ir.DoubleType(), size=size.literal_value)

    return (types.CPointer(types.float64)(size), emit) if hasattr(size, "literal_value") else None


@intrinsic
def call(typer: Any, address: Any, values: Any) -> Any:
    """Call the C function at `address`, which returns nothing, with a tuple of arguments."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        passed = [builder.extract_value(arguments[1], i) for i in range(len(values))]
        passed = [emit_data(builder, *pair) for pair in zip(values, passed, strict=True)]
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
