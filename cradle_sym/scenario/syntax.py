"""TOML as people type it, with the line of every key."""

import json
import re
import tomllib
from collections import Counter
from typing import Any

from cradle_sym.checks import shown
from cradle_sym.errors import InputError
from cradle_sym.scenario.settings import Trail
from cradle_sym.text.encoding import plain

HEADER = re.compile(r"""\s*(\[\[?)\s*(["']?[^\W\d][^\],]*?)\s*\]+\s*(?:#|$)""")
BARE_KEY = re.compile(r"""(?:"[^"]*"|#.*)|(?<![\w'])(\w+)(?=\s*=(?!=))""")
PRIMED = re.compile(r"[^'\[][^']*(?<=[\w)])'")
DEEPEST = 4  # keys within keys that have a place of their own
ASSIGNMENT = re.compile(r"""\s*(["']?[\w.-]+["']?)\s*=([^#]*)""")
POSITION = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.DOTALL)


def typed_lines(text: str) -> list[str]:
    """The lines with their signs made plain. Text in quotes stays, where its line is sound."""
    return [line if _is_sound(line) else plain(line) for line in text.split("\n")]


def _is_sound(line: str) -> bool:
    if line.isascii():
        return True
    quoted = ASSIGNMENT.match(line) and line.partition("=")[0].isascii()
    return bool(quoted) and _is_toml(line)


def _is_toml(line: str) -> bool:
    try:
        tomllib.loads(line)
    except (ValueError, RecursionError):
        return False
    return True


def parse(typed: list[str], file: str) -> dict[str, Any]:
    """The tables of a TOML text. Values that lack their quotes, as in `length = 30 cm`, pass."""
    try:
        return tomllib.loads(as_toml(typed))
    except tomllib.TOMLDecodeError as error:
        raise _explained(error, typed, file) from None
    except (ValueError, RecursionError):
        raise InputError(f"{file} holds a value that is too long or too deeply nested.") from None


def as_toml(typed: list[str]) -> str:
    # A Markdown fence comes along when an example is copied from a page.
    return "\n".join("" if line.startswith("```") else _quoted(line) for line in typed)


def key_lines(lines: list[str]) -> dict[Trail, int]:
    """The first line of each table and key, as written. [[tables]] of one name count from 0."""
    found: dict[Trail, int] = {}
    repeats: Counter[Trail] = Counter()
    table: Trail = ()
    for number, line in enumerate(lines, 1):
        if match := ASSIGNMENT.match(line):
            trail = table + _trail(match[1])
        elif match := HEADER.match(line):
            trail = table = _trail(match[2])
            if match[1] == "[[":
                repeats[trail] += 1
                trail = table = (*trail, repeats[trail] - 1)
        else:
            continue
        for end in range(1, min(len(trail), DEEPEST) + 1):
            found.setdefault(trail[:end], number)
    return found


def _trail(dotted: str) -> Trail:
    return tuple(part.strip("\"' \t") for part in dotted.split("."))


def _quoted(line: str) -> str:
    """The line as TOML, where it stands whole yet lacks quotes around a value or a key."""
    line = _with_quoted_keys(line)
    match = ASSIGNMENT.match(line)
    if not match or not (value := match[2].strip()):
        return line
    unclosed = value.count("[") != value.count("]") or value.count('"') % 2
    # A prime after a name is a rate, and opens no text.
    if unclosed or value.startswith("{") or (value.count("'") % 2 and not PRIMED.match(value)):
        return line
    if _is_toml(line):
        return line
    return f"{match[1]} = {json.dumps(value.rstrip(';'), ensure_ascii=False)}"


def _with_quoted_keys(line: str) -> str:
    """TOML takes only Latin letters in a bare key, but a coordinate may be θ."""
    if line.isascii():
        return line
    return BARE_KEY.sub(lambda m: f'"{m[1]}"' if m[1] and not m[1].isascii() else m[0], line)


def _explained(error: Exception, lines: list[str], file: str) -> InputError:
    match = POSITION.fullmatch(str(error))
    reason = match[1] if match else str(error)
    last = max(i for i, line in enumerate(lines, 1) if line.strip())
    number = min(int(match[2]), last) if match and match[2] else last
    if opened := _unclosed_list(lines[:number], ends=number == last):
        number, remedy = opened, "Close this list with ]."
    else:
        remedy = _remedy(reason, lines[number - 1])
    line = lines[number - 1].strip()
    quoted = line if len(line) < 80 and line.isprintable() else shown(line)
    return InputError(f"{file}, line {number}: cannot read `{quoted}`. {remedy}")


def _unclosed_list(lines: list[str], ends: bool) -> int | None:
    """The line of a list that is still open where the next key, table or the end is reached."""
    code = [line.partition("#")[0] for line in lines]
    for i in reversed(range(len(code))):
        if ASSIGNMENT.match(code[i]) and code[i].count("[") > code[i].count("]"):
            rest = "".join(code[i:])
            moved_on = ends or ASSIGNMENT.match(code[-1]) or HEADER.match(code[-1])
            return i + 1 if moved_on and rest.count("[") > rest.count("]") else None
    return None


def _remedy(reason: str, line: str) -> str:
    code = line.partition("#")[0].strip()
    if "overwrite" in reason or "twice" in reason:
        return "It is given twice: keep one."
    if code.endswith("="):
        return "Give it a value, or remove the line."
    if code.count("{") > code.count("}"):
        return "What stands in braces must end on the line on which it begins."
    if "{" in code and "=" in code and code.count('"') % 2 == 0:
        return 'In braces, write name = value, and put a formula or a unit in quotes: {x = "2 cm"}.'
    if code.count('"') % 2 or code.count("'") % 2:
        return "A quotation mark is missing."
    if code.startswith("["):
        return "A table's name stands alone in brackets, as in [cradle]."
    if "=" not in code:
        return "Write `key = value`, and start a comment with #."
    return f"It is not valid TOML: {reason[:1].lower()}{reason[1:]}."
