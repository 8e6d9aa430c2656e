"""Estimates how wide TeX will set a formula, in em. It errs on the wide side."""

import re
import unicodedata

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|\S")
_ENDS = (r"\end{array}", r"\end{cases}")
_SCRIPT_SCALE = 0.75
_INVISIBLE = ("mathrm", "mathcal", "text", "dot", "ddot", "left", "right", "bigl", "bigr", "limits")
_WIDTHS = {rf"\{name}": 0.0 for name in (*_INVISIBLE, "mathbf", "boldsymbol", "operatorname")}
_WIDTHS |= {r"\Bigl": 0.05, r"\Bigr": 0.05}
_WIDTHS |= {rf"\{name}": 1.6 for name in ("sin", "cos", "tan", "log", "exp", "ln", "max", "min")}
_WIDTHS |= {rf"\{name}": 3.0 for name in ("arcsin", "arccos", "arctan", "sinh", "cosh", "tanh")}
_WIDTHS |= dict.fromkeys(
    ["+", "-", "=", r"\pm", r"\approx", r"\times", "<", ">", r"\int", r"\sum"], 1.3
)
_WIDTHS |= {"m": 0.9, "M": 1.1, "'": 0.3, ",": 0.45, r"\,": 0.17, r"\sqrt": 1.0, r"\quad": 1.0}


def tokens(latex: str) -> list[re.Match[str]]:
    return list(_TOKEN.finditer(latex))


def width(latex: str) -> float:
    stack = [match[0] for match in reversed(tokens(latex))]
    total = 0.0
    while stack:
        total += _item(stack)
    return total


def _item(stack: list[str]) -> float:
    token = stack.pop() if stack else ""
    if token == "{":
        total = 0.0
        while stack and stack[-1] != "}":
            total += _item(stack)
        del stack[-1:]
        return total
    if token == r"\frac":
        return max(_item(stack), _item(stack)) + 0.4
    if token in ("^", "_"):
        return _SCRIPT_SCALE * _item(stack) + 0.05
    if token == r"\begin{array}":
        _item(stack)  # the columns' alignment
        return _array(stack)
    if token == r"\begin{cases}":
        return _array(stack) + 1
    if unicodedata.east_asian_width(token[:1] or " ") in "WF":
        return 1.05
    return _WIDTHS.get(token, 0.8 if token.isupper() else 0.56)


def _array(stack: list[str]) -> float:
    columns: dict[int, float] = {}
    column, cell = 0, 0.0
    while stack:
        if stack[-1] not in ("&", r"\\", *_ENDS):
            leading_sign = not cell and stack[-1] == "-"  # has no space round it
            cell += _item(stack) - 0.5 * leading_sign
            continue
        columns[column] = max(columns.get(column, 0), cell)
        token = stack.pop()
        if token in _ENDS:
            break
        column, cell = column + 1 if token == "&" else 0, 0.0
    return sum(columns.values()) + len(columns)
