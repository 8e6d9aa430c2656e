"""A model as plain Python functions of numbers, and the machine code that they trace to."""

import ctypes
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from cradle_sym.engine.workspace import TERMS
from cradle_sym.problem import Expansion, Kernels
from cradle_sym.tapes.layout import Layout

FOLDER = Path(__file__).parent
TRACED = ("ldl.py", "structs.py", "llvm.py")  # in the runtime
LOOPS = {"table_value": "rra", "table_slope": "rra", "solve_symmetric": "-aia"}  # the result first
OBSTACLES = (  # by `series_code.Verdict`
    "",
    "",
    "a table, which has a corner at every knot",
    "a force that is a Python function, which cannot be expanded in a series",
    "too many coordinates for its series to be compiled",
)


@dataclass(frozen=True)
class Mechanism:
    """Each function takes t, q, v and the `layout.Values` p, and may not branch on a number.

    motion   dq, dv, the lost power and the supplied power of one body
    energy   its kinetic and potential energy, and perhaps the work of a moving frame
    mass     the lower triangle of its mass matrix, by rows; it takes no v
    gaps     those of the contacts that start at the body, and their rates
    watches  of the body
    whens    of the events
    rows     for each shape of row, its Jacobian and its three terms
    grips    for each shape of friction, its two terms
    resets   for each event, the state and the term
    push     its three terms, from the gap, its rate and p alone

    `Kernels` says what the terms are. Only the first two functions are required. From `gaps` on,
    q and v span `reach` bodies. A layout with a table of bodies makes a row of them, with one item
    for each and a contact between neighbours.

    Attributes:
        source: Gives a module's text, and generated modules by the names under which it calls them.
        adapter: Makes the functions from that module's names, if it does not define them itself.
        depends_on: What else decides their results, for the key of the cache.
    """

    name: str
    source: Callable[[], tuple[str, Mapping[str, ModuleType]]]
    layout: Layout
    nq: int
    nv: int
    reach: int = 1
    adapter: Callable[[dict[str, Any]], Mapping[str, Any]] = dict
    depends_on: tuple[bytes, ...] = ()

    def kernels(self) -> Kernels:
        return self._kernels

    def expansion(self, insist: bool) -> Expansion | str:
        """Or what stands in its way. Without `insist`, that may be just that DOP853 is faster."""
        return self._insisted if insist and isinstance(self._chosen, str) else self._chosen

    @cached_property
    def _kernels(self) -> Kernels:
        def build(*traced: Any) -> list[Any]:
            from cradle_sym.tapes.kernel_code import KernelCode

            return KernelCode(*traced).functions()

        return Kernels(**self._compiled("", build))

    @cached_property
    def _chosen(self) -> Expansion | str:
        return self._expansion(insist=False)

    @cached_property
    def _insisted(self) -> Expansion | str:
        return self._expansion(insist=True)

    def _expansion(self, insist: bool) -> Expansion | str:
        def build(*traced: Any) -> list[Any]:
            from cradle_sym.tapes.series_code import SeriesCode

            return SeriesCode(*traced).functions(insist)

        entries, sizes = self._compiled("longseries" if insist else "series", build), np.zeros(5)
        ctypes.CFUNCTYPE(None, ctypes.c_void_p)(entries["describe"])(sizes.ctypes.data)
        verdict, *counts = map(int, sizes)
        return Expansion(entries["expand"], *counts) if "expand" in entries else OBSTACLES[verdict]

    @cached_property
    def _source(self) -> tuple[str, Mapping[str, ModuleType]]:
        return self.source()

    def _compiled(self, part: str, functions: Callable[..., list[Any]]) -> dict[str, int]:
        from cradle_sym.runtime.cache import build_cached, fingerprint  # imports LLVM
        from cradle_sym.runtime.llvm import Part, link

        (text, formulas), shape = self._source, (self.layout, self.nq, self.nv, self.reach)

        def build(path: Path) -> list[Part]:
            from cradle_sym.tapes.writer import compile_functions

            names: dict[str, Any] = {}
            exec(compile(text, path, "exec"), names)
            names.update(formulas)
            return [compile_functions(functions(self.adapter(names), *shape))]

        prints = [alias.encode() + fingerprint(module) for alias, module in formulas.items()]
        key = [*_own_sources(), *prints, *self.depends_on, repr((shape, TERMS)).encode()]
        parts = build_cached(f"{self.name}{part}", text, key, build, slow=False)
        if not LOOPS.keys().isdisjoint(parts[0].needs):
            _export_loops()
        return link(parts)


@cache
def _own_sources() -> list[bytes]:
    files = (*sorted(FOLDER.glob("*.py")), *(FOLDER.parent / "runtime" / x for x in TRACED))
    return [file.read_bytes() for file in files]


@cache
def _export_loops() -> None:
    from cradle_sym.runtime.cache import build_cached
    from cradle_sym.runtime.llvm import Part, export, link

    source = (FOLDER / "loops.py").read_text(encoding="utf-8")

    def build(path: Path) -> list[Part]:
        from cradle_sym.runtime.numba_parts import c_function, imported

        module = vars(imported(path, source))
        return [c_function(module[name], signature) for name, signature in LOOPS.items()]

    runtime = map(Path.read_bytes, sorted((FOLDER.parent / "runtime").glob("*.py")))
    for symbol, address in link(build_cached("loops", source, runtime, build)).items():
        export(symbol, address)
