"""What a sweep varies: the keys of a scenario, or the parameters and start of a model."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.checks import choice, is_list, listed, near, number, numbers, shown
from cradle_sym.errors import InputError
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.parameters import CHOICES
from cradle_sym.models.drum.model import Drum
from cradle_sym.scenario.keys import KEYS, Key, Setting, flag_name, flags_of
from cradle_sym.scenario.scenario import CRADLE, DRUM, Scenario, key_address
from cradle_sym.sweeps.grid import COUNTS, Axis, listed_values, written_values
from cradle_sym.text.values import converted

LEAVE_THE_START = frozenset(("restitution", "damping", "drag"))  # of a cradle
OF_THE_RUN = {"q0": "", "v0": "", "duration": "s", "start_time": "s", "tolerance": ""}


class Case(NamedTuple):
    """One run."""

    model: Any
    q0: Any
    v0: Any
    duration: float
    start_time: float
    tolerance: float


@dataclass(frozen=True)
class ScenarioSubject:
    scenario: Scenario

    @staticmethod
    def of(scenario: Scenario) -> "ScenarioSubject":
        """With its units converted once, and not for every run."""
        settings = {
            key: Setting(converted(KEYS[key], value, commas_part_items=not place) if key[1] else 0)
            for key, (value, place) in scenario._settings.items()
        }
        kind = DRUM if isinstance(scenario.model, Drum) else CRADLE
        return ScenarioSubject(replace(scenario, _settings=settings | {(kind.tables[0], ""): _ON}))

    @property
    def model(self) -> Any:
        return self.scenario.model

    def case(self, changes: Mapping[str, Any]) -> Case:
        s = self.scenario
        # A list of restitutions can set the number of balls.
        lists = is_list(s.model.restitution) or is_list(changes.get("restitution"))
        if isinstance(s.model, Cradle) and changes.keys() <= LEAVE_THE_START and not lists:
            model = s.model.with_parameters(**changes)
        else:
            s = s._with_keys(changes)
            model = s.model
        return Case(model, s.q0, s.v0, s.duration - s.start_time, s.start_time, s.tolerance)

    def axis(self, name: Any, given: Any) -> Axis:
        kind = DRUM if isinstance(self.model, Drum) else CRADLE
        table, key = key_address(kind, str(name).strip().lower().replace("-", "_"))
        return _key_axis(KEYS[table, key]._replace(name=flag_name(table, key)), given)

    def identity(self, varied: set[str]) -> Any:
        """What the runs depend on, without the defaults, to which a later release may add."""
        return sorted(
            (table, name, _plain(value))
            for (table, name), (value, _) in self.scenario._settings.items()
            if flag_name(table, name) not in varied | {"sample"}
            and (value != KEYS[table, name].default if name else table in ("drum", "ball"))
        )


_ON = Setting(0)  # a table's own line


@dataclass(frozen=True)
class ModelSubject:
    base: Case

    @property
    def model(self) -> Any:
        return self.base.model

    def parameters(self) -> dict[str, Any]:
        if hasattr(self.model, "system"):
            return dict(self.model.parameters)
        return {field.name: getattr(self.model, field.name) for field in fields(self.model)}

    def case(self, changes: Mapping[str, Any]) -> Case:
        own = self.parameters()
        model = self.model.with_parameters(**{k: v for k, v in changes.items() if k in own})
        case = self.base._replace(model=model)
        if self._resting_drum():
            case = case._replace(q0=model.rest(), v0=None)
        return case._replace(**{k: v for k, v in changes.items() if k not in own})

    def _resting_drum(self) -> bool:
        """Its start follows its parameters, which place the ball."""
        drum, q0, v0 = self.base[:3]
        return isinstance(drum, Drum) and np.array_equal(q0, drum.rest()) and not np.any(v0)

    def axis(self, name: Any, given: Any) -> Axis:
        name, own = str(getattr(name, "name", name)), self.parameters()
        if name not in own and name not in OF_THE_RUN:
            known = [*own, *OF_THE_RUN]
            hint = near(name, known) or f" A sweep can vary {listed(known)}."
            raise InputError(f"the model has no parameter {name!r}.{hint}")
        if name not in own:
            form: Any = "list" if name in ("q0", "v0") else "number"
            return _key_axis(Key(name, form, OF_THE_RUN[name], ""), given)
        if name == "ball_height" and isinstance(self.model, Drum) and not self._resting_drum():
            raise InputError(
                "ball_height has no effect, since this start places the ball itself. "
                "Vary q0, or start from drum.rest()."
            )
        if isinstance(self.model, Cradle | Drum):
            keys = flags_of((DRUM if isinstance(self.model, Drum) else CRADLE).tables)
            if name in keys:
                return _key_axis(KEYS[keys[name]]._replace(name=name), given)
        form = "number" if hasattr(self.model, "system") else "each"
        return _key_axis(Key(name, "word" if isinstance(own[name], str) else form, "", ""), given)

    def identity(self, varied: set[str]) -> Any:
        values = self.parameters()
        if system := getattr(self.model, "system", None):
            parts = (system.coords, system.kinetic, system.potential, system.dissipation)
            contacts = [(contact.gap, contact.restitution) for contact in system.contacts]
            values[""] = str((*parts, system.forces, contacts, system.constraints))
            values[""] += self.model.contact
        start = [(name, getattr(self.base, name)) for name in OF_THE_RUN]
        fixed = [(name, value) for name, value in values.items() if name not in varied]
        fixed += [(name, value) for name, value in start if name not in varied - values.keys()]
        return [(name, _plain(value)) for name, value in fixed]


Subject = ScenarioSubject | ModelSubject


def _plain(value: Any) -> Any:
    """A value as JSON holds it. A user's function is known by its code and what that refers to."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, int | float | np.number):
        return float(value)
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(item) for item in value]
    from cloudpickle import dumps

    return hashlib.sha256(dumps(value)).hexdigest()


def _key_axis(key: Key, given: Any) -> Axis:
    """Text is read as on the command line; numbers are in SI units and radians."""
    in_degrees = "deg" in key.unit
    if isinstance(given, str):
        settings = written_values(key.name, given, lambda text: _read(key, text), key.unit)
        values = [_each(math.radians, one) for one in settings] if in_degrees else settings
    else:
        pairs = [_value(key, one) for one in listed_values(key.name, given)]
        values, settings = [value for value, _ in pairs], [setting for _, setting in pairs]
    if key.name in COUNTS and key.meaning:
        if odd := [value for value in values if not value.is_integer()]:
            raise InputError(
                f"{key.name} would be {odd[0]:g}, but must be a whole number. "
                "Give a list, or a range without a count, such as 2:7."
            )
        values = [int(value) for value in values]
    return Axis(key.name, key.unit.replace("deg", "rad"), values, settings)


def _read(key: Key, text: str) -> Any:
    value = converted(key, text)
    if key.form == "word":
        return choice(key.name, value, CHOICES[key.name]) if key.meaning else value
    return value[0] if key.form == "list" and len(value) == 1 else value


def _value(key: Key, given: Any) -> tuple[Any, Any]:
    """In SI units and radians, and in the key's own unit."""
    in_degrees = "deg" in key.unit
    if isinstance(given, str) or key.form == "word":
        setting = _read(key, given)
        return (_each(math.radians, setting) if in_degrees else setting), setting
    value: Any
    if key.form == "number" or not is_list(given):
        value = number(key.name, given)
    elif key.form == "each" and not key.meaning and any(map(is_list, given)):  # a body's matrix
        value = tuple(tuple(numbers(key.name, row).tolist()) for row in given)
    else:
        value = tuple(numbers(key.name, given).tolist())
    if key.unit == "deg" and np.max(np.abs(value), initial=0) > math.pi:
        raise InputError(
            f"{key.name} is {shown(given)} rad, which is over half a turn. Python takes radians: "
            'use numpy.radians, or give text with its unit, such as "-30 deg" or "-4 rad".'
        )
    return value, (_each(_degrees, value) if in_degrees else value)


def _degrees(radians: float) -> float:
    """Round degrees stay round, so that the run is the very one that a file would give."""
    if math.radians(short := float(f"{math.degrees(radians):.13g}")) == radians:
        return short
    return math.degrees(radians)


def _each(function: Any, value: Any) -> Any:
    return tuple(map(function, value)) if isinstance(value, tuple) else function(value)
