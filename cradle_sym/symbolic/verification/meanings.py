"""What each symbol means in one case of a page, from all that is given there."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

from cradle_sym.documents.grounds import Case, nested
from cradle_sym.documents.notation import Applied, Dotted, Rate
from cradle_sym.documents.steps import Derivation, Equation
from cradle_sym.symbolic.calculus import TIME


class Variable(NamedTuple):
    """A symbol or a coordinate of the page that owns it, or its rate of some order."""

    owner: Derivation | None
    symbol: Any
    order: int = 0

    def rate(self, order: int = 1) -> "Variable":
        return Variable(self.owner, self.symbol, self.order + order)


CLOCK = Variable(None, TIME)


@dataclass(frozen=True, eq=False)
class Formula:
    """A variable is `expr`, as `page` reads it, or one entry of that."""

    page: Derivation
    expr: Any
    depth: int
    entry: int | None = None
    parameters: tuple[Any, ...] = ()  # of a function, given as Applied(f, x) = ...


@dataclass(frozen=True, eq=False)
class Unknowns:
    """Variables that take the values at which some pairs of sides are equal."""

    page: Derivation
    depth: int
    variables: list[Variable] = field(default_factory=list)
    conditions: list[tuple[Any, Any]] = field(default_factory=list)


DERIVED = "the rate of what has a meaning"
Rule = Formula | Unknowns | str | None


def is_variable(expr: Any) -> bool:
    return isinstance(expr, sp.Symbol) or (isinstance(expr, AppliedUndef) and expr.args == (TIME,))


@lru_cache(maxsize=4096)  # each case reads the equations of its page again
def _letters(expr: Any) -> frozenset[Any]:
    return frozenset(filter(is_variable, expr.atoms(sp.Symbol, AppliedUndef)))


def as_rate(expr: Any) -> tuple[Any, int] | None:
    """What `expr` is a time derivative of, and its order."""
    if isinstance(expr, Rate):
        return expr.args[0], 1
    if isinstance(expr, Dotted):
        return expr.args[0], int(expr.args[1]) if len(expr.args) > 1 else 1
    if isinstance(expr, sp.Derivative) and set(expr.variables) == {TIME}:
        return expr.expr, int(expr.derivative_count)
    return None


def variable(symbol: Any, page: Derivation) -> Variable:
    """Two pages may use one letter for two things, so a symbol belongs to a table."""
    return CLOCK if symbol == TIME else Variable(_owner(symbol, page) or page, symbol)


def _owner(symbol: Any, page: Derivation) -> Derivation | None:
    if symbol in page.lenders:
        return _owner(symbol, page.lenders[symbol])
    if symbol in page.quantities:
        return page
    return next(filter(None, (_owner(symbol, source) for source in page.sources)), None)


def sources(page: Derivation) -> list[Derivation]:
    """All the pages that it builds on, each after its own sources."""
    return list(dict.fromkeys(p for source in page.sources for p in (*sources(source), source)))


class Meanings:
    """A premise holds throughout its case, also above the place where it is stated.

    Attributes:
        adopted: By `id`, the equations that gave something a meaning. Any other is a claim.
        unmarked: Those of them that are neither given nor solutions, but bring in a new symbol.
        premises: The two sides of each, and its page.
        limits: The inequalities that are supposed, each with its page.
    """

    def __init__(self, page: Derivation, case: Case | None) -> None:
        self.page, self.cases = page, nested(case)
        self.rules: dict[Variable, Formula | Unknowns] = {}
        self.adopted: dict[int, list[Variable]] = {}
        self.unmarked: set[int] = set()
        self.premises: set[frozenset[Any]] = set()
        self.limits: list[tuple[Any, Derivation]] = []
        self._variables: dict[tuple[Any, Derivation], Variable] = {}
        self._seen: set[Variable] = set()
        layers = [(source, None) for source in sources(page)]
        for depth, (owner, inside) in enumerate(
            [*layers, *((page, c) for c in [None, *self.cases])]
        ):
            for equation in owner.argument:
                if equation.grounds.case is inside:
                    self._read(equation, owner, depth)
        # A partial derivative holds the other coordinates and rates, constrained or not.
        solved = [x for x, rule in self.rules.items() if isinstance(rule, Unknowns)]
        self.held = frozenset(
            x.rate(n) for x in solved if not x.symbol.is_Symbol for n in range(2 - x.order)
        )

    def variable(self, symbol: Any, page: Derivation) -> Variable:
        if (symbol, page) not in self._variables:
            self._variables[symbol, page] = variable(symbol, page)
        return self._variables[symbol, page]

    def rule(self, x: Variable) -> Rule:
        """A case that defines a coordinate outright sets aside the law for its rates."""
        own = self.rules.get(x)
        for order in range(x.order):
            lower = self.rules.get(x._replace(order=order))
            if lower and (own is None or lower.depth > own.depth):
                return DERIVED
        return own

    def later(self, group: Unknowns) -> set[Variable]:
        """The unknowns that are fixed after those of `group`."""
        solved = [x for x, rule in self.rules.items() if isinstance(rule, Unknowns)]
        return set(solved[solved.index(group.variables[0]) :]) - set(group.variables)

    def named(self, expr: Any, page: Derivation) -> list[Variable] | None:
        """The variables for which `expr` is only another name, entry by entry."""
        if is_variable(expr):
            rule = self.rules.get(x := self.variable(expr, page))
            if isinstance(rule, Formula) and (others := self.named(rule.expr, rule.page)):
                return others if rule.entry is None else [others[rule.entry]]
            return [x]
        if (rate := as_rate(expr)) and (inner := self.named(rate[0], page)):
            return [x.rate(rate[1]) for x in inner]
        if isinstance(expr, sp.Tuple | sp.MatrixBase):
            parts = [self.named(part, page) for part in expr]
            return [x for part in parts for x in part or ()] if all(parts) else None
        return None

    def _read(self, equation: Equation, page: Derivation, depth: int) -> None:
        grounds, left = equation.grounds, equation.sides[0]
        marked = grounds.given or bool(grounds.solves)
        if len(equation.sides) == 1:
            self.limits += [(left, page)] * grounds.given
            return
        right = equation.sides[-1 if grounds.solves else 1]
        if grounds.fixes:
            fixed = self._fix(grounds.fixes, left, right, page, depth)
        elif marked or self._is_new(left, right, page):
            fixed = self._define(left, right, page, depth)
        else:
            fixed = []
        if fixed:
            self.adopted[id(equation)] = fixed
            self.premises.add(frozenset([left, right]))
            self.unmarked |= set() if marked else {id(equation)}
        self._seen |= self._mentioned(sp.Tuple(*equation.sides), page)

    def _mentioned(self, expr: Any, page: Derivation) -> set[Variable]:
        return {self.variable(atom, page) for atom in _letters(expr)}

    def _behind(self, expr: Any, page: Derivation) -> set[Variable]:
        """The variables that it mentions, and those of their formulas."""
        found: set[Variable] = set()
        waiting = self._mentioned(expr, page)
        while waiting:
            found.add(x := waiting.pop())
            if isinstance(rule := self.rules.get(x), Formula):
                waiting |= self._mentioned(rule.expr, rule.page) - found
        return found

    def _is_new(self, left: Any, right: Any, page: Derivation) -> bool:
        names = self.named(left, page) or []
        old = self._seen | self._mentioned(right, page)
        return bool(names) and not any(x._replace(order=0) in old for x in names)

    def _define(self, left: Any, right: Any, page: Derivation, depth: int) -> list[Variable]:
        head, *parameters = left.args if isinstance(left, Applied) else (left,)
        names, others = self.named(head, page), self.named(right, page) or ()
        if not names or any(self.rule(x) or x == CLOCK or x in others for x in names):
            return []
        if not self._behind(right, page).isdisjoint(names):  # an earlier definition, turned round
            return []
        for entry, x in enumerate(names):
            place = entry if len(names) > 1 else None
            self.rules[x] = Formula(page, right, depth, place, tuple(parameters))
        return names

    def _fix(self, fixes: Any, left: Any, right: Any, page: Derivation, depth: int) -> Any:
        names = self.named(sp.Tuple(*fixes), page) or []
        peers = [r for r in self.rules.values() if isinstance(r, Unknowns) and r.depth == depth]
        # Laws of motion are coupled, so those of one case are solved together.
        laws = all(x.order for x in names)
        group = next(
            (
                peer
                for peer in peers
                if set(names) & set(peer.variables) or (laws and peer.variables[0].order)
            ),
            Unknowns(page, depth),
        )
        fresh = [x for x in names if x not in group.variables]
        if any(map(self.rule, fresh)) or (not fresh and names != group.variables) or not names:
            return []
        group.variables.extend(fresh)
        group.conditions.append((left, right))
        self.rules.update(dict.fromkeys(fresh, group))
        return names
