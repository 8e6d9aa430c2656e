"""Derivations as LaTeX."""

import re
from collections.abc import Iterable, Sequence

from cradle_sym.documents.columns import Column, fitted_columns, line_count
from cradle_sym.documents.layout import equation_parts
from cradle_sym.documents.outline import CONTENTS, Block, Display, Front, Items, Writer, blocks
from cradle_sym.documents.sketch import Sketch
from cradle_sym.documents.steps import Derivation, Equation, Figure, Heading, Table, Text, as_text
from cradle_sym.documents.text import escape

# Every package here is in Debian's texlive-latex-base.
_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[margin=2.5cm]{geometry}
\usepackage{amsmath,amssymb,array,graphicx,longtable}
\allowdisplaybreaks
\setlength{\jot}{7pt}
\setlength{\fboxsep}{5pt}
\setlength{\parindent}{0pt}
\setlength{\parskip}{3pt}
\AtBeginDocument{\setlength{\abovedisplayshortskip}{5pt}}
\setlength{\emergencystretch}{3em}
\raggedbottom
"""
_UNICODE = r"""% Compile with xelatex.
\usepackage[UTF8,scheme=plain]{ctex}
% The fonts of ctex lack the rarer characters.
\IfFontExistsTF{Noto Serif CJK SC}{\xeCJKsetup{AutoFallBack}%
  \setCJKfallbackfamilyfont{\CJKrmdefault}{Noto Serif CJK SC}}{}
"""
_BEYOND_PDFLATEX = re.compile("[^\x00-\x7fÀ-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ‘’“”—]")
_SHORT_TABLE = 30  # lines that are kept on one page
# A long table would start a new page by itself, and leave the headings above it behind.
_ROOM_FOR_A_START = r"\par\ifdim\dimexpr\pagegoal-\pagetotal\relax<12\baselineskip\newpage\fi"


def needs_xelatex(source: str) -> bool:
    return bool(_BEYOND_PDFLATEX.search(source))


def formulas(equations: Iterable[Equation]) -> str:
    """Unnumbered equations, each under a comment with its name. They need only amsmath."""
    return "\n".join(
        f"% {' '.join(equation.name.split())}\n{_display([equation], star='*')}\n"
        for equation in equations
    )


class LatexWriter(Writer):
    def plain(self, text: str) -> str:
        return escape(text)

    def maths(self, source: str) -> str:
        return f"${source}$"

    def document(self, pages: Sequence[Derivation], front: Front) -> str:
        head = (
            [rf"{{\LARGE\bfseries {self.prose(front.title)}\par}}\medskip"] if front.title else []
        )
        head += [rf"{{\large {self.prose(text)}\par}}" for _, text in self.byline(front)]
        parts = [_environment("center", *head)] * bool(head)
        if entries := self.contents(pages, front):
            depth = 1 if len(pages) > 1 and not any(entry.depth for entry in entries) else 2
            parts.append(
                "% The contents are filled in by a second run of LaTeX.\n"
                rf"\renewcommand{{\contentsname}}{{{self.prose(CONTENTS)}}}"
                f"\\setcounter{{tocdepth}}{{{depth}}}\\tableofcontents"
            )
        body = "\n\n".join([*parts, self.fragment(pages)])
        preamble = _PREAMBLE + (_UNICODE if needs_xelatex(body) else "")
        if len(pages) == 1:
            preamble += "\\setcounter{secnumdepth}{0}\n"
        return f"{preamble}\n\\begin{{document}}\n\n{body}\n\\end{{document}}\n"

    def fragment(self, pages: Sequence[Derivation]) -> str:
        """A section for each page."""
        return "\n".join(map(self._section, pages))

    def _section(self, page: Derivation) -> str:
        lines = [_ROOM_FOR_A_START, rf"\section{{{self.prose(page.title)}}}"] * bool(page.title.en)
        previous = None
        for block in blocks(page):
            if isinstance(block, Text) and isinstance(previous, Text):
                lines.append("")
            lines.append(self._block(block))
            if isinstance(block, Heading) and self.anchor(page, block):
                lines.append(rf"\addcontentsline{{toc}}{{subsection}}{{{self.prose(block.text)}}}")
            previous = block
        return "\n".join(lines) + "\n"

    def _block(self, block: Block) -> str:
        match block:
            case Heading(text):
                return f"\n\\subsection*{{{self.prose(text)}}}"
            case Items(texts):
                return _environment("enumerate", *(rf"\item {self.prose(t)}" for t in texts))
            case Display(equations):
                return _display(equations)
            case Table():
                caption = self.caption(block)
                parts = fitted_columns(block, self.lang)
                return "\n".join(
                    self._table(block, part, "" if n else caption) for n, part in enumerate(parts)
                )
            case Figure(draw):
                size = r"width=\linewidth,height=0.6\textheight,keepaspectratio"
                image = (
                    self._picture(draw)
                    if isinstance(draw, Sketch)
                    else rf"\includegraphics[{size}]{{{self.image(block)}}}"
                )
                return _together(image + r"\par\smallskip", rf"\small {self.caption(block)}")
        return self.prose(block)

    def _table(self, table: Table, columns: list[Column], caption: str) -> str:
        head, *rows = (
            # the braces keep a first * from being read as part of the \\ before it
            re.sub(r"^\*", "{*}", " & ".join(self.prose(row[c.index]) for c in columns)) + r" \\"
            for row in (table.header, *table.rows)
        )
        kinds = "".join(_column(column, table.numeric(column.index)) for column in columns)
        tall = any(r"\frac" in row for row in (head, *rows))
        stretch = rf"\renewcommand{{\arraystretch}}{{{1.6 if tall else 1.15}}}"
        if line_count(table, columns, self.lang) * (1.4 if tall else 1) <= _SHORT_TABLE:
            lines = [f"{{{kinds}}}", rf"\hline {head} \hline", *rows, r"\hline"]
            above = [rf"{{\small {caption}\par}}\smallskip"] if caption else []
            return _together(*above, stretch, _environment("tabular", *lines))
        span = rf"\multicolumn{{{len(columns)}}}{{c}}"
        box = rf"\makebox[0pt]{{\parbox{{\linewidth}}{{\centering\small {caption}}}}}"
        first = [rf"{span}{{{box}}} \\[1.5ex] \hline {head} \hline \endfirsthead"] * bool(caption)
        lines = [f"{{{kinds}}}", *first, rf"\hline {head} \hline \endhead", *rows, r"\hline"]
        return f"{{{stretch}\n{_environment('longtable', *lines)}}}"

    def _picture(self, sketch: Sketch) -> str:
        lines = [
            r"\qbezier" + "".join(f"({x:.3f},{y:.3f})" for x, y in stroke)
            for stroke in sketch.strokes
        ]
        for (x, y), what, align in sketch.labels:
            side = "" if align == "center" else f"[{align[0]}]"
            text = self.prose(as_text(what))
            lines.append(rf"\put({x:.3f},{y:.3f}){{\makebox(0,0){side}{{{text}}}}}")
        size = f"({sketch.width:g},{sketch.height:g})"
        picture = _environment("picture", *lines).replace("}", f"}}{size}", 1)
        return f"\\setlength{{\\unitlength}}{{1cm}}\\linethickness{{0.5pt}}\n{picture}"


def _column(column: Column, numeric: bool) -> str:
    if not column.wraps:
        return "r" if numeric else "l"
    ragged = r"\raggedleft" if numeric else r"\raggedright"
    return rf">{{{ragged}\arraybackslash}}p{{{column.width:.1f}em}}"


def _environment(name: str, *lines: str) -> str:
    return "\n".join([rf"\begin{{{name}}}", *lines, rf"\end{{{name}}}"])


def _together(*lines: str) -> str:
    """Centred, on one page, and where it stands in the text."""
    box = [r"\begin{minipage}{\linewidth}\centering", *lines, r"\end{minipage}"]
    return _environment("center", *box)


def _display(equations: list[Equation], star: str = "") -> str:
    lines = []
    for equation in equations:
        *others, last = equation_parts(equation)
        lines += [rf"{part} \notag" for part in others] + [last]
    name = "gather" if len(lines) > 1 else "equation"
    gap = "[1.5ex]" if any(r"\begin{aligned}" in line for line in lines) else ""
    return _environment(name + star, f" \\\\{gap}\n".join(lines))
