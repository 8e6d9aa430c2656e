"""A checked scenario: a model, its start and how long to run it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cradle_sym.checks import Faults, listed, near, number
from cradle_sym.errors import InputError
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.drum.model import Drum
from cradle_sym.scenario.keys import (
    CRADLE_TABLES,
    DRUM_TABLES,
    KEYS,
    TABLES,
    Setting,
    Settings,
    flag_name,
    flags_of,
)
from cradle_sym.text.values import converted

if TYPE_CHECKING:
    from cradle_sym.run import Run

Array = NDArray[np.float64]
Values = dict[str, dict[str, Any]]  # by table, then key


@dataclass(frozen=True, eq=False)
class Scenario:
    """The arguments of `simulate`, in SI units and radians, as a scenario file gave them.

    The run goes from `start_time`, which only a drum moves from zero, to t = `duration`.
    """

    model: Any
    q0: Array
    v0: Array
    duration: float
    sample: float | None
    tolerance: float
    _given_q0: Array = field(repr=False)  # without the balls that were left to rest
    _settings: Settings = field(repr=False)
    start_time: float = 0.0

    def run(self) -> Run:
        """Simulate the scenario."""
        from cradle_sym.engine.driver import simulate

        span = {"start_time": self.start_time, "duration": self.duration - self.start_time}
        with _placing_faults(self._settings):
            run = simulate(self.model, self.q0, self.v0, **self._run_options() | span)
        run.t[-1] = self.duration  # which the sum may miss by rounding
        return run

    def _run_options(self) -> dict[str, Any]:
        return {"duration": self.duration, "sample": self.sample, "tolerance": self.tolerance}

    def _with_keys(self, changes: Mapping[str, Any]) -> Scenario:
        """A copy with any keys changed, written as in a flag: angles are in degrees."""
        return build(self._settings, changes)


class Setup(NamedTuple):
    model: Any
    q0: Array
    v0: Array
    given_q0: Array
    start_time: float = 0.0


class Kind(NamedTuple):
    """A kind of scenario: its tables, of which the first names it, and how they make a model."""

    tables: tuple[str, ...]
    setup: Callable[[Values], Setup]
    optional: tuple[str, ...] = ()  # tables that count only where they are named


def _cradle_setup(values: Values) -> Setup:
    from cradle_sym.models.cradle.start import checked_start, start_angles

    cradle, start = Cradle(**values["cradle"]), values["start"]
    given = start_angles(cradle, np.radians(start["angles"]), start["lift"])
    return Setup(cradle, *checked_start(cradle, given, np.radians(start["rates"])), given)


def _drum_setup(values: Values) -> Setup:
    ball = {flag_name("ball", name): value for name, value in values.get("ball", {}).items()}
    drum, end = Drum(**values["drum"], **ball), values["run"]["duration"]
    earliest = float(drum._each("start").min())
    if drum.ball:  # players may wait for a ball that is let go at zero
        earliest = min(earliest, 0.0)
    if 0 < end <= earliest:
        raise InputError(
            f"duration is {end:g} s, but the run ends at that time, and the first player starts "
            f"at {earliest:g} s. Give a later one."
        )
    q0 = drum.rest()
    return Setup(drum, q0, np.zeros(len(q0) - 1), q0, earliest)


CRADLE, DRUM = KINDS = (
    Kind(CRADLE_TABLES, _cradle_setup),
    Kind(DRUM_TABLES, _drum_setup, optional=("ball",)),
)


def _kind(settings: Settings, changes: Mapping[str, Any]) -> Kind:
    """That of the file's tables. Without any, a drum if a flag is a drum's alone."""
    named = {table for table, _ in settings} - {"run"}
    if named:
        return next(kind for kind in KINDS if named <= set(kind.tables))
    own = flags_of(DRUM.tables).keys() - flags_of(CRADLE.tables).keys()
    return DRUM if own & changes.keys() else CRADLE


def build(settings: Settings, changes: Mapping[str, Any], faults: Faults | None = None) -> Scenario:
    """The scenario of a file's `settings`, with `changes` winning over them."""
    faults = Faults() if faults is None else faults
    kind = _kind(settings, changes)
    settings = dict(settings)
    for name, value in changes.items():
        if address := faults.check(key_address, kind, name):
            settings[address] = Setting(value)
    absent = set(kind.optional) - {table for table, _ in settings}
    tables = [table for table in kind.tables if table not in absent]
    values = {table: {key.name: key.default for key in TABLES[table]} for table in tables}
    for (table, name), (value, place) in settings.items():
        if not name:
            continue
        key = KEYS[table, name]._replace(name=flag_name(table, name))
        try:
            values[table][name] = converted(key, value, commas_part_items=not place)
        except InputError as error:
            faults.add(f"{place}: {error}" if place else str(error))
    # Without the keys that could not be read, further checks would blame the wrong values.
    faults.raise_any()
    with _placing_faults(settings):
        setup = faults.check(kind.setup, values)
        for name, value in values["run"].items():
            if value is not None:
                faults.check(number, name, value, above=0)
        faults.raise_any()
    assert setup is not None
    setup.q0.flags.writeable = setup.v0.flags.writeable = False
    return Scenario(
        setup.model, setup.q0, setup.v0, **values["run"],
        _given_q0=setup.given_q0, _settings=settings, start_time=setup.start_time,
    )  # fmt: skip


def key_address(kind: Kind, name: str) -> tuple[str, str]:
    """The table and key that a bare key, or `table.key`, stands for."""
    known = flags_of(kind.tables)
    if name in known:
        return known[name]
    wanted, _, key = name.rpartition(".")
    for table in kind.tables:
        if (table, key) in KEYS and wanted == table:
            return table, key
    hint = near(name, known) or f" Its keys are {listed(known)}."
    raise InputError(f"a {kind.tables[0]} scenario has no key {name!r}.{hint}")


@contextmanager
def _placing_faults(settings: Settings) -> Iterator[None]:
    """Put the file and line before each message that begins with the name of a key."""
    try:
        yield
    except InputError as error:
        places = {flag_name(*key): setting.place for key, setting in settings.items() if key[1]}
        faults = Faults()
        for message in Faults.within(error):
            place = places.get(re.split(r"\W", message, maxsplit=1)[0])
            faults.add(f"{place}: {message}" if place else message)
        raise faults.error() from None
