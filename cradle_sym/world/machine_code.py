"""Compiles the engine's four units. Each is cached by itself, under all that it depends on."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from cradle_sym.runtime import raising
from cradle_sym.runtime.cache import build_cached, fingerprint
from cradle_sym.runtime.llvm import Part, link
from cradle_sym.world import formulas

HOME = Path(__file__).parent
SHARED = (
    "machine_code.py",
    "workspace.py",
    "vectors.py",
    "calls.py",
    "formulas.py",
    "shares.py",
    "../laws.py",
)
RUNTIME = "../runtime/**/*.py"
UNITS = {  # its function, the integers that follow the workspace, and its own files
    "broad": ("broad.pairs", "update_pairs", "", "broad/**/*.py"),
    "narrow": ("narrow.manifolds", "update_manifolds", ", first, end", "narrow/**/*.py"),
    "solver": ("solver.sweeps", "serve", ", job, first, end", "solver/**/*.py"),
    "stepping": ("stepping.loop", "advance", "", "stepping/**/*.py"),
}
ENTRY = """\
from cradle_sym.runtime.intrinsics import caster
from cradle_sym.world.{0} import {1}
from cradle_sym.world.workspace import Workspace

view = caster(Workspace)


def entry(address{2}):
    {1}(view(address){2})
"""


def _unit(name: str, raises: bool) -> dict[str, int]:
    module, function, integers, own = UNITS[name]
    source = ENTRY.format(module, function, integers)

    def build(path: Path) -> list[Part]:
        from cradle_sym.runtime.numba_parts import c_function, imported, raising_function

        entry = imported(path, source).entry
        if raises:
            return [raising_function(entry, "-i"), raising.wrapper()]
        return [c_function(entry, "-i" + "i" * integers.count(","))]

    files = [file for part in (*SHARED, RUNTIME, own) for file in sorted(HOME.glob(part))]
    depends_on = [*map(Path.read_bytes, files), *map(fingerprint, formulas.MODULES.values())]
    return link(build_cached(f"world_{name}", source, depends_on, build))


@cache
def compiled_unit(name: str) -> int:
    """The address of a C function of the workspace's address."""
    return _unit(name, raises=False)["entry"]


@cache
def compiled_loop() -> Callable[[int], None]:
    """`loop.advance`. It releases the GIL."""
    return raising.Caller(_unit("stepping", raises=True), "entry")
