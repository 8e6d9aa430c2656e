"""Derivations as the Markdown from which pandoc makes a Word file with native equations."""

import io
import re
import zipfile
from typing import Any

from cradle_sym.documents.columns import fitted_columns
from cradle_sym.documents.markdown import MarkdownWriter
from cradle_sym.documents.steps import Figure, Table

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


class WordWriter(MarkdownWriter):
    """Pandoc's own Markdown, which has captions and the widths of columns."""

    def maths(self, source: str) -> str:
        return super().maths(_for_word(source)) + "[]{}"  # before a digit, a bare $ would not close

    def display(self, source: str) -> str:
        return super().display(_for_word(source))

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


def _for_word(source: str) -> str:
    for pattern, replacement in _REWRITES:
        source = re.sub(pattern, replacement, source)
    return source


def with_brackets_mended(docx: bytes) -> bytes:
    """Some versions of pandoc put two marks of a bracket out of order, and it loses its end."""
    result = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(docx)) as old,
        zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            content = old.read(name)
            if name == "word/document.xml":
                content = re.sub(rb"(<m:endChr [^>]*>)\s*(<m:sepChr [^>]*>)", rb"\2\1", content)
            new.writestr(name, content)
    return result.getvalue()
