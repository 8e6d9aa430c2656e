"""Loading a scenario."""

from collections.abc import Mapping
from typing import Any

from cradle_sym.checks import Faults
from cradle_sym.errors import InputError
from cradle_sym.files import PathLike
from cradle_sym.models.drum.model import Drum
from cradle_sym.scenario.keys import Setting
from cradle_sym.scenario.reader import read_settings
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


def load_drum(path: PathLike | None, flags: Mapping[str, Any]) -> Drum:
    """The drum of a file, or the default one, with `flags` winning over it."""
    faults = Faults()
    settings = {("drum", ""): Setting(None)} if path is None else read_settings(path, faults)
    if ("drum", "") not in settings:
        raise InputError(f"{path} has no [drum] table. Give a drum's scenario, or no file.")
    if "players" in flags:  # the file's pulls were for another team
        flags = {"force": 0, "start": 0, **flags}
        settings = {
            key: value for key, value in settings.items() if key[1] not in ("stop", "period")
        }
    return build(settings, flags, faults).model


def load_with_flags(path: PathLike | None, flags: Mapping[str, Any]) -> Scenario:
    """The scenario of a file, or the default one, with `flags` winning over it."""
    faults = Faults()
    return build({} if path is None else read_settings(path, faults), flags, faults)
