"""Checks the meanings and units that a user gives for a system's table of symbols."""

from collections.abc import Collection, Mapping
from typing import Any

from cradle_sym.checks import is_list, near, shown
from cradle_sym.errors import InputError
from cradle_sym.models.system.parameters import arrays_of, name_of


def checked_meanings(
    given: Any, coords: Collection[Any], symbols: Collection[Any]
) -> dict[str, tuple[str, str, str]]:
    """The English, the Chinese and the unit, by the name of a coordinate or a parameter."""
    if not isinstance(given, Mapping | None):
        raise InputError(f"meanings is {shown(given)}, but must be a dict such as {{m: 'mass'}}.")
    names = [q.name for q in coords] + sorted(map(name_of, symbols))
    arrays = arrays_of(symbols)
    meanings: dict[str, tuple[str, str, str]] = {}
    for key, value in (given or {}).items():
        name = str(getattr(name_of(key), "name", name_of(key)))
        if name in arrays and name not in names:  # an element's own meaning wins
            meanings = dict.fromkeys(map(name_of, arrays[name]), _entry(name, value)) | meanings
            continue
        if name not in names:
            hint = near(name, names) or f" They are {', '.join(names)}."
            raise InputError(f"meanings names {name}, which is no coordinate or parameter.{hint}")
        meanings[name] = _entry(name, value)
    return meanings


def _entry(name: str, value: Any) -> tuple[str, str, str]:
    meaning, unit = value if is_list(value) and len(value) == 2 else (value, "")
    texts = meaning if isinstance(meaning, Mapping) else {"en": meaning}
    all_text = all(isinstance(text, str) for text in (*texts.values(), unit))
    if not (texts and all_text and set(texts) <= {"en", "zh"}):
        raise InputError(
            f"meanings[{name}] is {shown(value)}, but must be 'mass', or ('mass', 'kg'). "
            "In place of 'mass' may stand {'en': 'mass', 'zh': '质量'}."
        )
    return texts.get("en") or texts.get("zh", ""), texts.get("zh", ""), unit
