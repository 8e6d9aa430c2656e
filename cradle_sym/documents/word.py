"""Derivations as Word files: pandoc makes native equations, and the styles are set after it."""

import io
import re
import zipfile
from typing import Any

from cradle_sym.documents.columns import fitted_columns
from cradle_sym.documents.markdown import MarkdownWriter
from cradle_sym.documents.steps import Figure, Table

_RULE = '<w:{} w:val="single" w:sz="8" w:space="0" w:color="000000"/>'
_BORDERS = f"<w:tblBorders>{_RULE.format('top')}{_RULE.format('bottom')}</w:tblBorders>"
_FONTS = '<w:rFonts w:ascii="Cambria" w:hAnsi="Cambria" w:eastAsia="SimSun"/>'
_A4 = (
    '<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1418" w:right="1418" '
    'w:bottom="1418" w:left="1418" w:header="709" w:footer="709" w:gutter="0"/></w:sectPr>'
)

# The same maths in the forms that survive pandoc, and that LibreOffice shows as Word does.
_REWRITES: tuple[tuple[str, Any], ...] = (
    (r"\\mathcal\{L\}", r"\\text{ℒ}"),
    (r"\\mathcal\{F\}", r"\\text{ℱ}"),
    (r"\\(max|min)\b", r"\\text{\1}"),
    (r"\\mathrm\{(\w+)\}", r"\\text{\1}"),
    (r"\\([lr])vert", lambda bar: r"\left|" if bar[1] == "l" else r"\right|"),
    (r"\\[Bb]ig[lr](.)", r"\\text{\1}"),
    (r"(?<!\\)&(?==|\\approx)|(?<=\\quad )\{\}", r"\g<0>\\text{ }"),
    (r"(?m)^&", r"\\text{ }&"),
    (r"'+(?=_\{)", lambda primes: "^{" + r"\prime" * len(primes[0]) + "}"),
)


class WordWriter(MarkdownWriter):
    """Pandoc's own Markdown, which has captions and the widths of columns."""

    def maths(self, source: str) -> str:
        return (
            super().maths(_for_word(source)) + "\u200b"
        )  # before a digit, a bare $ would not close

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


def restyled(docx: bytes, lang: str) -> bytes:
    """A4, black headings in the text's own face, ruled tables and centred figures."""
    result = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(docx)) as old,
        zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            content = old.read(name)
            if name == "word/styles.xml":
                content = _styles(content.decode(), lang).encode()
            elif name == "word/document.xml":
                text = content.decode().replace("\u200b", "")
                # Some versions of pandoc put these two out of order, and the closing one is lost.
                text = re.sub(r"(<m:endChr [^>]*>)\s*(<m:sepChr [^>]*>)", r"\2\1", text)
                content = re.sub(r"<w:sectPr\s*/>", _A4, text).encode()
            new.writestr(name, content)
    return result.getvalue()


def _styles(xml: str, lang: str) -> str:
    xml = re.sub(r"<w:color [^>]*/>", "", xml)
    xml = re.sub(r"<w:rFonts [^>]*Theme[^>]*/>", _FONTS, xml)
    xml = re.sub(r'<w:sz w:val="24"\s*/>', '<w:sz w:val="22"/>', xml, count=1)
    xml = re.sub(
        r'(w:styleId="Table".*?)(<w:tblCellMar>)', rf"\1{_BORDERS}\2", xml, count=1, flags=re.S
    )
    for style in ("Figure", "Caption"):
        pattern = rf'(w:styleId="{style}"(?:(?!</w:style>).)*?)(</w:pPr>|</w:style>)'
        xml = re.sub(pattern, _centred, xml, count=1, flags=re.S)
    return xml.replace('w:eastAsia="en-US"', 'w:eastAsia="zh-CN"') if lang == "zh" else xml


def _centred(style: re.Match[str]) -> str:
    centre = '<w:jc w:val="center"/>'
    return style[1] + (centre if style[2] == "</w:pPr>" else f"<w:pPr>{centre}</w:pPr>") + style[2]
