"""Teaches Numba to call a unit: through a slot, which Python fills at the first call."""

from collections.abc import Callable
from inspect import get_annotations
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from cradle_sym.runtime.intrinsics import numba_type
from cradle_sym.runtime.pointers import WORD
from cradle_sym.runtime.signals import call_python

OBJECT = ir.IntType(8).as_pointer()


def signature_of(function: Callable[..., Any]) -> Any:
    """From the annotations, so that a caller can be compiled without the function."""
    kinds = get_annotations(function, eval_str=True)
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    if missing := [name for name in (*names, "return") if name not in kinds]:
        raise TypeError(f"the unit {function.__name__} needs an annotation for {missing[0]}")
    return numba_type(kinds["return"])(*(numba_type(kinds[name]) for name in names))


def call_through_slot(function: Callable[..., Any], path: str, loader: str) -> None:
    """`loader` is the symbol of the Python function that gives the address for a path."""
    declared = signature_of(function)

    class Typing(AbstractTemplate):
        key = function

        def generic(self, arguments: tuple[Any, ...], keywords: Any) -> Any:
            return self.context.resolve_overload(function, [declared], arguments, keywords)

    @lower_builtin(function, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention, result, arguments = context.call_conv, declared.return_type, declared.args
        address = _emit_address(context, builder, path, loader)
        kind = convention.get_function_type(result, arguments)
        callee = builder.inttoptr(address, kind.as_pointer())
        status, value = convention.call_function(builder, callee, result, arguments, values)
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return value

    infer_global(function, types.Function(Typing))


def _emit_address(context: Any, builder: Any, path: str, loader: str) -> Any:
    """What the loader raises, such as KeyboardInterrupt, passes up through every caller."""
    module = builder.module
    if (slot := module.globals.get(path)) is None:
        slot = ir.GlobalVariable(module, WORD, path)
        slot.linkage, slot.initializer = "internal", WORD(0)
    if loader not in module.globals:
        ir.GlobalVariable(module, ir.IntType(8), loader)
    with builder.if_then(cgutils.is_null(builder, builder.load_atomic(slot, "acquire", 8)), False):
        state = call_python(builder, "PyGILState_Ensure", ir.IntType(32))
        text = context.insert_const_string(module, path)
        name = call_python(builder, "PyUnicode_FromString", OBJECT, text)
        number = call_python(builder, "PyObject_CallOneArg", OBJECT, module.globals[loader], name)
        raised = cgutils.is_null(builder, number)
        with builder.if_then(builder.not_(raised)):
            address = call_python(builder, "PyLong_AsUnsignedLongLong", WORD, number)
            builder.store_atomic(address, slot, "release", 8)
        for reference in (name, number):
            call_python(builder, "Py_DecRef", ir.VoidType(), reference)
        call_python(builder, "PyGILState_Release", ir.VoidType(), state)
        with builder.if_then(raised):
            context.call_conv.return_exc(builder)
    return builder.load_atomic(slot, "acquire", 8)
