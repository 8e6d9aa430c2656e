"""`unit`: a kernel that is compiled apart, and only when a run first calls it."""

from collections.abc import Iterator
from pathlib import Path

from cradle_sym.generated import dop853
from cradle_sym.runtime.cache import fingerprint
from cradle_sym.runtime.units import Units

PACKAGE = Path(__file__).parents[1]
# Only Python runs these. Any other file counts as compiled, so a new one cannot be forgotten.
NEVER_COMPILED = [f"engine/{x}.py" for x in ("driver", "failures", "method", "pace", "results")]
RUNTIME = "runtime/**/*.py"
OF_THE_ENGINE = ("engine/**/*.py", RUNTIME, "laws.py")


def source_files(*parts: str) -> list[Path]:
    """The files that match some patterns and can shape machine code."""
    found = (file for part in parts for file in sorted(PACKAGE.glob(part)))
    return [file for file in found if file.relative_to(PACKAGE).as_posix() not in NEVER_COMPILED]


def _depends_on() -> Iterator[bytes]:
    yield from map(Path.read_bytes, source_files(*OF_THE_ENGINE))
    yield fingerprint(dop853)


ENGINE = Units("engine", _depends_on, home=f"{__name__}:ENGINE")
unit = ENGINE.unit
