"""A system's page while it is being written: its notation, and its formulas in tidy form."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import sympy as sp

from cradle_sym.documents.notation import Applied, rounded
from cradle_sym.documents.printer import latex
from cradle_sym.documents.text import symbol_latex
from cradle_sym.language import Words
from cradle_sym.models.system.algebra.unspecified import Unspecified, as_written
from cradle_sym.models.system.answers.terms import Terms
from cradle_sym.models.system.equations import DryFriction, Equations, Row
from cradle_sym.models.system.pages.abridgement import Abridged, abridged, long_parts
from cradle_sym.models.system.parameters import name_of, subscripted
from cradle_sym.models.system.tables import as_given_functions, tables_of
from cradle_sym.symbolic.calculus import TIME, rate
from cradle_sym.symbolic.interpolation import Table
from cradle_sym.symbolic.topic import Topic

MASS = sp.Symbol(r"\mathbf{M}")


def indexed(stem: sp.Symbol, *indices: Any) -> sp.Symbol:
    return sp.Symbol(f"{{{latex(stem)}}}_{{{','.join(map(str, indices))}}}")


def listing(key: str, items: Sequence[Any]) -> tuple[Words, dict[str, Any]]:
    """Formulas in a sentence: the text of their list, and the `maths` that fills it."""
    maths = {f"{key}{n}": item for n, item in enumerate(items)}
    *first, last = (f"{{{name}}}" for name in maths)
    if not first:
        return (last, last), maths
    return (f"{', '.join(first)} and {last}", f"{'、'.join(first)} 和 {last}"), maths


class Place(NamedTuple):
    """One place of dry friction, with the letters that the page gives it."""

    dry: DryFriction
    slips: list[sp.Symbol]
    forces: list[sp.Symbol]
    normal: sp.Symbol | None

    def named(self, what: str, part: int | None = None) -> str:
        """For an equation: contact_1_slip, or contact_1_slip_2 for a part of a pair."""
        number = f"_{part + 1}" if part is not None and self.slips[1:] else ""
        return f"{self.dry.name.replace(' ', '_')}_{what}{number}"


class Worksheet(Terms):
    """Formulas are worked in the plain symbols of `Equations`, and shown in the user's own.

    `e` has names in place of the parts that are too long to print. `whole` does not.
    """

    def __init__(self, page: Topic, equations: Equations) -> None:
        self.page, self.whole, self.definition = page, equations, equations.definition
        # The printer sets a function of TIME bare, and its derivatives with dots.
        self.coords = tuple(q.func(TIME) for q in self.definition.coords)
        self.multipliers = tuple(force.func(TIME) for force in equations.multipliers)
        self.parameters = tuple(map(subscripted, equations.parameters))
        self.time = self.definition.time
        self._taken = {latex(x) for x in (*self.coords, *self.parameters, self.time)}
        self._taken |= set(map(symbol_latex, equations.functions))
        self.tables = {table: self._name_of(table) for table in tables_of(self.definition)}
        if self.tables:
            self.definition = as_given_functions(self.definition, self.tables)
            equations = Equations(self.definition, equations.parameters)
        parts = long_parts(self.definition)
        self.abridgements = self.numbered(len(parts), "G", "Psi")
        if parts:
            self.definition = abridged(self.definition, parts, self.abridgements)
            equations = Equations(self.definition, equations.parameters)
        super().__init__(equations)
        plain = (equations.t, *equations.multipliers, *equations.p)
        self._printed = dict(
            zip(plain, (self.time, *self.multipliers, *self.parameters), strict=True)
        )
        self.rename(self.coords)
        self.rounds = False  # for numbers that were computed, and not given
        self.abbreviations: dict[sp.Symbol, sp.Expr] = {}
        self.prefix = ""  # of the names of its equations
        count = len(self.definition.contacts)
        found = [x for x in self.e.dry_frictions if x.sliding != 0 or x.static != 0]
        rough = any(place.contact is not None for place in found)
        self.normals = self.numbered(count * rough, "N", "R", "S")  # friction needs them by name
        self.places = self._places(found) if found else []

    def _places(self, found: list[DryFriction]) -> list[Place]:
        choices = ("s", "w", "sigma"), ("F", "f", "R")
        stems = [self.take(self.letter(*letters, family=True)) for letters in choices]
        loads = iter(range(len(self.normals) + 1, len(self.normals) + len(found) + 1))
        places = []
        for dry in found:
            number = [next(loads) if dry.contact is None else dry.contact + 1] * bool(found[1:])
            labels = [[*number, n] for n in (1, 2)] if dry.slips[1:] else [number]
            slips, forces = (
                [sp.Symbol((indexed(stem, *x) if x else stem).name, real=True) for x in labels]
                for stem in stems
            )
            normal = None if dry.contact is None else self.normals[dry.contact]
            places.append(Place(dry, slips, forces, normal))
        return places

    @cached_property
    def gaps(self) -> list[sp.Symbol]:
        return self.numbered(len(self.definition.contacts), "h", "s", "delta")

    @cached_property
    def reactions(self) -> list[tuple[sp.Symbol, sp.Symbol, Row]]:
        """Each normal force with its gap, and each force of friction with its slip."""
        normal = zip(self.normals, self.gaps, self.e.rows, strict=False)
        rubbing = (zip(x.forces, x.slips, x.dry.slips, strict=True) for x in self.places)
        return [*normal, *(one for place in rubbing for one in place)]

    @cached_property
    def dry_forces(self) -> sp.Matrix:
        """The generalised forces of those."""
        pushes = (force * self.tidy(row.gradient.T) for force, _, row in self.reactions)
        return sum(pushes, sp.zeros(len(self.e.q), 1))

    def opened(self, closed: Sequence[int] = ()) -> dict[sp.Symbol, sp.Expr]:
        """Zero for the forces of every contact that is not `closed`."""
        normals = [x for k, x in enumerate(self.normals) if k not in closed]
        rubbing = (x for place in self.places if place.normal in normals for x in place.forces)
        return dict.fromkeys((*normals, *rubbing), sp.S.Zero)

    def force_name(self, force: sp.Expr) -> str:
        """Of a multiplier or a reaction, for the name of an equation."""
        if force in self.e.multipliers:
            return f"constraint_{self.e.multipliers.index(force) + 1}_force"
        if force in self.normals:
            return f"contact_{self.normals.index(force) + 1}_normal"
        place = next(place for place in self.places if force in place.forces)
        return place.named("force", place.forces.index(force))

    def _name_of(self, table: Table) -> str:
        usual = ("u", "w", "s", *(f"u_{n}" for n in range(1, len(self._taken) + 2)))
        return str(self.take(self.letter(*filter(None, (table.name, *usual)))).name)

    def rename(self, coords: Sequence[sp.Expr]) -> None:
        """From here on, the plain coordinates are shown as these."""
        self.coords = tuple(coords)
        rates = [rate(q, order) for order in (1, 2) for q in self.coords]
        self._printed |= zip((*self.e.q, *self.e.v, *self.a), (*self.coords, *rates), strict=True)

    def letter(self, *choices: str, family: bool = False) -> sp.Symbol:
        """The first that the user has not taken; for a `family`, with no subscript either."""
        taken = {name.split("_")[0] for name in self._taken} if family else self._taken
        free = (name for name in choices if symbol_latex(name) not in taken)
        return sp.Symbol(next(free, rf"\tilde{{{symbol_latex(choices[0])}}}"))

    def take(self, symbol: Any) -> Any:
        """So that no later letter is this one."""
        self._taken.add(latex(symbol))
        return symbol

    def numbered(self, count: int, *choices: str) -> list[sp.Symbol]:
        stem = self.letter(*choices, family=True)
        return [stem] if count == 1 else [indexed(stem, k + 1) for k in range(count)]

    def abbreviate(self, q: sp.Expr, place: sp.Expr, formulas: Sequence[Any]) -> sp.Expr:
        """q₀ for a place such as l + m g/k, if the formulas hold it as a factor. Else the place."""
        sums = self._sums(place)
        if len(sums) != 1 or not any(x.has_xfree(set(sums)) for one in formulas for x in one):
            return place
        name = self.letter(indexed(q, 0).name, indexed(q, r"\mathrm{e}").name).name
        symbol = sp.Symbol(name, positive=place.is_positive or None, real=True)
        self.abbreviations[symbol] = place
        return self.page.symbol(symbol, "value at the equilibrium", "平衡时的值")

    def abbreviated(self, expr: sp.Expr) -> sp.Expr:
        for symbol, place in self.abbreviations.items():
            (total,), whole = self._sums(place), self.tidy.ratio(expr)
            if whole.has_xfree({total}):
                expr = whole.xreplace({total: symbol * total / self.tidy.ratio(place)})
        return expr

    def _sums(self, place: sp.Expr) -> list[sp.Expr]:
        whole = self.tidy.ratio(place)
        return [x for x in sp.Mul.make_args(whole) if x.is_Add and x not in self.tidy.groupings]

    @property
    def T(self) -> sp.Symbol:
        return self.letter("T", "E_k")

    @property
    def V(self) -> sp.Symbol:
        return self.letter("V", "U", "E_p")

    def shown(self, expr: Any) -> Any:
        """From the plain symbols, and never from the user's own."""
        expr = sp.sympify(expr, strict=True).xreplace(self._printed)
        if self.abridgements:
            expr = expr.xreplace({part: part.notation() for part in expr.atoms(Abridged)})
        if self.e.functions:
            drives = (f for f in expr.atoms(Unspecified) if f.args[2:] == (self.time,))
            expr = as_written(expr.xreplace({f: self._drive(f) for f in drives}), self.e.functions)
        if self.rounds:
            return expr.xreplace({x: rounded(float(x)) for x in expr.atoms(sp.Float)})
        return expr

    def _drive(self, function: Unspecified) -> sp.Expr:
        """F(t) keeps its argument, which tells it from a coordinate."""
        name, by, _ = function.args
        return Applied(rate(self.e.functions[name.name](TIME), len(by)), self.time)

    def say(self, en: str, zh: str, /, **maths: Any) -> None:
        self.page.say(en, zh, **{key: self.shown(value) for key, value in maths.items()})

    def show(self, name: str, *sides: Any, boxed: bool = False, approximate: bool = False) -> None:
        """A side that repeats the one before it is left out."""
        decimals = map(float, sp.Tuple(*sides).atoms(sp.Float)) if self.rounds else ()
        approximate |= any(not math.isclose(rounded(x), x) for x in decimals)
        self.page.show(
            self.prefix + name, *self._distinct(sides), boxed=boxed, approximate=approximate
        )

    def given(self, name: str, *sides: Any, boxed: bool = False, fixes: Any = ()) -> None:
        """As `show`, where the first step is a definition or a law."""
        unknowns = [*map(self.shown, fixes)]
        self.page.given(self.prefix + name, *self._distinct(sides), boxed=boxed, fixes=unknowns)

    def _distinct(self, sides: Sequence[Any]) -> list[Any]:
        first, *others = map(self.shown, sides)
        return [first, *{latex(side): side for side in others}.values()]

    def suppose(self, left: Any, right: Any, fixes: Any = ()) -> None:
        self.page.suppose(self.shown(left), self.shown(right), fixes=[*map(self.shown, fixes)])

    def at(self, point: dict[Any, Any]) -> Any:
        """A part of the page that holds at one point."""
        return self.page.case(at={self.shown(x): self.shown(value) for x, value in point.items()})

    @contextmanager
    def unprinted(self, hidden: bool = True) -> Iterator[None]:
        """What would be filler on the page, but can still be asked for by its name."""
        count = len(self.page.steps)
        yield
        if hidden:
            del self.page.steps[count:]

    @contextmanager
    def rounding(self, rounds: bool) -> Iterator[None]:
        usual, self.rounds = self.rounds, self.rounds or rounds
        yield
        self.rounds = usual

    def rate(self, expr: sp.Expr) -> sp.Expr:
        """The total derivative by time."""
        return self.tidy(self.e.drift(expr) + self.e.gradient(expr, self.e.v).dot(self.a))

    def marked(self, form: str, x: sp.Expr) -> sp.Symbol:
        """x in the place of the %s of `form`; or q with its number, if its name is no formula."""
        symbol = sp.Symbol(form % latex(self.shown(x)), real=True)
        if latex(symbol) == symbol.name:
            return symbol
        order, i = divmod((*self.e.q, *self.e.v).index(x), len(self.e.q))
        return sp.Symbol(
            form % (rf"\dot{{q}}_{{{i + 1}}}" if order else f"q_{{{i + 1}}}"), real=True
        )

    def just_after(self, x: sp.Expr) -> sp.Symbol:
        return self.marked("{%s}^{+}", x)

    def force_symbol(self, q: sp.Expr) -> sp.Symbol:
        return self.of_coordinate(self.letter("Q", "F", family=True), q)

    def of_coordinate(self, stem: sp.Symbol, q: sp.Expr) -> sp.Symbol:
        """Q_x, or Q_2 where the name of the second coordinate is no formula."""
        symbol = indexed(stem, latex(q))
        return symbol if latex(symbol) == symbol.name else indexed(stem, self.coords.index(q) + 1)

    @property
    def has_time(self) -> bool:
        return any(self.e.freeze(x).has(self.e.t) for _, x, _ in self.definition.expressions())

    def enter_symbols(self) -> None:
        """The user's own symbols, as far as their meanings are known."""
        definition = self.definition
        for q in self.coords:
            usual = ("generalised coordinate", "广义坐标")
            self.page.symbol(q, *definition.meanings.get(q.name, usual))
        known = {
            c.restitution: ("coefficient of restitution", "恢复系数") for c in definition.contacts
        }
        for c in definition.contacts:
            known[c.static_friction] = ("coefficient of static friction", "静摩擦系数")
            known[c.friction] = ("coefficient of friction", "摩擦系数")
        known |= {mass: ("mass", "质量") for _, mass in definition.masses}
        known[definition.gravity] = ("acceleration of gravity", "重力加速度")
        for p, printed in zip(self.e.parameters, self.parameters, strict=True):
            if meaning := definition.meanings.get(name_of(p), known.get(p)):
                self.page.symbol(printed, *meaning)
        if self.has_time or self.time.name != TIME.name:
            self.page.symbol(self.time, "time", "时间")
