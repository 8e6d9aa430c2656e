"""Values for all the symbols of a page, which obey what is given, and evaluation there."""

from collections.abc import Callable, Mapping
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from cradle_sym.documents.notation import Applied, At, Entry, Partial, Summed, WithUnit
from cradle_sym.documents.steps import Derivation
from cradle_sym.symbolic.verification import arithmetic, quadrature
from cradle_sym.symbolic.verification.arithmetic import (
    ONE,
    STEP,
    ZERO,
    OutOfRange,
    Unevaluable,
    flat,
    real,
    subtract,
)
from cradle_sym.symbolic.verification.dependence import Reach
from cradle_sym.symbolic.verification.meanings import (
    CLOCK,
    DERIVED,
    Formula,
    Unknowns,
    Variable,
    as_rate,
    is_variable,
)
from cradle_sym.symbolic.verification.newton import root
from cradle_sym.symbolic.verification.samples import INDICES, Sample

_BRANCHING = (sp.Abs, sp.Max, sp.Min, sp.sign, sp.Heaviside, sp.Piecewise, sp.KroneckerDelta)


class Point:
    """A sample, or a point near another: with some variables pinned, or a `step` later in time.

    Whatever has a meaning is worked out afresh from the free and the pinned variables.
    """

    def __init__(
        self,
        sample: Sample,
        parent: "Point | None" = None,
        pins: Mapping[Variable, Any] | None = None,
        step: Any = None,
        held: frozenset[Variable] = frozenset(),
    ) -> None:
        self.sample, self.meanings = sample, sample.dependence.meanings
        self.parent, self.step, self.pins = parent, step, frozenset(pins or ())
        self.pinned: frozenset[Variable] = self.pins | held | (parent.pinned if parent else held)
        self._variables = dict(pins or {})
        self._values: dict[tuple[Any, Derivation], Any] = {}

    def pinning(self, pins: Mapping[Variable, Any], held: Any = frozenset()) -> "Point":
        return Point(self.sample, self, pins, held=held)

    def where(self, pairs: Any, page: Derivation) -> "Point":
        """With the first of each pair pinned to the value of the second."""
        pins: dict[Variable, Any] = {}
        for target, expr in pairs:
            names, value = self._named(target, page), self.value(expr, page)
            values = [value] if len(names) == 1 else flat(value) if flat(value) != [0] else None
            if values is not None and len(values) != len(names):
                raise Unevaluable(f"{target} and {expr} differ in size")
            pins |= dict(zip(names, values or [ZERO] * len(names), strict=True))
        return self.pinning(pins)

    def value(self, expr: Any, page: Derivation) -> Any:
        """The value of an expression, with the symbols as `page` reads them."""
        key = expr, page
        if (value := self._values.get(key)) is None:
            if self.parent and self._spares(self.sample.dependence.of(expr, page)):
                value = self.parent.value(expr, page)
            else:
                value = self._evaluate(expr, page)
            self._values[key] = value
        return value

    def variable(self, x: Variable) -> Any:
        if (value := self._variables.get(x)) is None:
            value = self._variables[x] = self._find(x)
        return value

    def _spares(self, reach: Reach) -> bool:
        """Whether what depends on these variables alone is as it is at the parent."""
        if reach is None:
            return False
        if self.step is not None:
            return not self.sample.dependence.moves(reach)
        return reach.isdisjoint(self.pins)

    def _find(self, x: Variable) -> Any:
        rule = None if x in self.pinned else self.meanings.rule(x)
        if rule is DERIVED:
            if x.rate(-1) not in self.pinned:
                return self._rate(lambda later: later.variable(x.rate(-1)))
            if x.rate(-1) not in self.meanings.held:
                return self.sample.draw(x)
        if isinstance(rule, Formula):
            value = self.value(rule.expr, rule.page)
            if rule.entry is None or flat(value) == [0]:
                return value
            if rule.entry >= len(flat(value)):
                raise Unevaluable(f"{rule.expr} has too few entries")
            return flat(value)[rule.entry]
        if isinstance(rule, Unknowns):
            if self.parent and self._spares(self.sample.dependence.of_unknowns(rule)):
                return self.parent.variable(x)
            self._variables.update(self._solve(rule))
            return self._variables[x]
        if self.parent is None:
            return self.sample.draw(x)
        value = self.parent.variable(x)
        if self.step is None:
            return value
        return arithmetic.add(value, self.parent.variable(x.rate()) * self.step)

    def _evaluate(self, expr: Any, page: Derivation) -> Any:
        self.sample.work += 1
        if is_variable(expr):
            return self.variable(self.meanings.variable(expr, page))
        if isinstance(expr, sp.MatrixBase):
            entries = [self.value(entry, page) for entry in expr]
            if any(map(arithmetic.is_array, entries)):
                raise Unevaluable("a matrix has a vector for an entry")
            return arithmetic.array(entries).reshape(expr.shape) if len(entries) > 1 else entries[0]
        if not expr.args:
            return arithmetic.constant(expr)
        if rate := as_rate(expr):
            return self._time_derivative(*rate, page)
        self.sample.branched |= isinstance(expr, _BRANCHING)
        return self._operate(expr, page)

    def _operate(self, expr: Any, page: Derivation) -> Any:
        match expr:
            case At():
                return self.where(expr.args[1], page).value(expr.args[0], page)
            case sp.Subs():
                pairs = zip(expr.variables, expr.point, strict=True)
                return self.where(pairs, page).value(expr.expr, page)
            case Partial():
                return self._partial(
                    lambda near: near.value(expr.args[0], page), expr.args[1], page
                )
            case sp.Derivative():
                return self._derivative(expr.expr, expr.variables, page)
            case Applied():
                return self._applied(expr, page)
            case sp.Piecewise():
                return self._cases(expr, page)
            case Summed():
                return self._summed(expr, page)
            case sp.Integral():
                return self._integral(expr, page)
            case WithUnit():
                return self.value(expr.args[0], page)
            case AppliedUndef():
                return self.sample.function(expr, [real(self.value(x, page)) for x in expr.args])
        return arithmetic.operation(type(expr))(*(self.value(part, page) for part in expr.args))

    def _named(self, expr: Any, page: Derivation) -> list[Variable]:
        """As `Meanings.named`, and through an `Entry` whose index has a value here."""
        if (rate := as_rate(expr)) and not isinstance(expr, sp.Derivative):
            return [x.rate(rate[1]) for x in self._named(rate[0], page)]
        if not (names := self.meanings.named(expr, page)):
            raise Unevaluable(f"{expr} is no variable")
        rule = self.meanings.rule(names[0])
        if isinstance(rule, Formula) and isinstance(rule.expr, Entry) and len(names) == 1:
            whole, index, *more = rule.expr.args
            if not more and (choices := self.meanings.named(whole, rule.page)):
                return [choices[arithmetic.whole(self.value(index, rule.page)) - 1]]
        return names

    def _rate(self, function: Callable[["Point"], Any]) -> Any:
        later, earlier = (function(Point(self.sample, self, step=h)) for h in (STEP, -STEP))
        return subtract(later, earlier) * (1 / (2 * STEP))

    def _time_derivative(self, expr: Any, order: int, page: Derivation) -> Any:
        if is_variable(expr) or self.meanings.named(expr, page):
            values = [self.variable(x.rate(order)) for x in self._named(expr, page)]
            if len(values) == 1:
                return values[0]
            return arithmetic.array(values).reshape(self.value(expr, page).shape)
        return self._derivative(expr, [CLOCK.symbol] * order, page)

    def _partial(self, function: Callable[["Point"], Any], by: Any, page: Derivation) -> Any:
        """By a vector, it is the column of the derivatives by its components."""
        slopes = []
        for x in self._named(by, page):
            here = self.variable(x)
            for unit in arithmetic.units(here):
                pins = ({x: here + unit * h} for h in (STEP, -STEP))
                near = (self.pinning(one, self.meanings.held) for one in pins)
                slopes.append(subtract(*map(function, near)) * (1 / (2 * STEP)))
        return slopes[0] if len(slopes) == 1 else arithmetic.array([flat(s) for s in slopes])

    def _derivative(self, expr: Any, variables: Any, page: Derivation) -> Any:
        if not variables:
            return self.value(expr, page)
        by, *others = variables

        def inner(near: Point) -> Any:
            return Point._derivative(near, expr, others, page)

        return self._rate(inner) if by == CLOCK.symbol else self._partial(inner, by, page)

    def _applied(self, expr: Any, page: Derivation) -> Any:
        head, *arguments = expr.args
        if known := arithmetic.OF_A_MATRIX.get(getattr(head, "name", "")):
            return known(self.value(arguments[0], page))
        function = self.meanings.variable(head, page)
        rule = None if function in self.pinned else self.meanings.rule(function)
        if not isinstance(rule, Formula) or len(rule.parameters) != len(arguments):
            return self.value(head, page)  # the brackets only say what it depends on
        pins = {
            self._named(parameter, rule.page)[0]: self.value(argument, page)
            for parameter, argument in zip(rule.parameters, arguments, strict=True)
        }
        return self.pinning(pins).value(rule.expr, rule.page)

    def _cases(self, expr: Any, page: Derivation) -> Any:
        for value, condition in expr.args:
            if self.value(condition, page):
                return self.value(value, page)
        raise OutOfRange("no case applies")

    def _summed(self, expr: Any, page: Derivation) -> Any:
        (index,) = self._named(expr.args[1], page)
        terms = (self.pinning({index: ONE * n}) for n in range(1, INDICES + 1))
        return quadrature.weighted_sum((term.value(expr.args[0], page), ONE) for term in terms)

    def _integral(self, expr: Any, page: Derivation) -> Any:
        limits = expr.limits[::-1]  # from the outside in
        if any(len(limit) != 3 for limit in limits):
            raise Unevaluable("an integral has no limits")

        def total(point: Point, rules: list[quadrature.Nodes]) -> Any:
            if not rules:
                return point.value(expr.function, page)
            x, *ends = limits[len(limits) - len(rules)]
            low, high = (real(point.value(end, page)) for end in ends)
            name = self._named(x, page)[0]
            return quadrature.weighted_sum(
                (total(point.pinning({name: low + u * (high - low)}), rules[1:]), w * (high - low))
                for u, w in rules[0]
            )

        def along(axis: int) -> Callable[[Any], Any]:
            """The integrand on one line through the region, at no special place."""
            places = [ONE * 0.37 + n / 7 for n in range(len(limits))]
            return lambda u: total(
                self, [[(u if n == axis else x, ONE)] for n, x in enumerate(places)]
            )

        lines = [quadrature.integrate(along(n)) for n in range(len(limits))]
        return lines[0].value if len(lines) == 1 else total(self, [one.nodes for one in lines])

    def _solve(self, group: Unknowns) -> dict[Variable, Any]:
        names = [x for x in group.variables if x not in self.pinned]
        # What is supposed later may steer this group's unknowns, and so must be found first.
        later = self.meanings.later(group) & (self.sample.dependence.of_unknowns(group) or set())
        steering = {x: self.variable(x) for x in sorted(later, key=str)}

        def misses(values: Any) -> Any:
            trial = self.pinning(steering | dict(zip(names, values, strict=True)))
            sides = ([trial.value(x, group.page) for x in pair] for pair in group.conditions)
            return [x for left, right in sides for x in flat(subtract(left, right))]

        solution = dict(zip(names, root(misses, [*map(self.sample.draw, names)]), strict=True))
        if any(x.symbol.is_positive and not x.order and v <= 0 for x, v in solution.items()):
            raise OutOfRange("a positive unknown is not positive")
        return solution
