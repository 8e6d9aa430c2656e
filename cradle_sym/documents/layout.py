"""Fits an equation to the line. The result is plain maths, for LaTeX and KaTeX alike."""

import math
import re
from itertools import accumulate

import sympy as sp

from cradle_sym.documents.abbreviations import Abbreviations
from cradle_sym.documents.measure import tokens, width
from cradle_sym.documents.printer import TextbookPrinter, latex
from cradle_sym.documents.steps import Equation

LINE_WIDTH = 36.0  # em; a 16 cm line of 11 pt type, less the equation's number and box
_LONGEST_LEFT_SIDE = 10.0
_ROWS_KEPT_TOGETHER = 14
_INDENT = 3.0
_SIZES = (r"\left", r"\right", r"\bigl", r"\bigr")


def equation_rows(equation: Equation, line: float = LINE_WIDTH) -> list[str]:
    """One row if the equation fits; otherwise rows that align at their `&`."""
    sign = r"\approx" if equation.approximate else "="
    left = latex(equation.sides[0])
    hanging = width(left) <= _LONGEST_LEFT_SIDE and len(equation.sides) > 1
    room = line - _INDENT - (width(left) if hanging else 0)
    names = Abbreviations(equation.sides)
    sides = [names.shortened(side, room + _INDENT / 2) for side in equation.sides]
    single = f" {sign} ".join(map(latex, sides))
    if width(single) <= line and not names.notes:
        return [single]
    rows: list[str] = []
    for index, side in list(enumerate(sides))[hanging:]:
        lead = f"{sign} " if index else ""
        if rows and width(latex(side)) < _INDENT and width(rows[-1]) < room:
            rows[-1] += f" {lead}{latex(side)}"
        else:
            rows += _continued(f"&{lead}", side, room)
    rows[0] = f"{latex(sides[0])} {rows[0]}" if hanging else rows[0]
    for name, value in names.notes:
        rows += _continued(f"{latex(name)} &= ", value, room - _INDENT)
    return rows


def _continued(lead: str, expr: sp.Basic, room: float) -> list[str]:
    """A line that goes on with a factor starts with a times sign."""
    lines = _break(expr, room)  # brackets that span lines are the outer ones, and so the larger
    first, *others = (re.sub(r"\\big(?=[lr])", r"\\Big", line) for line in lines)
    rows = [lead + first]
    for other in others:
        by_itself = other[0] in "+-" or rows[-1].endswith(r"\;")
        rows.append(rf"&\quad {{}}{other}" if by_itself else rf"&\quad {{}}\times {other}")
    return rows


def equation_latex(equation: Equation, *, box: bool = True) -> str:
    """The equation as one piece of maths."""
    return stacked(equation_rows(equation), box and equation.boxed)


def equation_parts(equation: Equation) -> list[str]:
    """The equation in pieces between which a page may end. Each keeps the box."""
    rows = equation_rows(equation)
    heights = [1 + row.count(r"\\") * 0.6 for row in rows]  # a row may hold a matrix
    share = sum(heights) / math.ceil(sum(heights) / _ROWS_KEPT_TOGETHER)
    parts: dict[int, list[str]] = {}
    for row, height, end in zip(rows, heights, accumulate(heights), strict=True):
        parts.setdefault(int((end - height / 2) / share), []).append(row)
    return [stacked(part, equation.boxed) for part in parts.values()]


def stacked(rows: list[str], boxed: bool) -> str:
    maths = rows[0]
    if len(rows) > 1 or split_row(maths)[1] != maths:
        maths = "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"
    return rf"\boxed{{{maths}}}" if boxed else maths


def split_row(row: str) -> tuple[str, str]:
    """What stands before and after the `&` at which the row aligns."""
    depth = 0
    for match in tokens(row):
        depth += match[0].startswith(r"\begin") - match[0].startswith(r"\end")
        if match[0] == "&" and not depth:
            return row[: match.start()], row[match.end() :]
    return "", row


def _break(expr: sp.Basic, room: float) -> list[str]:
    """Lines no wider than `room`, each ended at the outermost sign that leaves it fairly full."""
    if width(text := latex(expr)) <= room:
        return [text]
    lines = []
    pieces = _pieces(TextbookPrinter(room / 2).doprint(expr))
    while pieces:
        used = 0.0
        choices: list[tuple[bool, int, int]] = []
        for count, (_, piece) in enumerate(pieces, start=1):
            used += width(piece)
            if used > room and choices:
                break
            depth = pieces[count][0] if count < len(pieces) else -1
            choices.append((depth < 0 or used > room / 3, -depth, count))
        count = max(choices)[2]
        lines.append("".join(piece for _, piece in pieces[:count]).strip())
        pieces = pieces[count:]
    return lines


def _pieces(text: str) -> list[tuple[int, str]]:
    """Cut where a line may break. Each piece comes with the depth of brackets at its start."""
    cuts = [(0, 0)]
    sealed = depth = 0  # groups that no break may enter, and brackets that one may
    previous = ""
    for match in tokens(text):
        token, start = match[0], match.start()
        opens = token == r"\bigl" or token == r"\left" or (token == "(" and previous not in _SIZES)
        if not sealed and token == r"\;":
            cuts.append((depth - 1, match.end()))
        elif not sealed and token in "+-" and text[start - 1 : start + 2] == f" {token} ":
            cuts.append((depth, start))
        elif not sealed and opens and previous in (")", "}") and not _after_function(text, start):
            cuts.append((depth + 2, start))
        if previous not in _SIZES:
            sealed += (token in ("{", "(", r"\left")) - (token in ("}", ")", r"\right"))
        sealed += token.startswith(r"\begin") - token.startswith(r"\end")
        depth += (token == r"\bigl") - (token == r"\bigr")
        previous = token
    ends = [start for _, start in cuts[1:]] + [len(text)]
    return [(level, text[start:end]) for (level, start), end in zip(cuts, ends, strict=True)]


def _after_function(text: str, start: int) -> bool:
    """Whether the bracket at `start` holds an argument, and so is no factor."""
    return bool(
        re.search(r"(\\(sin|cos|tan|cot|ln|arc)\w*\^|\\operatorname)\{\w+\} ?$", text[:start])
    )
