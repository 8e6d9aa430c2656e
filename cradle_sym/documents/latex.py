"""Derivations as LaTeX."""

import re
from collections.abc import Iterable

from cradle_sym.documents.layout import equation_latex, equation_rows
from cradle_sym.documents.printer import latex
from cradle_sym.documents.steps import Derivation, Equation, Heading, Step, Text
from cradle_sym.documents.text import escape

SYMBOLS = Text("Symbols", "符号")
ASSUMPTIONS = Text("Assumptions", "假设")
COLUMNS = (Text("Symbol", "符号"), Text("Meaning", "含义"), Text("Unit", "单位"))
_ROWS_KEPT_TOGETHER = 12

# Every package here is in Debian's texlive-latex-base.
_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[margin=2.5cm]{geometry}
\usepackage{amsmath,amssymb,longtable}
\allowdisplaybreaks
\setlength{\jot}{7pt}
\setlength{\parindent}{0pt}
\setlength{\emergencystretch}{3em}
"""
_CHINESE = "\\usepackage[UTF8,scheme=plain]{ctex}  % compile with xelatex\n"


def document(pages: Iterable[Derivation], language: str = "en") -> str:
    """A whole file, with one section for each derivation."""
    pages = list(pages)
    body = "\n\\clearpage\n".join(fragment(page, language) for page in pages)
    preamble = _PREAMBLE + (_CHINESE if re.search("[\u3000-\u9fff]", body) else "")
    if len(pages) == 1:
        preamble += "\\setcounter{secnumdepth}{0}\n"
    return f"{preamble}\n\\begin{{document}}\n\n{body}\n\\end{{document}}\n"


def fragment(page: Derivation, language: str = "en") -> str:
    """One section, for a document that loads amsmath, amssymb and longtable."""
    blocks = [rf"\section{{{_prose(page.title, language)}}}"]
    if page.quantities:
        blocks += [_step(Heading(SYMBOLS), language), _symbol_table(page, language)]
    if page.assumptions:
        items = [rf"\item {_prose(text, language)}" for text in page.assumptions]
        blocks += [_step(Heading(ASSUMPTIONS), language), _environment("enumerate", *items)]
    for joined in _runs(page.steps):
        blocks.append(_display(joined) if isinstance(joined, list) else _step(joined, language))
    return "\n".join(blocks) + "\n"


def formulas(equations: Iterable[Equation]) -> str:
    """Unnumbered equations, each under a comment with its name. They need only amsmath."""
    return "\n".join(
        f"% {' '.join(equation.name.split())}\n{_display([equation], star='*')}\n"
        for equation in equations
    )


def _prose(text: Text, language: str) -> str:
    parts = text.parts(language)
    return "".join(escape(part) if isinstance(part, str) else f"${latex(part)}$" for part in parts)


def _environment(name: str, *lines: str) -> str:
    return "\n".join([rf"\begin{{{name}}}", *lines, rf"\end{{{name}}}"])


def _symbol_table(page: Derivation, language: str) -> str:
    rows = [
        rf"${latex(row.symbol)}$ & {_prose(row.meaning, language)} & {escape(row.unit)} \\"
        for row in page.quantities.values()
    ]
    head = " & ".join(_prose(column, language) for column in COLUMNS)
    columns = r"{p{0.12\linewidth}p{0.6\linewidth}p{0.14\linewidth}}"
    table = _environment(
        "longtable", columns, rf"\hline {head} \\ \hline \endhead", *rows, r"\hline"
    )
    return f"{{\\renewcommand{{\\arraystretch}}{{1.15}}\n{table}}}"


def _runs(steps: list[Step]) -> list[Heading | Text | list[Equation]]:
    """The steps, with neighbouring equations joined into one display."""
    runs: list[Heading | Text | list[Equation]] = []
    for step in steps:
        if isinstance(step, Equation) and runs and isinstance(runs[-1], list):
            runs[-1].append(step)
        else:
            runs.append([step] if isinstance(step, Equation) else step)
    return runs


def _step(step: Heading | Text, language: str) -> str:
    if isinstance(step, Heading):
        return f"\n\\subsection*{{{_prose(step.text, language)}}}"
    return _prose(step, language)


def _display(equations: list[Equation], star: str = "") -> str:
    if any(len(equation_rows(equation)) > _ROWS_KEPT_TOGETHER for equation in equations):
        return "\n".join(_long_display(equation, star) for equation in equations)
    name = "gather" if len(equations) > 1 else "equation"
    return _environment(name + star, " \\\\\n".join(map(equation_latex, equations)))


def _long_display(equation: Equation, star: str) -> str:
    """An equation of many rows may run over the page, so it cannot have a box."""
    rows = equation_rows(equation)
    if len(rows) <= _ROWS_KEPT_TOGETHER:
        return _display([equation], star)
    return _environment("align" + star, " \\notag \\\\\n".join(rows))
