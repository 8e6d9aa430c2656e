"""Checks of a drum's parameters."""

from typing import Any

import numpy as np

from cradle_sym.checks import Faults, is_list, number, numbers, shown, whole_number
from cradle_sym.errors import InputError

PER_PLAYER = ("force", "start", "stop")
BALL = {"ball_mass": 0.27, "ball_height": 0.4, "restitution": 0.8}
USUAL_PLAYERS, MOST_PLAYERS = 8, 1_000
SIZE = {"above": 0, "at_least": 1e-9, "at_most": 1e9}
BOUNDS: dict[str, dict[str, Any]] = {
    **dict.fromkeys(("mass", "ball_mass"), SIZE | {"unit": "kg"}),
    **dict.fromkeys(("radius", "height", "rope", "sag"), SIZE | {"unit": "m"}),
    **dict.fromkeys(("start", "stop"), {"at_least": -1e6, "at_most": 1e6, "unit": "s"}),
    "gravity": SIZE | {"unit": "m/s^2"},
    "force": {"at_least": 0, "at_most": 1e12, "unit": "N"},
    "period": SIZE | {"unit": "s"},
    "ball_height": {"at_least": 0, "at_most": 1e9, "unit": "m"},
    "restitution": {"at_least": 0, "at_most": 1},
}


def checked_parameters(given: dict[str, Any], faults: Faults) -> dict[str, Any]:
    """The clean values. Raises what is wrong with them, together with earlier `faults`."""
    values = {"ball": _has_ball(given, faults)}
    given = given | {name: usual for name, usual in BALL.items() if given[name] is None}
    for name in BOUNDS:
        absent = given[name] is None and name in ("stop", "period")
        values[name] = None if absent else faults.check(_value, name, given[name])
    lists = {name: len(values[name]) for name in PER_PLAYER if isinstance(values[name], tuple)}
    count = given["players"]
    count = max(lists.values(), default=USUAL_PLAYERS) if count is None else count
    players = faults.check(whole_number, "players", count, at_least=2, at_most=MOST_PLAYERS)
    for name, length in lists.items():
        if players and length != players:
            faults.add(
                f"{name} has {length} values, but there are {players} players. "
                "Give one value for all, or one per player."
            )
    faults.raise_any()
    _check_together(values, faults)
    faults.raise_any()
    return values | {"players": players}


def _has_ball(given: dict[str, Any], faults: Faults) -> Any:
    if given["ball"] is None:
        return any(given[name] is not None for name in BALL)
    if not isinstance(given["ball"], bool | np.bool_):
        faults.add(f"ball is {shown(given['ball'])}, but must be True or False.")
        return False
    return bool(given["ball"])


def _value(name: str, value: Any) -> float | tuple[float, ...]:
    if name in PER_PLAYER and is_list(value):
        each = tuple(numbers(name, value, **BOUNDS[name]).tolist())
        if not each:
            raise InputError(f"{name} is an empty list. Give one value for all, or one per player.")
        return each[0] if len(each) == 1 else each
    return number(name, value, **BOUNDS[name])


def _check_together(values: dict[str, Any], faults: Faults) -> None:
    sag, rope, start, stop, period = map(values.get, ("sag", "rope", "start", "stop", "period"))
    if values["sag"] >= values["rope"]:
        faults.add(f"sag is {shown(sag)} m, but must be less than the rope's {shown(rope)} m.")
    if stop is None:
        if period is not None:
            faults.add(f"period is {shown(period)} s, but the pull never ends. Give a stop too.")
        return
    lasting = np.subtract(stop, values["start"])
    if lasting.min() <= 0:
        faults.add(f"stop is {shown(stop)} s, but must be later than start, {shown(start)} s.")
    elif period is not None and lasting.max() >= period:
        faults.add(
            f"period is {shown(period)} s, but must be longer than a pull, {lasting.max():g} s."
        )
