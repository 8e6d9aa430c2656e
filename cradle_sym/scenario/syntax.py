"""TOML as people type it, with the line of every key."""

import json
import re
import tomllib
from typing import Any

from cradle_sym.checks import shown
from cradle_sym.errors import InputError

HEADER = re.compile(r"""\s*\[+\s*["']?([^\W\d][^\]"'.,]*?)["']?\s*[\].]""")
ASSIGNMENT = re.compile(r"""\s*(["']?[\w.-]+["']?)\s*=([^#]*)""")
POSITION = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.DOTALL)


def parse(text: str, file: str) -> dict[str, Any]:
    """The tables of a TOML text. Values that lack their quotes, as in `length = 30 cm`, pass."""
    # A Markdown fence comes along when an example is copied from a page.
    lines = ["" if line.startswith("```") else _quoted(line) for line in text.split("\n")]
    try:
        return tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError as error:
        raise _explained(error, text.split("\n"), file) from None
    except (ValueError, RecursionError):
        raise InputError(f"{file} holds a value that is too long or too deeply nested.") from None


def key_lines(text: str) -> dict[tuple[str, str], int]:
    """The line of each (table, key) as written. A table's own line is under (table, "")."""
    found: dict[tuple[str, str], int] = {}
    table = ""
    for number, line in enumerate(text.split("\n"), 1):
        if match := ASSIGNMENT.match(line):
            outer, _, key = match[1].strip("\"'").rpartition(".")
            found.setdefault((outer or table, key), number)
        elif match := HEADER.match(line):
            table = match[1]
            found.setdefault((table, ""), number)
    return found


def _quoted(line: str) -> str:
    """The line, with its value made a string if it stands whole on the line yet is not TOML."""
    match = ASSIGNMENT.match(line)
    if not match or not (value := match[2].strip()):
        return line
    if value.count("[") != value.count("]") or value.count('"') % 2 or value.count("'") % 2:
        return line
    try:
        tomllib.loads(line)
    except (ValueError, RecursionError):
        return f"{match[1]} = {json.dumps(value.rstrip(';'), ensure_ascii=False)}"
    return line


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
    if code.count('"') % 2 or code.count("'") % 2:
        return "A quotation mark is missing."
    if code.startswith("["):
        return "A table's name stands alone in brackets, as in [cradle]."
    if "=" not in code:
        return "Write `key = value`, and start a comment with #."
    return f"It is not valid TOML: {reason[:1].lower()}{reason[1:]}."
