"""All the real solutions of equations that factor into simple parts. `solve` might never answer."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import sympy as sp

from cradle_sym.models.system.algebra.conditions import positive
from cradle_sym.models.system.algebra.forms import length, opaquely
from cradle_sym.models.system.algebra.tidier import Tidier
from cradle_sym.models.system.algebra.trials import Trial, cancels, trials
from cradle_sym.models.system.algebra.trigonometry import (
    put,
    single_angles,
    without_squares,
    without_tangents,
)

_LONGEST = 400  # operations in an equation
_MOST_STEPS = 3000
_MOST_DEGREE = 24
_WAVES = (sp.sin, sp.cos, sp.tan)


class Unsolved(Exception):
    """There is no closed form within reach."""


class TooMany(Unsolved):
    """There are more solutions than were asked for."""


class Solution(NamedTuple):
    """An unknown without a value may have any. Each of `limits` must be positive, or zero if so."""

    values: dict[sp.Symbol, sp.Expr]
    limits: tuple[tuple[sp.Expr, bool], ...]


class _Root(NamedTuple):
    value: sp.Expr
    limits: tuple[tuple[sp.Expr, sp.Expr | None], ...] = ()  # each with the value at its edge


def solutions(
    tidy: Tidier, equations: Sequence[sp.Expr], unknowns: Sequence[sp.Symbol], most: int
) -> list[Solution]:
    """For general values of the other symbols. An angle is given within one turn."""
    found: list[Solution] = []
    for one in _Solver(tidy, equations, unknowns).solve(list(equations)):
        if any(put(x, one.values).has(sp.nan, sp.zoo) for x in equations):
            continue
        if not any(_same(one, other) for other in found):
            found.append(one)
        if len(found) > most:
            raise TooMany
    return found


def _same(first: Solution, second: Solution) -> bool:
    if first.values.keys() != second.values.keys():
        return False
    return all(is_zero(value - second.values[x]) for x, value in first.values.items())


def is_zero(expr: sp.Expr) -> bool:
    return cancels([expr], trials(()))


class _Solver:
    def __init__(self, tidy: Tidier, equations: Sequence[sp.Expr], unknowns: Sequence[Any]) -> None:
        self.tidy, self.unknowns, self.steps = tidy, tuple(unknowns), 0
        whole = sp.Tuple(*equations)
        outside = whole.xreplace({wave: sp.Dummy() for wave in whole.atoms(*_WAVES)})
        self.angles = {x for x in unknowns if not outside.has(x)}
        self.phases = {wave.args[0] for wave in whole.atoms(*_WAVES)}

    def solve(self, equations: list[sp.Expr]) -> Iterator[Solution]:
        if any(x.has(sp.nan, sp.zoo) for x in equations):
            return
        if any(length(x)[0] > _LONGEST for x in equations):
            raise Unsolved
        equations = [x for x in equations if not is_zero(x)]
        if not equations:
            yield Solution({}, ())
            return
        if not all(x.has(*self.unknowns) for x in equations):
            return
        chosen, branches = self._easiest(equations)
        plain = {(x, root.value) for x, root in branches if not root.limits}
        for x, root in branches:
            # Where it merges with another solution, that one stands for both.
            limits = [
                (limit, (x, edge) not in plain) for limit, edge in root.limits if edge is not None
            ]
            limits += [(limit, False) for limit, edge in root.limits if edge is None]
            if any(
                positive(self.tidy, limit, or_zero=closed) is sp.false for limit, closed in limits
            ):
                continue
            others = [put(other, {x: root.value}) for other in equations if other is not chosen]
            for rest in self.solve(others):
                own = tuple((put(limit, rest.values), closed) for limit, closed in limits)
                yield Solution({x: put(root.value, rest.values)} | rest.values, own + rest.limits)

    def _easiest(self, equations: list[sp.Expr]) -> tuple[sp.Expr, list[tuple[Any, _Root]]]:
        def difficulty(expr: sp.Expr) -> tuple[int, Any]:
            return len(expr.free_symbols.intersection(self.unknowns)), length(expr)

        for equation in sorted(equations, key=difficulty):
            for form in dict.fromkeys([equation, single_angles(without_tangents(equation))]):
                self.steps += 1
                if self.steps > _MOST_STEPS:
                    raise Unsolved
                parts = [x for x, power in self.tidy.factors(form).items() if not power.is_negative]
                try:
                    return equation, [root for part in parts for root in self._roots(part)]
                except Unsolved:
                    continue
        raise Unsolved

    def _roots(self, factor: sp.Expr) -> list[tuple[Any, _Root]]:
        inside = [x for x in reversed(self.unknowns) if factor.has(x)]
        for x in inside:
            slope, rest = factor.diff(x), factor.xreplace({x: 0})
            # Were both to hold unknowns, both might be zero.
            if not slope.has(x) and not (slope.has(*inside) and rest.has(*inside)):
                value = -rest / slope
                return [(x, _Root(self.tidy(value) if self.tidy.decimals else value))]
        for x in inside:
            for form in (factor, *without_squares(factor), _by_tangent(factor, x)):
                try:
                    return [(x, root) for root in self._inverted(form, x, _Root(sp.S.Zero))]
                except Unsolved:
                    continue
        if inside:
            raise Unsolved
        return []

    def _inverted(self, expr: sp.Expr, x: sp.Symbol, target: _Root) -> list[_Root]:
        """Where a polynomial in one function of x takes a value."""
        if expr == x:
            return [target]
        u = sp.Dummy(real=True)
        inner, powers = _generator(expr, x, u)
        polynomial = expr.xreplace(powers) - target.value
        if polynomial.has(x) or (inner != x and polynomial.has(*self.unknowns)):
            raise Unsolved
        values = self._polynomial_roots(polynomial, u)
        if inner == x:
            return [_Root(one.value, target.limits + one.limits) for one in values]
        if isinstance(inner, _WAVES) and not self._is_angle(x, inner.args[0]):
            raise Unsolved
        found = []
        for one in values:
            limits = target.limits + tuple((limit, None) for limit, _ in one.limits)
            for root in _preimages(inner, one.value):
                found += self._inverted(inner.args[0], x, _Root(root.value, limits + root.limits))
        return found

    def _is_angle(self, x: sp.Symbol, phase: sp.Expr) -> bool:
        """Whether one turn of the phase brings every equation back to what it was."""
        slope = phase.diff(x)
        others = (other.diff(x) / slope for other in self.phases)
        return x in self.angles and not slope.has(x) and all(n.is_Integer for n in others)

    def _polynomial_roots(self, expr: sp.Expr, u: sp.Symbol) -> list[_Root]:
        above = sp.numer(opaquely(sp.together, expr))
        if not above.is_polynomial(u) or not 0 < sp.degree(above, u) <= _MOST_DEGREE:
            raise Unsolved
        coefficients = sp.Poly(above, u).all_coeffs()
        if coefficients[0].has(*self.unknowns):
            raise Unsolved
        if coefficients[-1] == 0 and len(coefficients) > 2:
            lower = sp.Poly(coefficients[:-1], u).as_expr()
            return [_Root(sp.S.Zero), *self._polynomial_roots(lower, u)]
        step = math.gcd(*(n for n, c in enumerate(reversed(coefficients)) if c != 0))
        match coefficients[::step]:
            case [a, b]:
                roots = [_Root(self.tidy.ratio(-b, a))]
            case [a, b, c]:
                square = self.tidy(b**2 - 4 * a * c)
                limit = ((square, -b / (2 * a)),)
                roots = [_Root((-b + s * sp.sqrt(square)) / (2 * a), limit) for s in (-1, 1)]
            case numbers if all(c.is_Rational for c in numbers):
                roots = [_Root(x.evalf(30)) for x in set(sp.Poly(numbers, u).real_roots())]
            case _:
                raise Unsolved
        return [one for root in roots for one in _nth_roots(root, step)]


def _nth_roots(root: _Root, n: int) -> list[_Root]:
    value, power = root.value, sp.Rational(1, n)
    if n == 1:
        return [root]
    if n % 2:
        known = value.is_negative or value.is_nonnegative
        size = (-value if value.is_negative else value if known else abs(value)) ** power
        return [_Root(sp.sign(value) * size, root.limits)]
    limits = (*((limit, None) for limit, _ in root.limits), (value, sp.S.Zero))
    return [_Root(sign * value**power, limits) for sign in (1, -1)]


def _generator(expr: sp.Expr, x: sp.Symbol, u: sp.Symbol) -> tuple[sp.Expr, dict[Any, Any]]:
    """The one function of x that it is made of, and each of its powers in terms of u."""
    parts, walk = [], sp.preorder_traversal(expr)
    for part in walk:
        whole = part.is_Add or part.is_Mul or (part.is_Pow and part.exp.is_Integer)
        if not whole:
            parts += [part] * part.has(x)
            walk.skip()
    for candidate in parts:
        base, exponent = candidate.as_base_exp()
        ratios = {part: sp.cancel(part.as_base_exp()[1] / exponent) for part in parts}
        if all(part.as_base_exp()[0] == base and n.is_Integer for part, n in ratios.items()):
            return candidate, {part: u**n for part, n in ratios.items()}
    raise Unsolved


def _preimages(function: sp.Expr, value: sp.Expr) -> list[_Root]:
    """The values of its argument at which a function has this value."""
    if isinstance(function, sp.tan):
        return [_Root(sp.atan(value)), _Root(sp.atan(value) + sp.pi)]
    if isinstance(function, sp.sin | sp.cos):
        inverse = sp.asin if isinstance(function, sp.sin) else sp.acos
        angle = inverse(value)
        mirrored = (
            -angle if inverse is sp.acos else (-sp.pi if angle.is_negative else sp.pi) - angle
        )
        if value.is_number and abs(value) == 1:
            return [_Root(angle)]
        limits = () if value == 0 else ((1 - value, inverse(1)), (1 + value, inverse(-1)))
        return [_Root(angle, limits), _Root(mirrored, limits)]
    if isinstance(function, sp.exp):
        return [_Root(sp.log(value), ((value, None),))] if value != 0 else []
    if isinstance(function, sp.log):
        return [_Root(sp.exp(value))]
    if isinstance(function, sp.sinh):
        return [_Root(sp.asinh(value))]
    if isinstance(function, sp.cosh) and not value.is_positive and value.is_number:
        return []
    if isinstance(function, sp.Abs):
        return [_Root(sign * value, ((value, sp.S.Zero),)) for sign in (1, -1)]
    if function.is_Pow and function.exp.is_number:
        return [_Root(value ** (1 / function.exp), ((value, None),))]
    raise Unsolved


def _by_tangent(factor: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """a tan x + b for a sin x + b cos x."""
    for sine in (wave for wave in factor.atoms(sp.sin) if wave.has(x)):
        cosine, tangent = sp.cos(*sine.args), sp.tan(*sine.args)
        a, b = factor.coeff(sine), factor.coeff(cosine)
        if a != 0 and b != 0 and Trial().is_zero(factor - a * sine - b * cosine):
            return a * tangent + b
    return factor
