"""The keys of a scenario. Files, flags and the template of `new` all come from these tables."""

from typing import Any, Literal, NamedTuple

from cradle_sym.models.cradle import Cradle


class Key(NamedTuple):
    """One key of a table.

    `form` is "number", "word", "list", or "each" for one number or a list. `unit` is the unit of
    a number that is written without one. A default of None is worked out from other keys.
    """

    name: str
    form: Literal["number", "word", "list", "each"]
    unit: str
    meaning: str
    default: Any = None


def _cradle(name: str, form: Any, unit: str, meaning: str) -> Key:
    return Key(name, form, unit, meaning, getattr(_DEFAULT_CRADLE, name))


_DEFAULT_CRADLE = Cradle()

TABLES: dict[str, tuple[Key, ...]] = {
    "cradle": (
        Key("balls", "number", "", "how many; if left out, as many as a list implies, or else 5"),
        _cradle("mass", "each", "kg", "one value, or one per ball"),
        _cradle("radius", "each", "m", "one value, or one per ball"),
        _cradle("length", "each", "m", "pivot to centre; one value, or one per ball"),
        _cradle("gap", "each", "m", "one value, or one per pair; below 0 the balls lean"),
        _cradle("restitution", "each", "", "0 (clay) to 1 (no loss); one value, or one per pair"),
        _cradle("gravity", "number", "m/s^2", "acceleration of free fall"),
        _cradle("damping", "number", "1/s", "resistance in proportion to the rate"),
        _cradle("drag", "number", "1/rad", "resistance in proportion to the rate squared"),
        _cradle("bob", "word", "", "point, or sphere to count a ball's own inertia"),
        _cradle("equations", "word", "", "nonlinear, or linear for small angles"),
        _cradle("contact", "word", "", "sequential, simultaneous, hertz or spring"),
        _cradle("youngs_modulus", "number", "Pa", "of the balls, for hertz"),
        _cradle("poisson", "number", "", "Poisson's ratio of the balls, for hertz"),
        _cradle("stiffness", "number", "N/m", "of a contact, for spring"),
    ),
    "start": (
        Key("angles", "list", "deg", "from ball 1 on, negative to the left; others rest", (-30,)),
        Key("rates", "list", "deg/s", "from ball 1 on, negative to the left", ()),
        Key("lift", "number", "", "give the one angle to this many balls, kept together"),
    ),
    "run": (
        Key("duration", "number", "s", "the time to simulate", 5.0),
        Key("sample", "number", "s", "spacing of the output, usually 0.005; no effect on results"),
        Key("tolerance", "number", "", "error allowed in each step, 1e-13 to 1e-3", 1e-10),
    ),
}

KEYS = {(table, key.name): key for table, keys in TABLES.items() for key in keys}


class Setting(NamedTuple):
    """A value as the user wrote it, and where: "desk.toml, line 3", or nothing for a flag."""

    value: Any
    place: str = ""


Settings = dict[tuple[str, str], Setting]  # by table and key
