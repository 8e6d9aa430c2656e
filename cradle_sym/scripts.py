"""Joins the package's ES modules into one script, for a page that must hold all it needs.

It knows the forms that those modules keep to: `import { a, b } from "./name.js";` and `export`
before a declaration.
"""

import re
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[\w\s,]+\}) from "(\.[\w./]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|class|function|async function) (\w+))", re.MULTILINE)
_COMMENT = re.compile(r"^ *(//.*|/\*\*((?!\*/)[\s\S])*\*/)\n", re.MULTILINE)


def bundle(entry: Path) -> str:
    """An expression whose value is an object with the exports of `entry`."""
    numbers: dict[Path, int] = {}
    parts: list[str] = []

    def module(path: Path) -> str:
        if (path := path.resolve()) not in numbers:
            source = _COMMENT.sub("", path.read_text("utf-8"))
            source = _IMPORT.sub(lambda m: f"const {m[1]} = {module(path.parent / m[2])};", source)
            names = ", ".join(name for _, name in _EXPORT.findall(source))
            body = _EXPORT.sub(r"\1", source)
            numbers[path] = len(parts)
            parts.append(
                f"const module{len(parts)} = (() => {{\n{body}return {{ {names} }};\n}})();"
            )
        return f"module{numbers[path]}"

    last = module(entry)
    return "\n".join(['(() => {\n"use strict";', *parts, f"return {last};\n}})()"])
