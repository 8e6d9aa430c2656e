"""The [system] table of a scenario file, as a `System`."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

import sympy as sp

from cradle_sym.checks import Faults, listed, near, number, shown
from cradle_sym.errors import InputError
from cradle_sym.models.system.expressions import with_primes
from cradle_sym.models.system.system import Contact, Event, Friction, System
from cradle_sym.models.system.typed_tables import typed_tables
from cradle_sym.scenario.form import standard
from cradle_sym.scenario.settings import Setting
from cradle_sym.symbolic import formulas
from cradle_sym.symbolic.calculus import coordinate
from cradle_sym.symbolic.interpolation import Table

MOST_COORDINATES = 50
MOST_ITEMS = 200  # in any list or table
MOST_CHARACTERS = 50_000  # of all the formulas together
ENERGIES = ("kinetic", "potential", "dissipation")
# What each kind of table must hold, with an example.
NEEDED: dict[type, dict[str, str]] = {
    Contact: {"gap": "x + 0.1"},
    Friction: {"slip": "x'", "force": "mu*m*g"},
    Event: {"when": "x - 1"},
}
SUBJECTS = {"the point ": "points", "the force on ": "forces", "the mass matrix ": "kinetic"}
Read = Callable[[str, Setting], Any]


def typed_system(table: Mapping[str, Setting], valued: Collection[str] | None) -> System:
    """`valued` are the names in [parameters]. Without that table, any name is a parameter."""
    for name, example in (("coords", '["theta"]'), ("kinetic", '"m*l^2*theta\'^2/2"')):
        if name not in table and (name == "coords" or "masses" not in table):
            raise InputError(table[""].placed(f"[system] needs {name}, as in {name} = {example}."))
    reader = _Reader(table["coords"], valued)
    reader.tables = typed_tables(table.get("tables"), {*reader.coords, *(valued or ())})
    parts: dict[str, Read] = {
        **dict.fromkeys(ENERGIES, reader.formula),
        "forces": reader.each_named(reader.formula, formulas.typed),
        "point_forces": reader.each(reader.point_force),
        "contacts": reader.each(reader.contact),
        "frictions": reader.each(reader.friction),
        "events": reader.each(reader.event),
        "constraints": reader.each(reader.constraint),
        "points": reader.each_named(reader.each(reader.formula)),
        "links": reader.each(lambda field, pair: pair.value),
        "masses": reader.each_named(reader.formula),
        "gravity": reader.formula,
        "title": reader.text,
        "meanings": reader.each_named(lambda field, one: one.value, formulas.typed),
    }
    arguments = {name: read(name, table[name]) for name, read in parts.items() if name in table}
    reader.faults.raise_any()
    try:
        return System(list(reader.coords.values()), **arguments)
    except InputError as error:
        faults = Faults()
        for message in Faults.within(error):
            faults.add(_source(message, table).placed(_reworded(message)))
        raise faults.error() from None


def _source(message: str, table: Mapping[str, Setting]) -> Setting:
    """The setting that one of `System`'s messages begins by naming."""
    item = re.match(
        r"(?:the (\w+) of (?:\S+ in )?)?(contact|friction|event|constraint) (\d+)", message
    )
    if not item:
        key = next((key for words, key in SUBJECTS.items() if message.startswith(words)), None)
        return table.get(key or re.split(r"\W", message)[0], table[""])
    setting = table[f"{item[2]}s"]
    setting = setting.part(int(item[3]) - 1) if isinstance(setting.value, list) else setting
    has_key = isinstance(setting.value, dict) and item[1] in setting.value
    return setting.part(item[1]) if has_key else setting


def constant(field: str, text: str) -> float:
    """A value that is written as a formula in numbers, such as pi/6."""

    def refuse(name: str) -> sp.Expr:
        raise InputError(f'{name} has no meaning in a value. Give such as "30 cm" or "pi/6".')

    value = formulas.parse(field, text, refuse)
    if not value.is_number:
        raise InputError(f"{field} is {shown(text)}, but a value cannot hold the time t.")
    return float(value)


class _Reader:
    """Its methods take a field's name and its setting. What is wrong goes to `faults`."""

    def __init__(self, coords: Setting, valued: Collection[str] | None) -> None:
        self.coords = {name: coordinate(name) for name in _coordinate_names(coords)}
        self.valued, self.faults, self.characters, self.refused = valued, Faults(), 0, 0
        self.tables: dict[str, Table] = {}

    def refuse(self, setting: Setting, message: str) -> None:
        self.faults.add(setting.placed(message))
        self.refused += 1

    def lookup(self, name: str) -> sp.Expr | Table:
        if name in self.tables:
            return self.tables[name]
        if name in self.coords:
            return self.coords[name]
        if self.valued is None or name in self.valued:
            return sp.Symbol(name, real=True)
        raise InputError(_unknown(name, self.coords, self.valued))

    def formula(
        self, field: str, setting: Setting, parse: Callable[..., Any] = formulas.parse
    ) -> Any:
        value = setting.value
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            return self.refuse(
                setting, f"{field} is {shown(value)}, but must be a formula in quotes."
            )
        self.characters += len(value) if isinstance(value, str) else 0
        if self.characters > MOST_CHARACTERS and len(str(value)) <= formulas.MOST_CHARACTERS:
            limit = f"the formulas pass the limit of {MOST_CHARACTERS:,} characters in all"
            raise InputError(setting.placed(f"{limit}. Write so large a system in Python."))
        try:
            if not isinstance(value, str):
                number(field, value)  # only to check it: a whole number stays exact
            return parse(field, str(value), self.lookup)
        except InputError as error:
            return self.refuse(setting, str(error))

    def constraint(self, field: str, setting: Setting) -> Any:
        return self.formula(field, setting, partial(formulas.parse, equation=True))

    def condition(self, field: str, setting: Setting) -> Any:
        return self.formula(field, setting, formulas.parse_condition)

    def text(self, field: str, setting: Setting) -> Any:
        if not isinstance(setting.value, str):
            self.refuse(setting, f"{field} is {shown(setting.value)}, but must be text in quotes.")
        return setting.value

    def contact(self, field: str, setting: Setting) -> Any:
        keys = dict.fromkeys(("gap", "restitution", "friction", "static_friction"), self.formula)
        return self.made(Contact, field, setting, keys | {"slip": self.slip})

    def friction(self, field: str, setting: Setting) -> Any:
        keys = {"slip": self.slip, "force": self.formula, "static": self.formula}
        return self.made(Friction, field, setting, keys)

    def event(self, field: str, setting: Setting) -> Any:
        keys: dict[str, Read] = {
            "when": self.constraint,
            "direction": _unquoted,
            "only_if": self.condition,
            "reset": self.each_named(self.formula, formulas.typed),
            "stop": _unquoted,
        }
        return self.made(Event, field, setting, keys)

    def slip(self, field: str, setting: Setting) -> Any:
        return self.each(self.formula)(field, setting)

    def made(self, kind: type, field: str, setting: Setting, readers: Mapping[str, Read]) -> Any:
        """A contact, a friction or an event, from a table of its arguments."""
        keys = {standard(key): key for key in setting.value} if type(setting.value) is dict else {}
        for key in (key for key in keys if key not in readers):
            hint = near(key, readers) or f" Its keys are {listed(readers)}."
            noun = {Contact: "a contact", Friction: "a friction", Event: "an event"}[kind]
            return self.refuse(setting.part(keys[key]), f"{noun} has no key {shown(key)}.{hint}")
        for key, example in NEEDED[kind].items():
            if key not in keys:
                remedy = f'Give it one, as in {key} = "{example}".'
                return self.refuse(setting, f"{field} has no {key}. {remedy}")
        refused = self.refused
        parts = {name: readers[name](name, setting.part(key)) for name, key in keys.items()}
        try:
            return kind(**parts) if self.refused == refused else None
        except InputError as error:
            key = keys.get(re.split(r"\W", str(error))[0], "")
            return self.refuse(setting.part(key) if key else setting, _reworded(str(error)))

    def point_force(self, field: str, setting: Setting) -> Any:
        if not isinstance(setting.value, list) or len(setting.value) != 2:
            example = '["bob", ["F", "0"]]'
            return self.refuse(setting, f"{field} must be a point and its force: {example}.")
        where, vector = setting.part(0), self.each(self.formula)
        point = where.value if isinstance(where.value, str) else vector(field, where)
        return point, vector(field, setting.part(1))

    def each(self, read: Read) -> Read:
        """For a list. A single item need not stand in brackets."""

        def items(field: str, setting: Setting) -> list[Any]:
            if not isinstance(setting.value, list):
                return [read(field, setting)]
            count = _checked_count(field, setting)
            return [read(f"{field} (item {i + 1})", setting.part(i)) for i in range(count)]

        return items

    def each_named(self, read: Read, name_of: Callable[[str], str] = str) -> Read:
        """For a table."""

        def items(field: str, setting: Setting) -> Any:
            if not isinstance(setting.value, dict):
                wrong = f"{field} is {shown(setting.value)}, but must be a table"
                return self.refuse(setting, f"{wrong}: {field} = {{name = ...}}.")
            _checked_count(field, setting)
            return {
                name_of(key): read(f"{field}.{key}", setting.part(key)) for key in setting.value
            }

        return items


def _unquoted(field: str, setting: Setting) -> Any:
    """Among formulas, people put these in quotes too."""
    words = {"1": 1, "+1": 1, "0": 0, "-1": -1, "true": True, "false": False}
    value = setting.value
    return words.get(formulas.typed(value).lower(), value) if isinstance(value, str) else value


def _checked_count(field: str, setting: Setting) -> int:
    if (count := len(setting.value)) > MOST_ITEMS:
        raise InputError(
            setting.placed(f"{field} has {count:,} items, but the limit is {MOST_ITEMS}.")
        )
    return count


def _coordinate_names(setting: Setting) -> list[str]:
    given = setting.value
    given = given.strip("[] ").split(",") if isinstance(given, str) else given
    if not isinstance(given, list) or not given or not all(isinstance(x, str) for x in given):
        problem = f'is {shown(setting.value)}, but must be a list of names, such as ["x", "theta"]'
    elif len(given) > MOST_COORDINATES:
        problem = f"has {len(given):,} names, but the limit is {MOST_COORDINATES}"
    elif len(set(names := [formulas.typed(name) for name in given])) < len(names):
        problem = "holds a name twice. List each coordinate once"
    elif bad := [name for name in names if not formulas.is_free_name(name)]:
        problem = f"holds {shown(bad[0])}, but a name is letters, digits and _, and not t or pi"
    else:
        return names
    raise InputError(setting.placed(f"coords {problem}."))


def _unknown(name: str, coords: Collection[str], valued: Collection[str]) -> str:
    known = [*coords, *valued]
    splits = [(name[:i], name[i:]) for i in range(1, min(len(name), 20))]
    if meant := next((q for q in coords if name in (f"{q}_dot", f"{q}dot", f"d{q}")), None):
        hint = f" For the rate of {meant}, write {meant}'."
    elif product := next((pair for pair in splits if set(pair) <= set(known)), None):
        hint = f" Did you mean {'*'.join(product)}?"
    elif set(name) <= set(known):
        hint = f" Did you mean {'*'.join(name)}?"
    else:
        hint = " For a power of e, write exp(x)." if name == "e" else near(name, known)
    return f"{name} is no coordinate, and has no value under [parameters].{hint or ' Add it.'}"


def _reworded(message: str) -> str:
    """As a file writes them: x' for SymPy's x.diff()."""
    message = with_primes(message)
    message = re.sub(r"slip=(\S+)\.diff\(\)", 'slip = "\\1\'"', message)
    return message.replace(".diff()**2", "'^2").replace(".diff()", "'")
