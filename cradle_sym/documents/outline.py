"""A page as the blocks that every format prints, and the numbering that they share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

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
        yield Heading(Text("Symbols", "符号"))
        columns = 3 if any(q.unit for q in page.quantities.values()) else 2
        yield Table(_COLUMNS[:columns], tuple(row[:columns] for row in rows))
    if page.assumptions:
        yield Heading(Text("Assumptions", "假设"))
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


def _unit(unit: str) -> Text:
    return as_text(Str(unit) if "^" in unit else unit)


@dataclass
class Writer:
    """One pass over a document in one format. `image` stores a figure and returns its address."""

    lang: str
    image: Callable[[Figure], str]
    _counts: dict[type, int] = field(default_factory=dict)

    def plain(self, text: str) -> str:
        raise NotImplementedError

    def maths(self, source: str) -> str:
        raise NotImplementedError

    def prose(self, text: Text) -> str:
        return "".join(
            self.plain(part) if isinstance(part, str) else self.maths(latex(part).strip())
            for part in text.parts(self.lang)
        ).strip()

    def count(self, kind: type) -> int:
        self._counts[kind] = self._counts.get(kind, 0) + 1
        return self._counts[kind]

    def caption(self, block: Table | Figure) -> str:
        """Such as "Figure 2. The swing.", or nothing for a table without a caption."""
        if block.caption is None:
            return ""
        label = f"{self.prose(_KINDS[type(block)])} {self.count(type(block))}"
        return f"{label}{'：' if self.lang == 'zh' else '. '}{self.prose(block.caption)}"
