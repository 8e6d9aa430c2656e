"""Derivations as the Markdown from which pandoc makes a Word file with native equations."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from typing import Any

from cradle_sym.documents.columns import fitted_columns
from cradle_sym.documents.markdown import MarkdownWriter
from cradle_sym.documents.outline import CONTENTS, Entry, Front
from cradle_sym.documents.steps import Figure, Table, Text
from cradle_sym.documents.word_styles import TEXT_WIDTH

# The same maths in the forms that survive pandoc, and that LibreOffice shows as Word does.
_REWRITES: tuple[tuple[str, Any], ...] = (
    (r"\\mathcal\{L\}", r"\\text{ℒ}"),
    (r"\\mathcal\{F\}", r"\\text{ℱ}"),
    (r"\\(max|min)\b", r"\\text{\1}"),
    (r"\\mathrm\{(\w+)\}", r"\\text{\1}"),
    (r"\{\}\^\{\\circ\}", r"\\text{°}"),
    (r"(?<=\})\{\}(?=\^)", ""),  # a power of nothing shows an empty box
    (r"\\([lr])vert", lambda bar: r"\left|" if bar[1] == "l" else r"\right|"),
    (r"\\[Bb]ig[lr](.)", r"\\text{\1}"),
    (r"(?<!\\)&(?==|\\approx)|(?<=\\quad )\{\}", r"\g<0>\\text{ }"),
    (r"(?m)^&", r"\\text{ }&"),
    (r"'+(?=_\{)", lambda primes: "^{" + r"\prime" * len(primes[0]) + "}"),
)
_DISPLAY = re.compile(r"<w:p>(?:(?!</w:p>).)*?<m:oMathPara>.*?</m:oMathPara>.*?</w:p>", re.DOTALL)
_NUMBER_WIDTH = 720  # twentieths of a point
_PARTING = '<w:p><w:pPr><w:spacing w:line="80" w:lineRule="exact"/></w:pPr></w:p>'


@dataclass
class WordWriter(MarkdownWriter):
    """Pandoc's own Markdown, which has captions and the widths of columns."""

    numbers: list[int | None] = field(default_factory=list)  # of each display, for `finished`

    def maths(self, source: str) -> str:
        return super().maths(_for_word(source)) + "[]{}"  # before a digit, a bare $ would not close

    def display(self, source: str, number: int | None) -> str:
        self.numbers.append(number)
        return super().display(_for_word(source), None)

    def front(self, front: Front) -> tuple[list[str], int]:
        lines = [("title", front.title)] if front.title else []
        lines += self.byline(front)
        return [_styled(role.title(), self.paragraph(text)) for role, text in lines], 1

    def listing(self, entries: list[Entry]) -> list[str]:
        """Links, since only Word knows on which page a heading will stand."""
        lines = (
            _styled(f"toc {x.depth + 1}", f"[{self.prose(x.text)}](#{x.anchor})") for x in entries
        )
        return [_styled("TOC Heading", self.prose(CONTENTS)), *lines]

    def heading(self, level: int, text: Text, anchor: str) -> str:
        return f"{'#' * level} " + f"[]{{#{anchor}}}" * bool(anchor) + self.prose(text)

    def figure(self, figure: Figure) -> str:
        return f"![{self.caption(figure)}]({self.image(figure)})"

    def table(self, table: Table) -> str:
        parts = []
        for columns in fitted_columns(table, self.lang):
            head, *rows = (
                [self.prose(row[column.index]) for column in columns]
                for row in (table.header, *table.rows)
            )
            dashes = {c.index: "-" * round(4 * (c.width + 1)) for c in columns}
            rule = [f"{line}:" if table.numeric(i) else f":{line}" for i, line in dashes.items()]
            head[0] += " " * 80  # pandoc takes widths from the rule only if a line is long
            parts.append("\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *rows)))
        if caption := self.caption(table):
            parts[0] += f"\n\nTable: {caption}"
        return "\n\n&nbsp;\n\n".join(parts)


def _styled(style: str, paragraph: str) -> str:
    return f'::: {{custom-style="{style}"}}\n{paragraph}\n:::'


def _for_word(source: str) -> str:
    for pattern, replacement in _REWRITES:
        source = re.sub(pattern, replacement, source)
    return source


def finished(docx: bytes, numbers: list[int | None]) -> bytes:
    """Pandoc's file, with what pandoc cannot do. `numbers` are those of its displays in turn."""
    result = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(docx)) as old,
        zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            content = old.read(name)
            if name == "word/document.xml":
                content = _numbered(_brackets_mended(content.decode()), numbers).encode()
            new.writestr(name, content)
    return result.getvalue()


def _brackets_mended(xml: str) -> str:
    """Some versions of pandoc put two marks of a bracket out of order, and it loses its end."""
    return re.sub(r"(<m:endChr [^>]*>)\s*(<m:sepChr [^>]*>)", r"\2\1", xml)


def _numbered(xml: str, numbers: list[int | None]) -> str:
    """Each display goes into a table without rules: beside a tab, Word would set it small."""
    remaining, widths = iter(numbers), (TEXT_WIDTH - _NUMBER_WIDTH, _NUMBER_WIDTH)
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    start = (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="Equation"/><w:tblW w:w="{TEXT_WIDTH}" w:type="dxa"/>'
        f'<w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>'
    )

    def row(display: re.Match[str]) -> str:
        number = next(remaining, None)
        text = f"<w:r><w:t>({number})</w:t></w:r>" * bool(number)
        label = f'<w:p><w:pPr><w:jc w:val="right"/></w:pPr>{text}</w:p>'
        maths = re.sub(r'<w:pStyle w:val="\w+" ?/>', '<w:pStyle w:val="Compact"/>', display[0])
        cells = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/><w:vAlign w:val="center"/></w:tcPr>'
            f"{content}</w:tc>"
            for width, content in zip(widths, (maths, label), strict=True)
        )
        return f"{start}<w:tr><w:trPr><w:cantSplit/></w:trPr>{cells}</w:tr></w:tbl>"

    # Word would join two tables that touch.
    return re.sub(r"</w:tbl>\s*(?=<w:tbl>)", f"</w:tbl>{_PARTING}", _DISPLAY.sub(row, xml))
