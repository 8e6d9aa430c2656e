"""Loading a scenario."""

from collections.abc import Mapping
from typing import Any

from cradle_sym.checks import Faults
from cradle_sym.errors import InputError
from cradle_sym.files import PathLike
from cradle_sym.models.drum import Drum
from cradle_sym.scenario.keys import DRUM_TABLES, Setting, flags_of
from cradle_sym.scenario.reading import read_settings
from cradle_sym.scenario.scenario import Scenario, build


def load(path: PathLike) -> Scenario:
    """Read and check a scenario file.

    The result has `run()`, and holds `model`, `q0`, `v0`, `start_time`, `duration`, `sample`
    and `tolerance` in SI units and radians.
    """
    faults = Faults()
    return build(read_settings(path, faults), {}, faults)


def load_cradle(path: PathLike | None, flags: Mapping[str, Any], command: str) -> Scenario:
    """As `load_with_flags`, for a command that has no use for a drum."""
    scenario = load_with_flags(path, flags)
    if isinstance(scenario.model, Drum):
        raise InputError(
            f"{path} describes a drum, but {command} is for cradles. "
            "Use run with --out for the drum's figure, or report."
        )
    return scenario


def load_drum(path: PathLike | None, flags: Mapping[str, Any], usual: Mapping[str, Any]) -> Drum:
    """The drum of a file, with `flags` winning over it, and `usual` for what neither gives."""
    faults = Faults()
    settings = {("drum", ""): Setting(None)} if path is None else read_settings(path, faults)
    if ("drum", "") not in settings:
        raise InputError(f"{path} has no [drum] table. Give a drum's scenario, or no file.")
    addresses = flags_of(DRUM_TABLES)
    unset = {name: value for name, value in usual.items() if addresses[name] not in settings}
    return build(settings, unset | dict(flags), faults).model


def load_with_flags(path: PathLike | None, flags: Mapping[str, Any]) -> Scenario:
    """The scenario of a file, or the default one, with `flags` winning over it."""
    faults = Faults()
    return build({} if path is None else read_settings(path, faults), flags, faults)
