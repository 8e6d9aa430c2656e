"""Derivations as one HTML file, with no script and nothing to fetch."""

import html
from collections.abc import Sequence

from cradle_sym.documents.layout import equation_rows, split_row
from cradle_sym.documents.mathml import mathml
from cradle_sym.documents.outline import CONTENTS, Display, Entry, Front, Items, Writer, blocks
from cradle_sym.documents.sketch import Sketch
from cradle_sym.documents.steps import Derivation, Equation, Figure, Heading, Table, Text
from cradle_sym.documents.text import one_line

_STYLE = """
body { max-width: 46em; margin: 2em auto; padding: 0 1em; color: #111; background: #fff;
  font: 17px/1.5 Cambria, "STIX Two Text", "Times New Roman", "Liberation Serif", "Songti SC",
  "Noto Serif CJK SC", SimSun, serif; }
math { font-size: 1.1em;
  font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; }
mover > mo { position: relative; top: -0.1em; left: 0.06em; }
mtd { padding: 0.25em 0.5em; }
h1, h2, h3 { line-height: 1.25; break-after: avoid; }
header { text-align: center; }
header p { margin: 0.2em; }
nav { margin: 2em 0; }
nav ul { list-style: none; margin: 0.3em 0; padding: 0; }
nav .inner { margin-left: 1.5em; }
nav a { color: inherit; }
section + section { margin-top: 3em; }
.equation { display: flex; align-items: center; gap: 1em; margin: 0.7em 0; overflow-x: auto;
  overflow-y: hidden; break-inside: avoid; }
.rows { display: grid; grid-template-columns: auto auto; align-items: baseline; row-gap: 0.5em;
  margin: auto; padding: 0.35em 0.6em; }
.rows > :nth-child(odd) { text-align: right; }
.boxed { border: 1px solid; }
.wide { overflow-x: auto; }
table { margin: 1em auto; border-collapse: collapse; border-block: 1.5px solid; }
th, td { padding: 0.15em 0.7em; text-align: left; }
th { border-bottom: 1px solid; font-weight: normal; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
figure { margin: 1.5em 0; text-align: center; break-inside: avoid; }
img { max-width: 100%; }
figcaption, .caption { font-size: 0.92em; text-align: center; }
"""


class HtmlWriter(Writer):
    def plain(self, text: str) -> str:
        return html.escape(one_line(text))

    def maths(self, source: str) -> str:
        return mathml(source)

    def document(self, pages: Sequence[Derivation], front: Front) -> str:
        title = front.title
        name = "".join(map(str, (title or pages[0].title).parts(self.lang)))
        lines = [
            "<!DOCTYPE html>",
            f'<html lang="{"zh-Hans" if self.lang == "zh" else "en"}">',
            '<head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{self.plain(name)}</title>\n<style>{_STYLE}</style></head>\n<body>",
        ]
        level = 1 if title is None else 2
        head = [f"<h1>{self.prose(title)}</h1>"] if title else []
        head += [f'<p class="{role}">{self.prose(x)}</p>' for role, x in self.byline(front)]
        lines += [f"<header>{''.join(head)}</header>"] * bool(head)
        if entries := self.contents(pages, front):
            lines.append(self._listing(entries))
        for page in pages:
            lines.append("<section>")
            if page.title.en:
                lines.append(self._heading(level, page.title, self.anchor(page, page)))
            for block in blocks(page):
                if isinstance(block, Heading):
                    depth = level + bool(page.title.en)
                    lines.append(self._heading(depth, block.text, self.anchor(page, block)))
                else:
                    lines.append(self._block(block))
            lines.append("</section>")
        return "\n".join([*lines, "</body>\n</html>\n"])

    def _listing(self, entries: list[Entry]) -> str:
        kinds = ("", ' class="inner"')
        items = "\n".join(
            f'<li{kinds[one.depth]}><a href="#{one.anchor}">{self.prose(one.text)}</a></li>'
            for one in entries
        )
        return f"<nav><strong>{self.prose(CONTENTS)}</strong><ul>\n{items}\n</ul></nav>"

    def _heading(self, level: int, text: Text, anchor: str) -> str:
        mark = f' id="{anchor}"' * bool(anchor)
        return f"<h{level}{mark}>{self.prose(text)}</h{level}>"

    def _block(self, block: Text | Items | Display | Table | Figure) -> str:
        match block:
            case Items(texts):
                return f"<ol>{''.join(f'<li>{self.prose(text)}</li>' for text in texts)}</ol>"
            case Display(equations):
                return "\n".join(map(self._equation, equations))
            case Table():
                return self._table(block)
            case Figure(draw, caption):
                alt = self.plain("".join(map(str, caption.parts(self.lang))))
                size = f' style="width: {1.2 * draw.width:g}cm"' if isinstance(draw, Sketch) else ""
                image = f'<img alt="{alt}"{size} src="{self.image(block)}">'
                return f"<figure>{image}<figcaption>{self.caption(block)}</figcaption></figure>"
        return f"<p>{self.prose(block)}</p>"

    def _equation(self, equation: Equation) -> str:
        """Rows and the box are left to CSS: not every browser has MathML's own."""
        rows = equation_rows(equation)
        cells = [cell for row in rows for cell in split_row(row)]
        maths = "".join(
            f"<span>{mathml(cell, display=True) if cell.strip() else ''}</span>" for cell in cells
        )
        kind = "rows boxed" if equation.boxed else "rows"
        number = f"<span>({self.count(Equation)})</span>"
        return f'<div class="equation"><div class="{kind}">{maths}</div>{number}</div>'

    def _table(self, table: Table) -> str:
        kinds = [' class="number"' * table.numeric(n) for n in range(len(table.header))]

        def row(tag: str, cells: Sequence[Text]) -> str:
            pairs = zip(kinds, map(self.prose, cells), strict=True)
            return f"<tr>{''.join(f'<{tag}{kind}>{text}</{tag}>' for kind, text in pairs)}</tr>"

        rows = "\n".join([row("th", table.header), *(row("td", cells) for cells in table.rows)])
        caption = f'<p class="caption">{self.caption(table)}</p>' if table.caption else ""
        return f'{caption}<div class="wide"><table>\n{rows}\n</table></div>'
