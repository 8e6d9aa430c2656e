"""Derivations as Markdown, with maths that KaTeX, MathJax and pandoc read."""

import re
from collections.abc import Sequence

from cradle_sym.documents.layout import equation_parts
from cradle_sym.documents.outline import CONTENTS, Display, Entry, Front, Items, Writer, blocks
from cradle_sym.documents.steps import Derivation, Equation, Figure, Heading, Table, Text
from cradle_sym.documents.text import one_line

# Entities where a backslash would open maths in some viewers, or would not stop HTML.
_ESCAPES = str.maketrans(
    {c: f"\\{c}" for c in "`*_#|~^$@"}
    | {c: f"&#{ord(c)};" for c in "\\[]"}
    | {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
)


class MarkdownWriter(Writer):
    def plain(self, text: str) -> str:
        return one_line(text).translate(_ESCAPES)

    def maths(self, source: str) -> str:
        return "$" + source.replace(r"\|", r"\Vert ").replace("|", r"\vert ").strip() + "$"

    def display(self, source: str, number: int | None) -> str:
        tag = f"\n\\tag{{{number}}}" * bool(number)
        return f"$$\n{source}{tag}\n$$"

    def document(self, pages: Sequence[Derivation], front: Front) -> str:
        parts, level = self.front(front)
        if entries := self.contents(pages, front):
            parts += self.listing(entries)
        for page in pages:
            if page.title.en:
                parts.append(self.heading(level, page.title, self.anchor(page, page)))
            for block in blocks(page):
                if isinstance(block, Heading):
                    depth = level + bool(page.title.en)
                    parts.append(self.heading(depth, block.text, self.anchor(page, block)))
                else:
                    parts.append(self._block(block))
        return "\n\n".join(parts) + "\n"

    def front(self, front: Front) -> tuple[list[str], int]:
        """Its paragraphs, and the level that is left for the titles of pages."""
        title = [f"# {self.prose(front.title)}"] if front.title else []
        return title + [self.paragraph(text) for _, text in self.byline(front)], 1 + len(title)

    def listing(self, entries: list[Entry]) -> list[str]:
        lines = (f"{'  ' * one.depth}- [{self.prose(one.text)}](#{one.anchor})" for one in entries)
        return [f"**{self.prose(CONTENTS)}**", "\n".join(lines)]

    def heading(self, level: int, text: Text, anchor: str) -> str:
        return f'<a id="{anchor}"></a>\n\n' * bool(anchor) + f"{'#' * level} {self.prose(text)}"

    def figure(self, figure: Figure) -> str:
        return f"![]({self.image(figure)})\n\n{self.caption(figure)}"

    def table(self, table: Table) -> str:
        head, *rows = ([self.prose(cell) for cell in row] for row in (table.header, *table.rows))
        rule = ["--:" if table.numeric(column) else ":--" for column in range(len(head))]
        lines = "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *rows))
        return f"{self.caption(table)}\n\n{lines}".lstrip()

    def _equation(self, equation: Equation) -> str:
        *others, last = equation_parts(equation)
        parts = [self.display(part, None) for part in others]
        return "\n\n".join([*parts, self.display(last, self.count(Equation))])

    def _block(self, block: Text | Items | Display | Table | Figure) -> str:
        match block:
            case Items(texts):
                return "\n".join(f"{n}. {self.paragraph(t)}" for n, t in enumerate(texts, 1))
            case Display(equations):
                return "\n\n".join(map(self._equation, equations))
            case Table():
                return self.table(block)
            case Figure():
                return self.figure(block)
        return self.paragraph(block)

    def paragraph(self, text: Text) -> str:
        """Prose that is not taken for a list or a rule, however it starts."""
        return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=:]))", r"\1\\", self.prose(text))
