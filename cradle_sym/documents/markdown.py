"""Derivations as Markdown, with maths that KaTeX, MathJax and pandoc read."""

import re
from collections.abc import Sequence

from cradle_sym.documents.layout import equation_parts
from cradle_sym.documents.outline import Block, Display, Items, Writer, blocks
from cradle_sym.documents.steps import Derivation, Figure, Heading, Table, Text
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

    def display(self, source: str) -> str:
        return f"$$\n{source}\n$$"

    def document(self, pages: Sequence[Derivation], title: Text | None) -> str:
        parts = [] if title is None else [f"# {self.prose(title)}"]
        level = "#" if title is None else "##"
        for page in pages:
            parts.append(f"{level} {self.prose(page.title)}")
            parts += [self._block(block, level) for block in blocks(page)]
        return "\n\n".join(parts) + "\n"

    def figure(self, figure: Figure) -> str:
        return f"![]({self.image(figure)})\n\n{self.caption(figure)}"

    def table(self, table: Table) -> str:
        head, *rows = ([self.prose(cell) for cell in row] for row in (table.header, *table.rows))
        rule = ["--:" if table.numeric(column) else ":--" for column in range(len(head))]
        lines = "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *rows))
        return f"{self.caption(table)}\n\n{lines}".lstrip()

    def _block(self, block: Block, level: str) -> str:
        match block:
            case Heading(text):
                return f"{level}# {self.prose(text)}"
            case Items(texts):
                return "\n".join(f"{n}. {self._paragraph(t)}" for n, t in enumerate(texts, 1))
            case Display(equations):
                parts = (part for equation in equations for part in equation_parts(equation))
                return "\n\n".join(map(self.display, parts))
            case Table():
                return self.table(block)
            case Figure():
                return self.figure(block)
        return self._paragraph(block)

    def _paragraph(self, text: Text) -> str:
        """Prose that is not taken for a list or a rule, however it starts."""
        return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=:]))", r"\1\\", self.prose(text))
