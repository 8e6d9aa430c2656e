"""Turns the engine and a model's functions into machine code. Numba is imported only to compile."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType

from cradle_sym.engine.units import ENGINE, PACKAGE, RUNTIME, source_files
from cradle_sym.problem import Kernels
from cradle_sym.runtime.cache import build_cached, fingerprint
from cradle_sym.runtime.llvm import Part, export, link
from cradle_sym.runtime.tape import Tape

# A letter for each argument: r is a real number, i an integer and a an array.
ARGUMENTS = {
    "motion": "raaaiiaaaa",
    "probe": "raaaiiaaa",
    "row": "raaaiaa",
    "mass": "raaiia",
    "energy": "raaaa",
    "push": "rraia",
    "grip": "raaaia",
    "react": "raaaiaa",
}
LOOPS = {"table_value": "rra", "table_slope": "rra", "solve_symmetric": "-aia"}  # the result first


def _source(*path: str) -> str:
    return PACKAGE.joinpath(*path).read_text(encoding="utf-8")


def _shared() -> list[bytes]:
    """What every model's code depends on."""
    return [file.read_bytes() for file in (Path(__file__), *source_files(RUNTIME))]


def _c_functions(
    source: str, signatures: Mapping[str, str], formulas: dict[str, ModuleType], **options: bool
) -> Callable[[Path], list[Part]]:
    def build(path: Path) -> list[Part]:
        from cradle_sym.runtime.numba_parts import c_function, imported

        module = vars(imported(path, source, formulas))
        defined = (role for role in signatures if role in module)
        return [c_function(module[role], signatures[role], **options) for role in defined]

    return build


@cache
def compiled_engine() -> Callable[[int, int], None]:
    """`loop.advance`. It releases the GIL."""
    return ENGINE.caller("cradle_sym.engine.loop:advance")


def compile_kernels(
    name: str, source: str, formulas: dict[str, ModuleType], depends_on: Iterable[bytes] = ()
) -> Kernels:
    """Compile with Numba the functions of `Kernels` that `source` defines.

    `formulas` are generated modules, by the names under which the source calls them.
    """
    signatures = {role: f"-{letters}" for role, letters in ARGUMENTS.items()}
    # The formulas inherit forceinline, and so share their sines with each other.
    build = _c_functions(source, signatures, formulas, forceinline=True)
    prints = [key.encode() + fingerprint(module) for key, module in formulas.items()]
    return Kernels(**link(build_cached(name, source, [*_shared(), *prints, *depends_on], build)))


def trace_kernels(
    name: str, source: str, trace: Callable[[], Mapping[str, Sequence[Tape]]], *depends_on: bytes
) -> Kernels:
    """Compile the functions of `Kernels` from their tapes: one, or one for each index."""

    def build(_: Path) -> list[Part]:
        from cradle_sym.runtime.tape_code import compile_tapes

        return [compile_tapes({role: (ARGUMENTS[role], tapes) for role, tapes in trace().items()})]

    parts = build_cached(name, source, [*_shared(), *depends_on], build, slow=False)
    if not LOOPS.keys().isdisjoint(parts[0].needs):
        _export_loops()
    return Kernels(**link(parts))


@cache
def _export_loops() -> None:
    source = _source("runtime", "loops.py")
    parts = build_cached("loops", source, _shared(), _c_functions(source, LOOPS, {}))
    for symbol, address in link(parts).items():
        export(symbol, address)
