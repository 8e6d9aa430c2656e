"""Compiles the engine's four units. Each is cached by itself, under all that it depends on."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from numba import cfunc, njit, types

from cradle_sym.runtime.cache import build_cached, fingerprint
from cradle_sym.runtime.linking import OPTIONS
from cradle_sym.world import formulas

HOME = Path(__file__).parent
SHARED = ("machine_code.py", "workspace.py", "vectors.py", "calls.py", "formulas.py", "../laws.py")
RUNTIME = "../runtime/**/*.py"
UNITS = {  # its function, and its own files
    "broad": ("broad.pairs", "update_pairs", "broad/**/*.py"),
    "narrow": ("narrow.manifolds", "update_manifolds", "narrow/**/*.py"),
    "solver": ("solver.sweeps", "solve_rows", "solver/**/*.py"),
    "stepping": ("stepping.loop", "advance", "stepping/**/*.py"),
}
ENTRY = """\
from cradle_sym.runtime.intrinsics import caster
from cradle_sym.world.{0} import {1}
from cradle_sym.world.workspace import Workspace

view = caster(Workspace)


def entry(address):
    {1}(view(address))
"""


def _unit(name: str, compiler: Callable[..., Any], **options: Any) -> Any:
    def build(module: ModuleType, stored: bool) -> Any:
        return compiler(types.void(types.int64), cache=stored, **options, **OPTIONS)(module.entry)

    module, function, own = UNITS[name]
    files = [file for part in (*SHARED, RUNTIME, own) for file in sorted(HOME.glob(part))]
    depends_on = [*map(Path.read_bytes, files), *map(fingerprint, formulas.MODULES.values())]
    return build_cached(f"world_{name}", ENTRY.format(module, function), depends_on, build)


@cache
def compiled_unit(name: str) -> Any:
    """A C function of the workspace's address."""
    return _unit(name, cfunc)


@cache
def compiled_loop() -> Callable[[int], None]:
    """`loop.advance`. It releases the GIL."""
    return _unit("stepping", njit, nogil=True)
