"""Compiles Python functions with Numba, and takes out their machine code."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from numba import cfunc, config, njit, types

from cradle_sym.runtime.linking import outermost_options
from cradle_sym.runtime.llvm import Part
from cradle_sym.runtime.slots import signature_of

TYPES = {"i": types.int64, "r": types.float64, "a": types.CPointer(types.float64), "-": types.void}


def imported(path: Path, source: str) -> ModuleType:
    module = sys.modules[path.stem] = ModuleType(path.stem)
    module.__file__ = str(path)
    exec(compile(source, path, "exec"), vars(module))
    return module


def c_function(function: Callable[..., Any], signature: str) -> Part:
    """Its role is its name. The signature has a key of `TYPES` for the result and each argument."""
    with _compiling():
        compiled = cfunc(_signature(signature), **outermost_options())(function)
    entries = {function.__name__: compiled.native_name}
    return Part.of(compiled.inspect_llvm(), entries, _code(lambda: compiled._library))


def annotated_function(module: str, name: str) -> Part:
    """One that may raise, and whose annotations give its types. See `raising.Caller`."""
    with _compiling():
        function = getattr(import_module(module), name)
        options = outermost_options() | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
        (compiled,) = njit(signature_of(function), **options)(function).overloads.values()
    entries = {function.__name__: compiled.fndesc.llvm_func_name}
    return Part.of(compiled.library.get_llvm_str(), entries, _code(lambda: compiled.library))


def _signature(letters: str) -> Any:
    result, *arguments = (TYPES[letter] for letter in letters)
    return result(*arguments)


def _code(library: Callable[[], Any]) -> bytes | None:
    """What Numba has already made, if it still gives that away. Else it is made a second time."""
    with suppress(Exception):
        _, _, (code, _) = library().serialize_using_object_code()
        return bytes(code)
    return None


@contextmanager
def _compiling() -> Iterator[None]:
    """NUMBA_DISABLE_JIT is for the user's own code: ours cannot run as Python."""
    config.reload_config()  # else a change of the environment would undo this while compiling
    disabled, config.DISABLE_JIT = config.DISABLE_JIT, 0
    collecting = gc.isenabled()
    gc.disable()  # it would go through Numba's many objects again and again
    try:
        yield
    finally:
        if collecting:
            gc.enable()
        config.DISABLE_JIT = disabled
