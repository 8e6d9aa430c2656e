"""A system's scenario file. Its parameters and its start have the names that its formulas use."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from cradle_sym.checks import Faults, listed, near, shown
from cradle_sym.errors import InputError
from cradle_sym.laws import RIGID_LAW_WORDS
from cradle_sym.models.system.model import CompiledSystem, schema_of
from cradle_sym.models.system.system import System
from cradle_sym.models.system.tables import tables_of
from cradle_sym.models.system.typed_system import constant, typed_system
from cradle_sym.scenario import form
from cradle_sym.scenario.form import Form, Keys, Start, Values
from cradle_sym.scenario.settings import Address, Setting, Settings, Trail
from cradle_sym.schema import Parameter, by_name
from cradle_sym.symbolic.formulas import typed
from cradle_sym.text.units import is_quantity

if TYPE_CHECKING:
    from cradle_sym.documents.export import Document


def _part(name: str, note: str, example: Any = None) -> Parameter:
    return Parameter((name, name), None, note=note, name=name, shape="raw", example=example)


LAW = Parameter(
    ("Law of impact", "碰撞模型"), "sequential", name="contact", shape="word",
    options=RIGID_LAW_WORDS, note="or simultaneous, for contacts that strike together",
)  # fmt: skip
PARTS = by_name(
    _part("title", "of its derivation and its report"),
    _part("coords", "the generalised coordinates"),
    _part("kinetic", "the kinetic energy"),
    _part("potential", "the potential energy"),
    _part("dissipation", "Rayleigh's function, for viscous friction", "0.002*theta'^2/2"),
    _part("forces", "generalised forces, by coordinate", {"theta": "0.05*cos(5*t)"}),
    _part("point_forces", "each a point, and the force on it", [["bob", ["0.1", "0"]]]),
    _part(
        "contacts",
        "gaps that stay at or above 0; for dry friction, add friction and slip",
        [{"gap": "theta + 0.1", "restitution": 0.8}],
    ),
    _part("frictions", "dry friction under a known load", [{"slip": "theta'", "force": 0.005}]),
    _part(
        "events",
        "where a formula crosses 0; each may also have only_if and stop",
        [{"when": "theta", "direction": 1, "reset": {"theta'": "1.05*theta'"}}],
    ),
    _part(
        "constraints", "equations in the coordinates, or linear in the rates", ["x^2 + y^2 = l^2"]
    ),
    _part("tables", "each read in a formula, as push(t)", {"push": {"file": "push.csv"}}),
    _part("points", "places x, y (or x, y, z) to animate"),
    _part("links", "points that are drawn joined"),
    _part("masses", "at points; their energies are added to those above", {"bob": "m"}),
    _part("gravity", "on those masses, down the last axis", "g"),
    _part("meanings", "for the table of symbols", {"m": ["mass of the bob", "kg"]}),
    LAW,
)
MARKS = {"q": "", "v": "'"}  # after a coordinate's name, in a flag


class SystemForm(Form[CompiledSystem]):
    title, title_zh = "A system of your own", "自定义系统"
    advice = (
        "In a formula, ^ is a power, a prime is a rate and t is the time. Any other name is a "
        "coordinate or a parameter. A bare number is in SI units and radians; a value may carry "
        'its own unit: l = "30 cm".'
    )
    free = ("parameters",)
    starter = """
        [system]
        title = "A pendulum"
        coords = ["theta"]
        kinetic = "m*l^2*theta'^2/2"
        potential = "-m*g*l*cos(theta)"
        points = {pivot = [0, 0], bob = ["l*sin(theta)", "-l*cos(theta)"]}
        links = [["pivot", "bob"]]
        [parameters]
        g = "9.81 m/s^2"
        l = "0.3 m"
        m = "0.2 kg"
        [start]
        q = {theta = "0.5 rad"}
    """

    def __init__(self, name: str, system: System | None = None, source: str = "") -> None:
        """Without a system it is the form of any file, which has yet to be read.

        `source` stands for all that the system was made from.
        """
        super().__init__(name)
        self.system, self.source = system, source

    def own_tables(self) -> dict[str, Keys]:
        if self.system is None:
            return {self.name: PARTS, "parameters": {}, "start": form.START}
        parameters = {name: replace(p, default=None) for name, p in schema_of(self.system).items()}
        start = {
            f"{key}.{q.name}": Parameter(
                (q.name + mark,) * 2, 0.0, note=note, name=q.name + mark, any_unit=True
            )
            for (key, mark), note in zip(MARKS.items(), ("a coordinate", "its rate"), strict=True)
            for q in self.system.coords
        }
        law = replace(LAW, applies=lambda _: self.system and self.system.contacts)
        return {self.name: {**PARTS, LAW.name: law}, "parameters": parameters, "start": start}

    @cached_property
    def addresses(self) -> dict[str, Address]:
        """The user's own names win over keys of the same name."""
        own = ("start", "parameters")
        named = {p.name: (table, key) for table in own for key, p in self.tables[table].items()}
        return named | {flag: at for flag, at in super().addresses.items() if flag not in named}

    def address(self, name: str) -> Address:
        name = typed(name)
        address = ("start", name) if name in self.tables["start"] else super().address(name)
        if self.key(address).shape == "raw":
            raise InputError(f"{name} is part of the system itself. Change it in the file.")
        return address

    def specialised(self, settings: Settings, faults: Faults) -> tuple[SystemForm, Settings]:
        def table(name: str) -> dict[str, Setting]:
            return {key: one for (home, key), one in settings.items() if home == name}

        given = {typed(name): one for name, one in table("parameters").items() if name}
        parts = table(self.name)
        source = repr(([(name, one.value) for name, one in parts.items()], sorted(given)))
        known = self.system if source == self.source else None
        system = known or faults.check(typed_system, parts, given or None)
        if system is None:
            raise faults.error()
        names = [symbol.name for symbol in system.parameters]
        for name in [name for name in given if name not in names]:
            faults.add(given.pop(name).placed(_unused(name, system)))
        values = {("parameters", name): one for name, one in given.items()}
        values |= dict(_starts(table("start"), [q.name for q in system.coords], faults))
        kept = {at: x for at, x in settings.items() if at[0] in (self.name, "run") or not at[1]}
        worked_out = {at: faults.check(_worked_out, at[1], one) for at, one in values.items()}
        faults.raise_any()
        kept |= {at: one for at, one in worked_out.items() if one}
        return SystemForm(self.name, system, source), kept

    def entries(self, address: Address, value: Any, settings: Settings) -> dict[Trail, Any]:
        """All of q or of v, which the file may have as a list."""
        if address[0] != "start":
            return {address: value}
        key = address[1].partition(".")[0]
        values = {at: one.value for at, one in settings.items()} | {address: value}
        named = {
            name.removeprefix(f"{key}."): values["start", name]
            for name in self.tables["start"]
            if name.startswith(f"{key}.") and values.get(("start", name)) is not None
        }
        return {("start", key): named or None}

    def model(self, values: Values) -> CompiledSystem:
        """Nothing is compiled until it runs."""
        assert self.system
        given = values["parameters"]
        if missing := [name for name, value in given.items() if value is None]:
            raise InputError(
                f"there is no value for {listed(missing)}. Add a table [parameters], with a line "
                f"such as {missing[0]} = 1 for each."
            )
        law = LAW.checked(values[self.name]["contact"])
        return CompiledSystem(self.system, law, self.system.checked_values(given))

    def start(self, model: CompiledSystem, values: Values) -> Start:
        q, v = np.reshape(list(values["start"].values()), (2, -1)).astype(float)
        model.problem(q, v)  # which checks them
        return Start(q, v)

    def outside_facts(self) -> list[str]:
        return [table.digest for table in tables_of(self.system.definition)] if self.system else []

    def derivation(self, values: Values, lang: str) -> Document:
        """It needs no values either."""
        if self.system and all(value is None for value in values["parameters"].values()):
            return self.system.derivation(lang)
        return super().derivation(values, lang)


def _unused(name: str, system: System) -> str:
    if name in (q.name for q in system.coords):
        return f"{name} is a coordinate. Give its value under [start], as in q = {{{name} = 1}}."
    hint = near(name, [p.name for p in system.parameters])
    return f"no formula has a parameter {shown(name)}.{hint or ' Use it, or remove the line.'}"


def _starts(
    table: dict[str, Setting], coords: list[str], faults: Faults
) -> Iterator[tuple[Address, Setting]]:
    """A key for each value of q and v, which are tables by coordinate, or lists."""
    for key, setting in ((key, table[key]) for key in MARKS if key in table):
        if isinstance(setting.value, dict):
            parts = {
                typed(name).removesuffix(MARKS[key]): setting.part(name) for name in setting.value
            }
        else:
            several = isinstance(setting.value, list)
            items = [setting.part(i) for i in range(len(setting.value))] if several else [setting]
            parts = dict(zip(coords, items, strict=False))
            if len(items) != len(coords):
                wrong = f"{key} has {len(items)} values, but needs one for each of {listed(coords)}"
                faults.add(setting.placed(f"{wrong}. Or name them: {key} = {{{coords[0]} = 1}}."))
        for name, part in parts.items():
            if name in coords:
                yield ("start", f"{key}.{name}"), part
            else:
                hint = near(name, coords) or f" They are {listed(coords)}."
                faults.add(part.placed(f"{key} names {shown(name)}, which is no coordinate.{hint}"))


def _worked_out(field: str, setting: Setting) -> Setting:
    """A value such as pi/6 as a number. One with a unit is left for the usual reader."""
    if not isinstance(setting.value, str) or is_quantity(typed(setting.value)):
        return setting
    try:
        return setting._replace(value=constant(field, setting.value))
    except InputError as error:
        raise InputError(setting.placed(str(error))) from None
