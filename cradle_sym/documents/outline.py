"""A page as the blocks that every format prints, and the numbering that they share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from sympy.core.symbol import Str

from cradle_sym.documents.printer import latex
from cradle_sym.documents.steps import (
    Derivation,
    Equation,
    Figure,
    Heading,
    Table,
    Text,
    as_text,
)

SYMBOLS, ASSUMPTIONS = Text("Symbols", "符号"), Text("Assumptions", "假设")
CONTENTS = Text("Contents", "目录")
LONG = 70  # equations, or as much else: about five printed pages
MOST_ENTRIES = 36  # of the contents; with more, they have only the titles of pages
_COLUMNS = (Text("Symbol", "符号"), Text("Meaning", "含义"), Text("Unit", "单位"))
_KINDS = {Figure: Text("Figure", "图"), Table: Text("Table", "表")}


@dataclass(frozen=True)
class Items:
    """A numbered list."""

    texts: list[Text]


@dataclass(frozen=True)
class Display:
    """Equations with no words between them."""

    equations: list[Equation]


Block = Heading | Text | Items | Display | Table | Figure


def blocks(page: Derivation) -> Iterator[Block]:
    if page.quantities:
        rows = [(as_text(q.symbol), q.meaning, _unit(q.unit)) for q in page.quantities.values()]
        yield Heading(SYMBOLS)
        columns = 3 if any(q.unit for q in page.quantities.values()) else 2
        yield Table(_COLUMNS[:columns], tuple(row[:columns] for row in rows))
    if page.assumptions:
        yield Heading(ASSUMPTIONS)
        yield Items(page.assumptions)
    run: list[Equation] = []
    for step in [*page.steps, None]:
        if isinstance(step, Equation):
            run.append(step)
            continue
        if run:
            yield Display(run)
            run = []
        if step is not None:
            yield step


class Front(NamedTuple):
    """What stands above the first page. With `contents` None, a long document has them."""

    title: Text | None = None
    author: Text | None = None
    date: Text | None = None
    contents: bool | None = None


class Entry(NamedTuple):
    """A line of the contents."""

    depth: int
    text: Text
    anchor: str


def is_long(pages: Sequence[Derivation]) -> bool:
    room = {Equation: 1.0, Figure: 5.0, Table: 4.0}
    steps = sum(room.get(type(step), 0.4) for page in pages for step in page.steps)
    return steps + sum(2 + len(page.quantities) / 3 for page in pages) > LONG


def _unit(unit: str) -> Text:
    return as_text(Str(unit) if "^" in unit else unit)


@dataclass
class Writer:
    """One pass over a document in one format. `image` stores a figure and returns its address."""

    folds_contents: ClassVar[bool] = False  # so that they may be of any length

    lang: str
    image: Callable[[Figure], str]
    _counts: dict[type, int] = field(default_factory=dict)
    _anchors: dict[tuple[int, int], str] = field(default_factory=dict)

    def contents(self, pages: Sequence[Derivation], front: Front) -> list[Entry]:
        """Its entries, if the document has any. From then on their headings have an `anchor`."""
        if not (is_long(pages) if front.contents is None else front.contents):
            return []
        several, entries = len(pages) > 1, []
        headings = [[step for step in page.steps if isinstance(step, Heading)] for page in pages]
        many = len(pages) + sum(map(len, headings)) > MOST_ENTRIES
        brief = several and many and not self.folds_contents
        for number, (page, own) in enumerate(zip(pages, headings, strict=True), start=1):
            places: list[tuple[object, Entry]] = [(page, Entry(0, page.title, f"part-{number}"))]
            for n, heading in enumerate([] if brief else own, start=1):
                places.append((heading, Entry(several, heading.text, f"part-{number}-{n}")))
            for place, entry in places[not several :]:
                self._anchors[id(page), id(place)] = entry.anchor
                entries.append(entry)
        return entries

    def anchor(self, page: Derivation, place: object) -> str:
        """What the contents call a page or one of its headings; nothing if they lack it."""
        return self._anchors.get((id(page), id(place)), "")

    def plain(self, text: str) -> str:
        raise NotImplementedError

    def maths(self, source: str) -> str:
        raise NotImplementedError

    def prose(self, text: Text) -> str:
        return "".join(
            self.plain(part) if isinstance(part, str) else self.maths(latex(part).strip())
            for part in text.parts(self.lang)
        ).strip()

    def byline(self, front: Front) -> list[tuple[str, Text]]:
        """The author and the date, where given, each after the name of its role."""
        return [(role, x) for role, x in (("author", front.author), ("date", front.date)) if x]

    def count(self, kind: type) -> int:
        self._counts[kind] = self._counts.get(kind, 0) + 1
        return self._counts[kind]

    def caption(self, block: Table | Figure) -> str:
        """Such as "Figure 2. The swing.", or nothing for a table without a caption."""
        if block.caption is None:
            return ""
        label = f"{self.prose(_KINDS[type(block)])} {self.count(type(block))}"
        return f"{label}{'：' if self.lang == 'zh' else '. '}{self.prose(block.caption)}"
