"""Fits an equation to the line. The result is plain maths, for LaTeX and KaTeX alike."""

import math
import re

import sympy as sp

from cradle_sym.documents.measure import tokens, width
from cradle_sym.documents.printer import TextbookPrinter, latex
from cradle_sym.documents.steps import Equation

LINE_WIDTH = 36.0  # em; a 16 cm line of 11 pt type, less the equation's number and box
_LONGEST_LEFT_SIDE = 10.0
_ROWS_KEPT_TOGETHER = 14
_INDENT = 3.0
_SHORT_ENTRY = 2.0
_SIZES = (r"\left", r"\right", r"\bigl", r"\bigr")


def equation_rows(equation: Equation, line: float = LINE_WIDTH) -> list[str]:
    """One row if the equation fits; otherwise rows that align at their `&`."""
    sign = r"\approx" if equation.approximate else "="
    single = f" {sign} ".join(map(latex, equation.sides))
    if width(single) <= line:
        return [single]
    left = latex(equation.sides[0])
    hanging = width(left) <= _LONGEST_LEFT_SIDE and len(equation.sides) > 1
    room = line - _INDENT - (width(left) if hanging else 0)
    rows: list[str] = []
    notes = []
    for index, side in enumerate(equation.sides):
        if isinstance(side, sp.MatrixBase) and width(latex(side)) > room:
            side, entries = _abbreviate(side, equation.sides[0])
            notes += entries
        first, *others = _break(side, room)
        if index == 0 and hanging:
            continue
        lead = f"{sign} " if index else ""
        if side == 0 and rows and width(rows[-1]) < room:
            rows[-1] += f" {lead}0"
        else:
            rows += [f"&{lead}{first}", *(rf"&\quad {{}}{other}" for other in others)]
    rows[0] = f"{left} {rows[0]}" if hanging else rows[0]
    for name, entry in notes:
        first, *others = _break(entry, room - _INDENT)
        rows += [f"{latex(name)} &= {first}", *(rf"&\quad {{}}{other}" for other in others)]
    return rows


def equation_latex(equation: Equation, *, box: bool = True) -> str:
    """The equation as one piece of maths."""
    return _stacked(equation_rows(equation), box and equation.boxed)


def equation_parts(equation: Equation) -> list[str]:
    """The equation in pieces between which a page may end. Each keeps the box."""
    rows = equation_rows(equation)
    size = math.ceil(len(rows) / math.ceil(len(rows) / _ROWS_KEPT_TOGETHER))
    return [_stacked(rows[n : n + size], equation.boxed) for n in range(0, len(rows), size)]


def _stacked(rows: list[str], boxed: bool) -> str:
    maths = rows[0]
    if len(rows) > 1 or re.search(r"(?<!\\)&", maths.split(r"\begin")[0]):
        maths = "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"
    return rf"\boxed{{{maths}}}" if boxed else maths


def _abbreviate(matrix: sp.Matrix, label: sp.Basic) -> tuple[sp.Expr, list[tuple[sp.Expr, ...]]]:
    """Name the long entries of a matrix after it. Equal entries share a name."""
    letter = label.name.split("_")[0] if isinstance(label, sp.Symbol) else "a"
    names: dict[sp.Expr, sp.Symbol] = {}

    def entry(row: int, column: int) -> sp.Expr:
        value = matrix[row, column]
        if width(latex(value)) <= _SHORT_ENTRY:
            return value
        return names.setdefault(value, sp.Symbol(f"{letter}_{row + 1}_{column + 1}"))

    short = sp.ImmutableMatrix(matrix.rows, matrix.cols, entry)
    return short, [(name, value) for value, name in names.items()]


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
        elif not sealed and opens and previous in (")", "}"):  # between two factors
            cuts.append((depth + 2, start))
        if previous not in _SIZES:
            sealed += (token in ("{", "(", r"\left")) - (token in ("}", ")", r"\right"))
        depth += (token == r"\bigl") - (token == r"\bigr")
        previous = token
    ends = [start for _, start in cuts[1:]] + [len(text)]
    return [(level, text[start:end]) for (level, start), end in zip(cuts, ends, strict=True)]
