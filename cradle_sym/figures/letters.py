"""A user's own names as Matplotlib should print them: as text, in a font that has them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress

from cradle_sym.errors import CradleError
from cradle_sym.language import checked_language, figure_fonts

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
LETTERS = dict(zip(_GREEK.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
LETTERS |= {name.title(): letter.upper() for name, letter in LETTERS.items()}
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
NO_WIDTH = "\u200b"


def as_text(name: str) -> str:
    """To Matplotlib, dollars start mathematics and a leading underscore hides a legend's entry."""
    return NO_WIDTH * name.startswith("_") + name.replace("$", r"\$")


def symbols(names: Sequence[str]) -> list[str]:
    """theta1 as θ₁, unless two names would then look alike."""
    found = [_symbol(name) for name in names]
    return found if len(set(found)) == len(names) else list(names)


def as_symbols(names: Sequence[str]) -> list[str]:
    return list(map(as_text, symbols(names)))


def _symbol(name: str) -> str:
    parts = re.fullmatch(r"\\?([A-Za-z]+)(?:_?([0-9]+))?", name)
    if not parts or (len(parts[1]) > 1 and parts[1] not in LETTERS):
        return name
    return LETTERS.get(parts[1], parts[1]) + (parts[2] or "").translate(SUBSCRIPTS)


def font_language(lang: str, names: Iterable[str]) -> str:
    """Chinese names need a Chinese font in an English figure too, where one is installed."""
    lang = checked_language(lang)
    if any(unicodedata.east_asian_width(letter) in "WF" for letter in "".join(names)):
        with suppress(CradleError):
            figure_fonts("zh")
            return "zh"
    return lang
