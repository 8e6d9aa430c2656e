"""The keys of a scenario. Files, flags and the template of `new` all come from these tables."""

from typing import Any, Literal, NamedTuple

from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.drum.model import Drum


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


def _drum(name: str, form: Any, unit: str, meaning: str, prefix: str = "") -> Key:
    return Key(name, form, unit, meaning, getattr(_DEFAULT_DRUM, prefix + name))


_DEFAULT_CRADLE, _DEFAULT_DRUM = Cradle(), Drum()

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
    "drum": (
        Key("players", "number", "", "how many; if left out, as many as a list implies, or else 8"),
        _drum("mass", "number", "kg", "of the drum"),
        _drum("radius", "number", "m", "of the drum"),
        _drum("height", "number", "m", "of the drum, from head to head"),
        _drum("rope", "number", "m", "from the rim to a hand, at rest"),
        _drum("sag", "number", "m", "depth of the resting drum below the hands"),
        _drum("gravity", "number", "m/s^2", "acceleration of free fall"),
        _drum("force", "each", "N", "of the pull; one value, or one per player"),
        _drum("start", "each", "s", "when the pull begins; one value, or one per player"),
        _drum("stop", "each", "s", "when it ends, if ever; one value, or one per player"),
        _drum("period", "number", "s", "repeat the pulls after this time"),
    ),
    "ball": (
        _drum("mass", "number", "kg", "of the ball", "ball_"),
        _drum("height", "number", "m", "of the ball above the head, when let go", "ball_"),
        _drum("restitution", "number", "", "of the ball on the head, 0 to 1"),
    ),
    "run": (
        Key("duration", "number", "s", "the time to simulate", 5.0),
        Key("sample", "number", "s", "spacing of the output, usually 0.005; no effect on results"),
        Key("tolerance", "number", "", "error allowed in each step, 1e-13 to 1e-3", 1e-10),
    ),
}

KEYS = {(table, key.name): key for table, keys in TABLES.items() for key in keys}
CRADLE_TABLES, DRUM_TABLES = ("cradle", "start", "run"), ("drum", "ball", "run")


def flag_name(table: str, key: str) -> str:
    """A key's name outside a file, where the ball's must differ from the drum's."""
    return f"ball_{key}" if table == "ball" and ("drum", key) in KEYS else key


def flags_of(tables: tuple[str, ...]) -> dict[str, tuple[str, str]]:
    """The table and key that each flag stands for."""
    return {flag_name(table, key): (table, key) for table, key in KEYS if table in tables}


class Setting(NamedTuple):
    """A value as the user wrote it, and where: "desk.toml, line 3", or nothing for a flag."""

    value: Any
    place: str = ""


Settings = dict[tuple[str, str], Setting]  # by table and key; a table's own line has the key ""
