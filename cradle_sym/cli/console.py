"""Standard output and error, for consoles and pipes that lack some characters."""

import codecs
import io
import re
import sys
import unicodedata

SIGNS = {
    "±": "+/-", "°": " deg", "×": "x", "·": "*", "−": "-", "–": "-", "—": "-", "≈": "~",
    "≤": "<=", "≥": ">=", "≠": "!=", "√": "sqrt", "∞": "inf", "→": "->", "′": "'", "″": "''",
    "‘": "'", "’": "'", "“": '"', "”": '"', "⁄": "/", "\u0307": "'", "\u0308": "''",
}  # fmt: skip
GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (\w+)")
SUPERSCRIPTS = "⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹"


def spell_out_missing_signs() -> None:
    """From now on π is printed as pi where the encoding lacks it, and no sign ends the run."""
    codecs.register_error("cradle-sym", _spelled)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="cradle-sym")


def _spelled(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    sign, before = error.object[error.start], error.object[error.start - 1 : error.start]
    raised = sign in SUPERSCRIPTS and not (before and before in SUPERSCRIPTS)
    return "^" * raised + _in_ascii(sign), error.start + 1


def _in_ascii(sign: str) -> str:
    if sign.isascii() or sign in SIGNS:
        return SIGNS.get(sign, sign)
    if greek := GREEK.fullmatch(unicodedata.name(sign, "")):
        name = greek[2].replace("LAMDA", "LAMBDA")
        return name.lower() if greek[1] == "SMALL" else name.title()
    if (simpler := unicodedata.normalize("NFKC", sign)) != sign:
        return "".join(map(_in_ascii, simpler))
    return sign.encode("ascii", "backslashreplace").decode()
