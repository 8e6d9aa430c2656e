"""How much a scenario file may hold. It is counted first, since parsing more could take minutes."""

import re

from cradle_sym.checks import shown
from cradle_sym.errors import InputError

MOST_BYTES = 4_000_000
MOST_VALUES = 150_000  # the longest row, with a list for each of its keys, has 70,000
MOST_LINES = 200_000
LONGEST_VALUE = 20_000  # characters
MOST_KEYS = 3_000  # tables count too
MOST_PARTS = 16  # of a dotted key. The parser's memory grows with their square.

QUOTED = r"""(?:"[^"\n]*+"|'[^'\n]*+')"""
COMMENT = re.compile(r"""("[^"\n]*+"|(?<![\w)'])'[^'\n]*+')|[#＃].*""")  # or a text, which stays
DOTTED = re.compile(rf"(?<![\w-])(?:(?:[\w-]++|{QUOTED})[ \t]*+[.。．][ \t]*+){{{MOST_PARTS}}}")
ENTRY = re.compile(r"[=＝]|^[ \t]*+[\[【［]++[ \t\"']*+[^\W\d]", re.MULTILINE)
KEY = re.compile(r"^[ \t]*+([\w.-]++)[ \t]*+[=＝]", re.MULTILINE)
COMMAS = ",，、"
WRONG_FILE = "Is it the right file?"


def refuse_too_much(text: str, file: str) -> None:
    if (lines := text.count("\n")) > MOST_LINES:
        raise InputError(
            f"{file} has {lines:,} lines, but the limit is {MOST_LINES:,}. {WRONG_FILE}"
        )
    code = COMMENT.sub(r"\1", text)
    if dotted := DOTTED.search(code):
        line = code.count("\n", 0, dotted.start()) + 1
        raise InputError(
            f"{file}, line {line}: the key {shown(dotted[0])} has over {MOST_PARTS} parts. "
            "Name a table and a key, as in cradle.length."
        )
    if (keys := len(ENTRY.findall(code))) > MOST_KEYS:
        raise InputError(
            f"{file} has {keys:,} keys and tables, but the limit is {MOST_KEYS:,}. {WRONG_FILE}"
        )
    if (values := _values(code)) > MOST_VALUES:
        names, lists = KEY.findall(code), KEY.split(code)[2::2]
        count, name = max(zip(map(_values, lists), names, strict=True), default=(values, "it"))
        raise InputError(
            f"{file}: {name:.60} has {count:,} values, but the limit for a whole file is "
            f"{MOST_VALUES:,}. Shorten it: one value serves for all that are alike."
        )
    if len(longest := max(re.split(f"[{COMMAS}\n]", code), key=len)) > LONGEST_VALUE:
        line = code.count("\n", 0, code.index(longest)) + 1
        raise InputError(
            f"{file}, line {line}: {shown(longest)} has {len(longest):,} characters, but the limit "
            f"for one value is {LONGEST_VALUE:,}. Shorten it."
        )


def _values(code: str) -> int:
    return sum(map(code.count, COMMAS)) + (code.rstrip(" \n]")[-1:] not in COMMAS)
