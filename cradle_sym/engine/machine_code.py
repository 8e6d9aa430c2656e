"""Turns the engine and a model's functions into machine code."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from numba import cfunc, njit, types

from cradle_sym.generated import dop853
from cradle_sym.problem import Kernels
from cradle_sym.runtime.cache import build_cached, fingerprint
from cradle_sym.runtime.linking import OPTIONS, kernel
from cradle_sym.runtime.scalars import STAND_INS

PACKAGE = Path(__file__).parents[1]
# Only Python runs these. Any other file counts as compiled, so a new one cannot be forgotten.
NEVER_COMPILED = ("engine/driver.py", "engine/failures.py", "engine/pace.py", "engine/results.py")
RUNTIME = "runtime/**/*.py"
OF_THE_ENGINE = ("engine/**/*.py", RUNTIME, "laws.py")
FRICTION = PACKAGE / "engine" / "friction"

_REAL, _INDEX, _ARRAY = types.float64, types.int64, types.CPointer(types.float64)
_AT_STATE = (_REAL, _ARRAY, _ARRAY, _ARRAY)  # t, q, v, p

SIGNATURES = {
    "motion": types.void(*_AT_STATE, _INDEX, _INDEX, _ARRAY, _ARRAY, _ARRAY, _ARRAY),
    "probe": types.void(*_AT_STATE, _INDEX, _INDEX, _ARRAY, _ARRAY, _ARRAY),
    "row": types.void(*_AT_STATE, _INDEX, _ARRAY, _ARRAY),
    "mass": types.void(_REAL, _ARRAY, _ARRAY, _INDEX, _INDEX, _ARRAY),
    "energy": types.void(*_AT_STATE, _ARRAY),
    "push": types.void(_REAL, _REAL, _ARRAY, _INDEX, _ARRAY),
    "grip": types.void(*_AT_STATE, _INDEX, _ARRAY),
    "react": types.void(*_AT_STATE, _INDEX, _ARRAY, _ARRAY),
}


def source_files(*parts: str) -> list[Path]:
    """The files that match some patterns and can shape machine code."""
    found = (file for part in parts for file in sorted(PACKAGE.glob(part)))
    return [file for file in found if file.relative_to(PACKAGE).as_posix() not in NEVER_COMPILED]


@cache
def compiled_engine() -> Callable[[int, int], None]:
    """`loop.advance`. It releases the GIL."""

    def build(module: ModuleType, stored: bool) -> Callable[[int, int], None]:
        compiler = njit(types.void(_INDEX, _INDEX), cache=stored, nogil=True, **OPTIONS)
        return compiler(module.advance)

    source = (PACKAGE / "engine" / "loop.py").read_text(encoding="utf-8")
    called = (file.read_bytes() for file in source_files(*OF_THE_ENGINE) if file.parent != FRICTION)
    return build_cached("engine", source, [*called, fingerprint(dop853)], build)


@cache
def compiled_friction() -> Any:
    """`friction.service.serve`, as a C function."""

    def build(module: ModuleType, stored: bool) -> Any:
        signature = types.void(_INDEX, _INDEX, _INDEX, _REAL, _ARRAY, _ARRAY)
        return cfunc(signature, cache=stored, **OPTIONS)(module.serve)

    source = (FRICTION / "service.py").read_text(encoding="utf-8")
    return build_cached(
        "friction", source, map(Path.read_bytes, source_files(*OF_THE_ENGINE)), build
    )


@cache
def _for_compiled_callers(module: ModuleType) -> ModuleType:
    """A copy of a generated module whose functions are kernels."""
    copy = ModuleType(module.__name__)
    vars(copy).update(vars(module) | STAND_INS)
    for name, function in vars(module).items():
        if isinstance(function, FunctionType):
            setattr(copy, name, kernel(FunctionType(function.__code__, vars(copy))))
    return copy


def compile_kernels(
    name: str, source: str, formulas: dict[str, ModuleType], depends_on: Iterable[bytes] = ()
) -> Kernels:
    """Compile the functions of `Kernels` that `source` defines.

    `formulas` are generated modules, by the names under which the source calls them.
    """

    def build(module: ModuleType, stored: bool) -> Kernels:
        vars(module).update({key: _for_compiled_callers(value) for key, value in formulas.items()})
        # The formulas inherit forceinline, and so share their sines with each other.
        options = {"cache": stored, "forceinline": True, **OPTIONS}
        functions = {
            role: cfunc(signature, **options)(getattr(module, role))
            for role, signature in SIGNATURES.items()
            if hasattr(module, role)
        }
        addresses = {role: function.address for role, function in functions.items()}
        return Kernels(**addresses, owners=tuple(functions.values()))

    shared = [Path(__file__), *source_files(RUNTIME)]
    prints = [key.encode() + fingerprint(module) for key, module in formulas.items()]
    return build_cached(name, source, [*map(Path.read_bytes, shared), *prints, *depends_on], build)
