"""The layout of emitted Python: spacing, line length and docstrings."""

import re
import textwrap
from collections.abc import Sequence
from itertools import accumulate
from types import ModuleType

WIDTH = 100


def _wrap(text: str, first: str, rest: str, width: int = WIDTH) -> list[str]:
    return textwrap.wrap(
        text,
        width,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _has_several_items(returned_tuple: str) -> bool:
    """A tuple of one needs its last comma, whatever commas its calls hold."""
    depths = accumulate((c in "([") - (c in ")]") for c in returned_tuple)
    return sum(c == "," and d == 1 for c, d in zip(returned_tuple, depths, strict=True)) > 1


def statement(code: str, indent: str = "    ") -> list[str]:
    """One `def` line, assignment or `return`, spaced and broken to fit the width."""
    if code.startswith("return (") and code.endswith(",)") and _has_several_items(code):
        code = code.removesuffix(",)") + ")"
    code = re.sub(r"(?<!\*)([*/])(?!\*)", r" \1 ", code)
    if len(indent + code) <= WIDTH:
        return [indent + code]
    if code.startswith("def "):
        return _wrap(code, indent, indent + " " * 8)
    head, value = re.split(r"(?<=^return) |(?<= =) ", code, maxsplit=1)
    return [f"{indent}{head} (", *_wrap(value, indent + "    ", indent + "    "), f"{indent})"]


def table(name: str, numbers: Sequence[float]) -> str:
    rows = _wrap(", ".join(map(repr, numbers)), "    ", "    ")
    return "\n".join([f"{name} = array([", *rows, "])"])


def docstring(paragraphs: list[str], indent: str) -> list[str]:
    """A docstring that holds any text as text."""
    first, *rest = [
        re.sub(r"[\x00-\x1f]", " ", text).replace("\\", "\\\\").replace('"', '\\"')
        for text in paragraphs
    ]
    lines = _wrap(f'"""{first}', indent, indent, WIDTH - 3)
    for text in rest:
        lines += _wrap(text, indent, indent + "    ") or [""]
    return [lines[0] + '"""'] if len(lines) == 1 else [*lines, f'{indent}"""']


def load_source(source: str) -> ModuleType:
    """Run emitted source as a module of its own."""
    module = ModuleType("formulas")
    exec(compile(source, "<generated formulas>", "exec"), vars(module))
    return module
