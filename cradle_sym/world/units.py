"""`unit`: one of the four kernels that are compiled and cached apart."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from cradle_sym.runtime.cache import fingerprint
from cradle_sym.runtime.units import Units
from cradle_sym.world.linkage import LINKAGE

PACKAGE = Path(__file__).parents[1]
# Only Python runs these. Any other file counts as compiled, so a new one cannot be forgotten.
NEVER_COMPILED = [PACKAGE / f"world/{x}.py" for x in ("driver", "histories", "results", "threads")]
SOURCES = ("world/**/*.py", "runtime/**/*.py", "laws.py")
LOOP = "cradle_sym.world.stepping.loop:advance"
CALLED = (
    "cradle_sym.world.narrow.manifolds:update_manifolds",
    "cradle_sym.world.solver.sweeps:serve",
    "cradle_sym.world.broad.pairs:update_pairs",
)


def _depends_on() -> Iterator[bytes]:
    files = (file for pattern in SOURCES for file in sorted(PACKAGE.glob(pattern)))
    yield from (file.read_bytes() for file in files if file not in NEVER_COMPILED)
    source, modules = LINKAGE.linked()
    yield source.encode()
    yield from map(fingerprint, modules.values())


WORLD = Units("world", _depends_on, home=f"{__name__}:WORLD")
unit = WORLD.unit


@cache
def compiled_loop() -> Callable[[int], None]:
    """`loop.advance`. It releases the GIL.

    Every run calls all the units. They are loaded now, so that no thread waits for one in a step.
    """
    advance = WORLD.caller(LOOP, likely=CALLED)
    for path in CALLED:
        WORLD.address(path)
    return advance
