"""The empty Word file from which pandoc takes the page and the styles.

A4, black headings in the text's own face, ruled tables and centred figures. The names of the
styles are those that pandoc's manual lists under --reference-doc.
"""

import io
import zipfile

_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_NAMESPACES = f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{_RELATIONS}"'
_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml"
# Lengths are in twentieths of a point.
_A4 = (
    '<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1418" w:right="1418" '
    'w:bottom="1418" w:left="1418" w:header="709" w:footer="709" w:gutter="0"/></w:sectPr>'
)
TEXT_WIDTH = 11906 - 2 * 1418
_KEEP, _CENTRE = "<w:keepNext/>", '<w:jc w:val="center"/>'


def reference_docx(lang: str) -> bytes:
    parts = {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Override PartName="/word/document.xml" ContentType="{_WORD}.document.main+xml"/>'
            f'<Override PartName="/word/styles.xml" ContentType="{_WORD}.styles+xml"/></Types>'
        ),
        "_rels/.rels": _relation("officeDocument", "word/document.xml"),
        "word/_rels/document.xml.rels": _relation("styles", "styles.xml"),
        "word/document.xml": f"<w:document {_NAMESPACES}><w:body><w:p/>{_A4}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {_NAMESPACES}>{_defaults(lang)}{_styles()}</w:styles>",
    }
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, f'<?xml version="1.0" encoding="UTF-8"?>{xml}')
    return result.getvalue()


def _relation(kind: str, target: str) -> str:
    return (
        f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" '
        f'Type="{_RELATIONS}/{kind}" Target="{target}"/></Relationships>'
    )


def _defaults(lang: str) -> str:
    fonts = '<w:rFonts w:ascii="Cambria" w:hAnsi="Cambria" w:eastAsia="SimSun"/>'
    tongue = f'<w:lang w:val="en-US" w:eastAsia="{"zh-CN" if lang == "zh" else "en-US"}"/>'
    letters = f"<w:rPr>{fonts}{_size(11)}{tongue}</w:rPr>"
    return f"<w:docDefaults><w:rPrDefault>{letters}</w:rPrDefault></w:docDefaults>"


def _styles() -> str:
    headings = (
        _paragraph(
            f"heading {level + 1}",
            layout=f'{_KEEP}{_space(size + 4, 4)}<w:outlineLvl w:val="{level}"/>',
            letters=f"<w:b/>{_size(size)}",
        )
        for level, size in enumerate((16, 14, 12, 11, 11, 11))
    )
    rule = '<w:{} w:val="single" w:sz="{}" w:space="0" w:color="000000"/>'.format
    margins = "".join(f'<w:{side} w:w="108" w:type="dxa"/>' for side in ("left", "right"))
    flush = margins.replace("108", "0")
    table = (
        f"<w:tblPr><w:tblBorders>{rule('top', 8)}{rule('bottom', 8)}</w:tblBorders>"
        f"<w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>"
        f'<w:tblStylePr w:type="firstRow"><w:tcPr><w:tcBorders>{rule("bottom", 4)}</w:tcBorders>'
        '<w:vAlign w:val="bottom"/></w:tcPr></w:tblStylePr>'
    )
    return "".join(
        [
            _style("paragraph", "Normal", "<w:qFormat/>", usual=True),
            _paragraph("Body Text", layout=_space(9, 9)),
            _paragraph("First Paragraph", "BodyText"),
            _paragraph("Compact", "BodyText", _space(2, 2)),
            _paragraph("Title", layout=_KEEP + _space(0, 12) + _CENTRE, letters=_size(20)),
            *(_paragraph(name, layout=_KEEP + _CENTRE) for name in ("Author", "Date")),
            *headings,
            _paragraph("TOC Heading", layout=_KEEP + _space(18, 4), letters=f"<w:b/>{_size(14)}"),
            _paragraph("toc 1", layout=_space(3, 0)),
            _paragraph("toc 2", layout='<w:ind w:left="360"/>'),
            _paragraph("Caption", layout=_space(6, 6) + _CENTRE, letters="<w:i/>"),
            _paragraph("Table Caption", "Caption", _KEEP),
            _paragraph("Image Caption", "Caption"),
            _paragraph("Figure", layout=_space(6, 0) + _CENTRE),
            _paragraph("Captioned Figure", "Figure", _KEEP),
            _style("table", "Table", table, usual=True),
            _style("table", "Equation", f"<w:tblPr><w:tblCellMar>{flush}</w:tblCellMar></w:tblPr>"),
        ]
    )


def _paragraph(name: str, base: str = "Normal", layout: str = "", letters: str = "") -> str:
    parts = f'<w:basedOn w:val="{base}"/><w:qFormat/><w:pPr>{layout}</w:pPr>'
    return _style("paragraph", name, f"{parts}<w:rPr>{letters}</w:rPr>")


def _style(kind: str, name: str, parts: str, usual: bool = False) -> str:
    marks = f'w:type="{kind}" w:styleId="{name.title().replace(" ", "")}"'
    marks += ' w:default="1"' * usual
    return f'<w:style {marks}><w:name w:val="{name}"/>{parts}</w:style>'


def _space(before: int, after: int) -> str:
    """In points."""
    return f'<w:spacing w:before="{20 * before}" w:after="{20 * after}"/>'


def _size(points: int) -> str:
    return f'<w:sz w:val="{2 * points}"/>'
