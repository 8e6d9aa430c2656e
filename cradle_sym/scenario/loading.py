"""Loading a scenario."""

from collections.abc import Mapping
from typing import Any

from cradle_sym.checks import Faults
from cradle_sym.files import PathLike
from cradle_sym.scenario.reading import read_settings
from cradle_sym.scenario.scenario import Scenario, build


def load(path: PathLike) -> Scenario:
    """Read and check a scenario file.

    The result has `run()`, and holds `model`, `q0`, `v0`, `duration`, `sample` and `tolerance`
    in SI units and radians.
    """
    faults = Faults()
    return build(read_settings(path, faults), {}, faults)


def load_with_flags(path: PathLike | None, flags: Mapping[str, Any]) -> Scenario:
    """The scenario of a file, or the default one, with `flags` winning over it."""
    faults = Faults()
    return build({} if path is None else read_settings(path, faults), flags, faults)
