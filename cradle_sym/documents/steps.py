"""A worked derivation as data, free of any format or language."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sympy as sp

from cradle_sym.checks import shown
from cradle_sym.documents.grounds import Case, Grounds, pairs
from cradle_sym.documents.notation import rounded
from cradle_sym.documents.sketch import Sketch
from cradle_sym.errors import InputError
from cradle_sym.language import Message


@dataclass(frozen=True)
class Text:
    """Plain prose in English and Chinese. `{key}` stands for the SymPy object `maths[key]`."""

    en: str
    zh: str = ""
    maths: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for prose in (self.en, self.zh):
            if not isinstance(prose, str):
                raise InputError(
                    f"{shown(prose)} is given as text, but is no string. Within a sentence, name "
                    'maths in braces: page.say("So {v} holds.", v=expression).'
                )

    def parts(self, language: str = "en") -> list[Any]:
        """Strings of prose and SymPy objects, in reading order. English is the fallback."""
        prose = self.zh if language == "zh" and self.zh else self.en
        return [
            sp.sympify(self.maths[piece[1:-1]], strict=True)
            if piece.startswith("{") and piece[1:-1] in self.maths
            else piece
            for piece in re.split(r"(\{\w+\})", prose)
            if piece
        ]


@dataclass(frozen=True)
class Quantity:
    """A row of the table of symbols. `name` stands for it in sentences and in code.

    With a `default`, it is a parameter of the models whose formulas hold it.
    """

    symbol: Any
    name: str
    meaning: Text
    unit: str = ""
    default: float | None = None

    def described(self) -> str:
        return self.meaning.en + (f" [{self.unit}]" if self.unit else "")


@dataclass(frozen=True)
class Heading:
    text: Text


@dataclass(frozen=True)
class Equation:
    """A chain `sides[0] = sides[1] = ...` of SymPy objects, under a name that stays stable."""

    name: str
    sides: tuple[Any, ...]
    boxed: bool = False
    approximate: bool = False
    grounds: Grounds = field(default=Grounds(), compare=False)

    @property
    def value(self) -> Any:
        return self.sides[-1]


@dataclass(frozen=True)
class Table:
    """Each cell is a Text. A column of `numeric` cells is set flush right."""

    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]
    caption: Text | None = None

    def numeric(self, column: int) -> bool:
        cells = [part for row in self.rows for part in row[column].parts()]
        return any(map(_is_number, cells)) and all(
            _is_number(cell) or str(cell) in ("-", "–", "—", "…", "...") for cell in cells
        )


@dataclass(frozen=True)
class Figure:
    """`draw` is a Sketch, or a function from "en" or "zh" to a new Matplotlib figure."""

    draw: Sketch | Callable[[str], Any]
    caption: Text


Step = Heading | Text | Equation | Table | Figure


class Derivation:
    """A page: its symbols, its assumptions, then headings, sentences and equations in order."""

    def __init__(self, title: str = "", title_zh: str = "") -> None:
        self.title = Text(title, title_zh)
        self.name = ""  # tells its equations from those of other pages
        self.quantities: dict[Any, Quantity] = {}
        self.assumptions: list[Text] = []
        self.steps: list[Step] = []
        self.equations: dict[str, Equation] = {}
        self.sources: list[Derivation] = []  # the pages that this one builds on
        self.lenders: dict[Any, Derivation] = {}  # where a borrowed symbol has its meaning
        self.argument: list[Equation] = []  # every equation in order, printed or not
        self.caveat: Message | None = None  # why some of it is left out
        self._cases: list[Case] = []

    def symbol(self, symbol: Any, en: str, zh: str = "", unit: str = "", name: str = "") -> Any:
        """Enter a symbol in the table and return it. A string becomes a positive Symbol."""
        if isinstance(symbol, str):
            symbol = sp.Symbol(symbol, positive=True)
        self.quantities[symbol] = Quantity(symbol, name or plain_name(symbol), Text(en, zh), unit)
        self.lenders.pop(symbol, None)
        return symbol

    def borrow(self, other: "Derivation", *symbols: Any, anew: bool = False) -> None:
        """Copy rows from the table of another page.

        What that page says of these symbols holds here too, unless they are defined `anew`.
        """
        self.sources.append(other)
        self.quantities.update({symbol: other.quantities[symbol] for symbol in symbols})
        self.lenders.update({} if anew else dict.fromkeys(symbols, other))

    def assume(self, en: str, zh: str = "", /, **maths: Any) -> None:
        self.assumptions.append(self._text(en, zh, maths))

    def section(self, en: str, zh: str = "") -> None:
        self.steps.append(Heading(Text(en, zh)))

    def say(self, en: str, zh: str = "", /, **maths: Any) -> None:
        """Add a sentence. `{name}` in it is a symbol of the table, or one of `maths`."""
        self.steps.append(self._text(en, zh, maths))

    def show(
        self,
        name: Any,
        *sides: Any,
        boxed: bool = False,
        approximate: bool = False,
        solves: Sequence[Any] = (),
    ) -> Any:
        """Add the equation `sides[0] = sides[1] = ...` and return its last side.

        The name is for `formula` and `page[name]`, and may be left out.
        If it is the solution of conditions, `solves` has them: pairs of sides, or inequalities.
        """
        return self._display(name, sides, boxed, approximate, self._grounds(solves=pairs(solves)))

    def result(
        self, name: Any, *sides: Any, approximate: bool = False, solves: Sequence[Any] = ()
    ) -> Any:
        """As `show`, in a box."""
        return self.show(name, *sides, boxed=True, approximate=approximate, solves=solves)

    def given(self, name: Any, *sides: Any, boxed: bool = False, fixes: Sequence[Any] = ()) -> Any:
        """As `show`, for a postulate or a definition: its first two sides are equal by decree.

        It gives its left side a meaning, or else it `fixes` the values of these unknowns.
        """
        return self._display(name, sides, boxed, False, self._grounds(True, tuple(fixes)))

    def suppose(self, left: Any, right: Any = None, *, fixes: Sequence[Any] = ()) -> None:
        """As `given`, for what the page says in words: nothing is printed. Or an inequality."""
        (sides,) = pairs([(left,) if right is None else (left, right)])
        self._state("", sides, False, False, self._grounds(True, tuple(fixes)))

    def confirm(self, name: str, *sides: Any) -> None:
        """An equation that a sentence relies on. It is checked, and not printed."""
        self._state(name, sides, False, False, self._grounds())

    def case(
        self,
        values: Mapping[Any, Any] | None = None,
        *,
        at: Mapping[Any, Any] | None = None,
        small: Sequence[Any] = (),
        order: int = 0,
    ) -> Case:
        """`with page.case({c: 0}):` supposes `values`, and all that is given inside, only there.

        `at` has values for one instant, whose rates stay free. If some quantities are `small`,
        the equations hold to that `order` in them.
        """
        instant = {sp.S(x): sp.S(value) for x, value in (at or {}).items()}
        case = Case(self._cases, self._grounds().case, instant, tuple(small), order)
        with case:
            for left, right in (values or {}).items():
                self.suppose(left, right)
        return case

    def _grounds(self, given: bool = False, fixes: Any = (), solves: Any = ()) -> Grounds:
        return Grounds(self._cases[-1] if self._cases else None, given, fixes, solves)

    def _state(self, name: str, sides: Sequence[Any], *rest: Any) -> Equation:
        equation = Equation(name, tuple(map(_as_maths, sides)), *rest)
        self.argument = [*self.argument, equation]  # a copy of the page must not share the list
        return equation

    def _display(self, name: Any, sides: Sequence[Any], *rest: Any) -> Any:
        if not isinstance(name, str):
            name, sides = f"step_{len(self.equations) + 1}", (name, *sides)
        if not sides:
            raise InputError(f"the equation {name!r} has no sides. For a sentence, use say.")
        if name in self.equations:
            raise InputError(f"two equations are named {name!r}. Give each its own name.")
        equation = self.equations[name] = self._state(name, sides, *rest)
        self.steps.append(equation)
        return equation.value

    def table(
        self, header: Sequence[Any], rows: Iterable[Sequence[Any]], en: str = "", zh: str = ""
    ) -> None:
        """Add a table with the caption `en`, `zh`. One too wide for the page is split.

        A cell is a string, a pair of strings (English, Chinese), a Text, a number (shown to five
        digits) or a SymPy object.
        """
        head, *body = (tuple(map(as_text, row)) for row in (header, *rows))
        if not head or any(len(row) != len(head) for row in body):
            raise InputError(f"a table has {len(head)} headings. Give each row one cell for each.")
        self.steps.append(Table(head, tuple(body), self._text(en, zh, {}) if en else None))

    def figure(
        self, draw: Sketch | Callable[[str], Any], en: str, zh: str = "", /, **maths: Any
    ) -> None:
        """Add a figure with a caption. `draw(lang)` is called each time the page is printed."""
        self.steps.append(Figure(draw, self._text(en, zh, maths)))

    def __getitem__(self, name: str) -> Any:
        """The last side of the equation of this name."""
        if name not in self.equations:
            raise InputError(f"no equation is named {name!r}. Use: {', '.join(self.equations)}.")
        return self.equations[name].value

    def _text(self, en: str, zh: str, maths: dict[str, Any]) -> Text:
        table = {quantity.name: symbol for symbol, quantity in self.quantities.items()}
        return Text(en, zh, table | {name: _as_maths(value) for name, value in maths.items()})


def _as_maths(value: Any) -> Any:
    try:
        return sp.sympify(value, strict=True)
    except sp.SympifyError:
        raise InputError(
            f"{shown(value)} is given as maths, but is no SymPy object or number. Make it of "
            "symbols, as in sympy.Symbol('x') ** 2."
        ) from None


def as_text(value: Any) -> Text:
    """A string, a pair (English, Chinese), a number or a SymPy object, as a Text."""
    if isinstance(value, Text):
        return value
    if isinstance(value, str):
        return Text(value)
    if isinstance(value, tuple) and all(isinstance(part, str) for part in value):
        return Text(*value)
    if isinstance(value, float):
        value = rounded(value)
    return Text("–") if value is None else Text("{value}", maths={"value": value})


def _is_number(part: Any) -> bool:
    if isinstance(part, str):
        return bool(re.fullmatch(r"\s*[-+−]?[\d.,]+(e[-+]?\d+)?\s*[%°]?", part))
    return bool(getattr(part, "is_number", False))


def plain_name(symbol: Any) -> str:
    """`theta` for theta(t), `theta_dot` for its rate, `theta_ddot` for its acceleration."""
    if isinstance(symbol, sp.Derivative):
        return f"{plain_name(symbol.expr)}_{'d' * (symbol.derivative_count - 1)}dot"
    return str(getattr(symbol, "name", symbol))
