"""Derivations as one HTML file, with nothing to fetch. browser/ has its style and its script."""

import html
import re
from collections.abc import Sequence
from pathlib import Path

from cradle_sym.documents.layout import equation_rows, split_row, stacked
from cradle_sym.documents.math_font import math_css
from cradle_sym.documents.mathml import breakable
from cradle_sym.documents.outline import (
    CONTENTS,
    MOST_ENTRIES,
    Display,
    Entry,
    Front,
    Items,
    Writer,
    blocks,
)
from cradle_sym.documents.sketch import Sketch
from cradle_sym.documents.steps import Derivation, Equation, Figure, Heading, Table, Text
from cradle_sym.documents.text import one_line
from cradle_sym.scripts import bundle

_BROWSER = Path(__file__).with_name("browser")
_UNTITLED = Text("Worked derivations", "推导过程")
_NAMED_PAGES = 3  # in the window's title of a document that has none
_PUNCTUATED = re.compile(r"<span data-latex=(?:(?!</span>).)*</span>[.,;:)。，；：、）]")
_OWN_LABEL = re.compile(r"\s*([(（]\w{1,4}[)）]|(\d+|[a-zA-Z])[.)](\s|\d+[.\s])|\w+、)")


class HtmlWriter(Writer):
    folds_contents = True

    def plain(self, text: str) -> str:
        return html.escape(one_line(text))

    def maths(self, source: str) -> str:
        terms = "<wbr>".join(term for side in breakable(source) for term in side)
        return f'<span data-latex="{html.escape(source)}">{terms}</span>'

    def prose(self, text: Text) -> str:
        """A browser would as soon start a line with the full stop that follows a formula."""
        return _PUNCTUATED.sub(r'<span class="unbroken">\g<0></span>', super().prose(text))

    def document(self, pages: Sequence[Derivation], front: Front) -> str:
        lone = len(pages) == 1 and pages[0].title.en
        title = front.title or (None if lone else _UNTITLED)
        head = [f"<h1>{self.prose(title)}</h1>"] if title else []
        head += [f'<p class="{role}">{self.prose(x)}</p>' for role, x in self.byline(front)]
        lines = [f"<header>{''.join(head)}</header>"] * bool(head)
        entries, numbers = self.contents(pages, front), self._numbers(pages)
        if entries:
            anchors = {self.anchor(page, place): number for page, place, number in numbers}
            lines.append(self._listing(entries, anchors))
        places = {(id(page), id(place)): number for page, place, number in numbers}
        sections = (self._section(page, 2 if title else 1, places) for page in pages)
        body = "\n".join([*lines, "<main>", *sections, "</main>"])
        return f"""<!DOCTYPE html>
<html lang="{"zh-Hans" if self.lang == "zh" else "en"}">
<head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{self.plain(self._name(pages, front))}</title>
<link rel="icon" href="data:,">
<style>{(_BROWSER / "document.css").read_text("utf-8")}{math_css(body)}</style></head>
<body>
{body}
<script>{bundle(_BROWSER / "document.js")};</script>
</body>
</html>
"""

    def _words(self, text: Text) -> str:
        return "".join(map(str, text.parts(self.lang)))

    def _name(self, pages: Sequence[Derivation], front: Front) -> str:
        names = [self._words(page.title) for page in pages if page.title.en]
        if front.title or not names:
            return self._words(front.title or _UNTITLED)
        if len(pages) == 1:
            return names[0]
        colon, between = ("：", "；") if self.lang == "zh" else (": ", "; ")
        named = names[:_NAMED_PAGES] + ["…"] * (len(names) > _NAMED_PAGES)
        return f"{self._words(_UNTITLED)}{colon}{between.join(named)}"

    def _numbers(self, pages: Sequence[Derivation]) -> list[tuple[Derivation, object, str]]:
        """Pages count as in LaTeX. Headings that bring labels of their own, as "(a)", get none."""
        numbers: list[tuple[Derivation, object, str]] = []
        titled = untitled = 0
        for page in pages:
            own = [step for step in page.steps if isinstance(step, Heading)]
            prefix, first = "", untitled + titled + 1
            if len(pages) > 1 and page.title.en:
                titled += 1
                numbers.append((page, page, str(first)))
                prefix, first = f"{first}.", 1
            if not any(_OWN_LABEL.match(self._words(heading.text)) for heading in own):
                numbers += [(page, one, f"{prefix}{n}") for n, one in enumerate(own, first)]
                untitled += len(own) * (not prefix)
        return numbers

    def _listing(self, entries: list[Entry], numbers: dict[str, str]) -> str:
        """A long one is folded to its pages."""
        groups: list[list[str]] = []
        for depth, text, anchor in entries:
            link = f'<a href="#{anchor}">{_number(numbers.get(anchor))}{self.prose(text)}</a>'
            if not depth:
                groups.append([])
            groups[-1].append(link)
        details = "<details>" if len(entries) > MOST_ENTRIES else "<details open>"
        items = [
            f"{details}<summary>{first}</summary>{_bullets(inner)}</details>" if inner else first
            for first, *inner in groups
        ]
        return f"<nav><strong>{self.prose(CONTENTS)}</strong>{_bullets(items)}</nav>"

    def _section(self, page: Derivation, level: int, numbers: dict[tuple[int, int], str]) -> str:
        def heading(level: int, text: Text, place: object) -> str:
            anchor, number = self.anchor(page, place), numbers.get((id(page), id(place)))
            mark = f' id="{anchor}"' * bool(anchor)
            return f"<h{level}{mark}>{_number(number)}{self.prose(text)}</h{level}>"

        titled = bool(page.title.en)
        lines = [heading(level, page.title, page)] * titled
        for block in blocks(page):
            if isinstance(block, Heading):
                lines.append(heading(level + titled, block.text, block))
            else:
                lines.append(self._block(block))
        return "\n".join(["<section>", *lines, "</section>"])

    def _block(self, block: Text | Items | Display | Table | Figure) -> str:
        match block:
            case Items(texts):
                return f"<ol>{''.join(f'<li>{self.prose(text)}</li>' for text in texts)}</ol>"
            case Display(equations):
                return "\n".join(map(self._equation, equations))
            case Table():
                return self._table(block)
            case Figure(draw, caption):
                alt = self.plain(self._words(caption))
                size = f' style="width: {1.2 * draw.width:g}cm"' if isinstance(draw, Sketch) else ""
                image = f'<img alt="{alt}"{size} src="{self.image(block)}">'
                return f"<figure>{image}<figcaption>{self.caption(block)}</figcaption></figure>"
        return f"<p>{self.prose(block)}</p>"

    def _equation(self, equation: Equation) -> str:
        """Rows and the box are left to CSS: not every browser has MathML's own."""
        lines = equation_rows(equation)
        rows = "".join(map(_row, lines))
        kind = "rows boxed" if equation.boxed else "rows"
        source = html.escape(stacked(lines, boxed=False))
        return (
            f'<div class="equation" data-latex="{source}">'
            f'<div class="wide"><div class="{kind}">{rows}</div></div>'
            f'<span class="tag">({self.count(Equation)})</span></div>'
        )

    def _table(self, table: Table) -> str:
        kinds = [' class="number"' * table.numeric(n) for n in range(len(table.header))]

        def row(tag: str, cells: Sequence[Text]) -> str:
            pairs = zip(kinds, map(self.prose, cells), strict=True)
            return f"<tr>{''.join(f'<{tag}{kind}>{text}</{tag}>' for kind, text in pairs)}</tr>"

        rows = "\n".join([row("th", table.header), *(row("td", cells) for cells in table.rows)])
        caption = f'<p class="caption">{self.caption(table)}</p>' if table.caption else ""
        return f'{caption}<div class="wide"><table>\n{rows}\n</table></div>'


def _number(number: str | None) -> str:
    return f'<span class="place">{number}</span> ' if number else ""


def _bullets(items: list[str]) -> str:
    return "\n".join(["<ul>", *(f"<li>{item}</li>" for item in items), "</ul>"])


def _row(source: str) -> str:
    kind = "row continued" if source.startswith(r"&\quad") else "row"
    return f'<div class="{kind}">{"".join(map(_cell, split_row(source)))}</div>'


def _cell(source: str) -> str:
    sides = breakable(source, display=True) if source.strip() else []
    return "".join(
        [
            "<span>",
            *(f'<span class="side">{"<wbr>".join(side)}</span>' for side in sides),
            "</span>",
        ]
    )
