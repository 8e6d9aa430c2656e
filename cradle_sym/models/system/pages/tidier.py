"""Puts an expression in the form that a textbook would print. Nothing that runs comes this way.

`simplify` can take hours. Here every step has a limit, counted in terms and not in seconds, so
that a page is the same on any machine. Past a limit an expression stays as it is.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import sympy as sp

_MOST_TERMS = 3000  # in one product, multiplied out
_BUDGET = 40_000  # terms, for all that one Tidier multiplies out
_MOST_TO_FACTOR = 12  # terms
_MOST_WAVES = 6  # sines and cosines in a product that is turned into a sum
_PLAIN_DENOMINATOR = 12


class _TooLong(Exception):
    pass


class Tidier:
    """Collects by `rates`, then by `places`. With `decimals`, 981/100 comes out as 9.81."""

    def __init__(self, places: Iterable[Any], rates: Iterable[Any], decimals: bool) -> None:
        self.places, self.rates, self.decimals = tuple(places), tuple(rates), decimals
        self._budget = _BUDGET

    def __call__(self, expr: Any) -> Any:
        if isinstance(expr, sp.MatrixBase):
            return expr.applyfunc(self)
        try:
            return self._as_given(self._collected(_exact(expr)))
        except _TooLong:
            return expr

    def ratio(self, above: sp.Expr, below: sp.Expr) -> sp.Expr:
        """The fraction, without the factors that are found to cancel."""
        try:
            top, bottom = (
                _factored(self._flat(side))
                for side in sp.together(_exact(above) / _exact(below)).as_numer_denom()
            )
        except _TooLong:
            return above / below
        return self._as_given(top / bottom)

    def common_factor(self, *sides: sp.Expr) -> sp.Expr:
        """The constant that divides every term."""
        terms = [term for side in sides if side != 0 for term in sp.Add.make_args(side)]
        numbers, rests = zip(*(term.as_coeff_Mul() for term in terms), strict=True)
        factor = sp.gcd_list(numbers) if all(n.is_Rational for n in numbers) else sp.S.One
        powers = [rest.as_powers_dict() for rest in rests]
        for base in powers[0]:
            exponents = [sp.S(power.get(base, 0)) for power in powers]
            if not base.has(*self.places, *self.rates) and all(n.is_Integer for n in exponents):
                factor *= base ** max(min(exponents), 0)
        return abs(factor) if factor.is_number else factor

    def _collected(self, expr: sp.Expr) -> sp.Expr:
        groups = _grouped(self._flat(expr), lambda factor: factor.has(*self.rates))
        still = self._gathered(groups.pop(sp.S.One, sp.S.Zero))
        if all(speed.is_polynomial(*self.rates) for speed in groups):
            # k (x - y)² / 2 is best left as it was written.
            written = sp.Add.make_args(expr.xreplace(dict.fromkeys(self.rates, sp.S.Zero)))
            if sp.count_ops(sp.Add(*written)) < 3 * sp.count_ops(still) + 3:
                still = _shortest(still, sp.Add(*map(sp.factor_terms, written)))
        return still + sp.Add(*(self._coefficient(c) * speed for speed, c in groups.items()))

    def _coefficient(self, expr: sp.Expr) -> sp.Expr:
        return _shortest(_factored(expr), self._gathered(expr))

    def _gathered(self, expr: sp.Expr) -> sp.Expr:
        """(m + M) g x for m g x + M g x, and k (x - y) for k x - k y."""
        shapes: dict[sp.Expr, sp.Expr] = defaultdict(lambda: sp.S.Zero)
        for shape, constant in _grouped(expr, lambda factor: factor.has(*self.places)).items():
            sign = -1 if constant.could_extract_minus_sign() else 1
            shapes[sign * constant] += sign * shape
        return sp.Add(*(_product(_factored(c), shape) for c, shape in shapes.items()))

    def _flat(self, expr: sp.Expr) -> sp.Expr:
        """Multiplied out, with the sines and cosines of like terms combined."""
        groups = _grouped(self._expanded(expr), lambda factor: not _is_wave(factor))
        return sp.Add(
            *(rest * term for rest, waves in groups.items() for term in _terms(_combined(waves)))
        )

    def _expanded(self, expr: sp.Expr) -> sp.Expr:
        """Unlike `expand`, it leaves denominators and the arguments of functions alone."""
        if expr.is_Add:
            return sp.Add(*map(self._expanded, expr.args))
        if expr.is_Pow and expr.base.is_Add and expr.exp.is_Integer and 0 < expr.exp <= 8:
            parts = [self._expanded(expr.base)] * int(expr.exp)
        elif expr.is_Mul and any(factor.as_base_exp()[0].is_Add for factor in expr.args):
            parts = sorted(map(self._expanded, expr.args), key=lambda part: len(_terms(part)))
        else:
            return expr
        total = parts[0]
        for part in parts[1:]:
            count = len(_terms(total)) * len(_terms(part))
            if count > min(_MOST_TERMS, self._budget):
                raise _TooLong
            self._budget -= count
            total = sp.Add(*(a * b for a in _terms(total) for b in _terms(part)))
        return total

    def _as_given(self, expr: sp.Expr) -> sp.Expr:
        if not self.decimals:
            return expr
        expr = expr.replace(lambda part: part.is_Mul, _rescaled)
        odd = (x for x in expr.atoms(sp.Rational) if x.q > _PLAIN_DENOMINATOR or x.q in (5, 10))
        return expr.xreplace({x: sp.Float(x) for x in odd})


def _terms(expr: sp.Expr) -> tuple[sp.Expr, ...]:
    return tuple(sp.Add.make_args(expr))


def _exact(expr: sp.Expr) -> sp.Expr:
    """In floats, terms that should cancel would leave a trace."""
    return expr.xreplace({x: sp.Rational(str(x)) for x in expr.atoms(sp.Float)})


def _rescaled(product: sp.Expr) -> sp.Expr:
    """Factoring clears decimals into long whole numbers. This takes them out of the brackets."""
    factors = []
    for base, power in (factor.as_base_exp() for factor in product.args):
        size = max(abs(term.as_coeff_Mul()[0]) for term in _terms(base))
        if base.is_Add and power.is_Integer and size > _PLAIN_DENOMINATOR:
            factors += [size**power, (base / size) ** power]
        else:
            factors.append(base**power)
    return sp.Mul(*factors)


def _shortest(*forms: sp.Expr) -> sp.Expr:
    return min(dict.fromkeys(forms), key=_length) if len(set(forms)) > 1 else forms[0]


def _length(expr: sp.Expr) -> tuple[int, int]:
    return int(sp.count_ops(expr)), len(_terms(expr))


def _product(constant: sp.Expr, shape: sp.Expr) -> sp.Expr:
    return -constant * -shape if shape.could_extract_minus_sign() else constant * shape


def _grouped(expr: sp.Expr, in_key: Callable[[sp.Expr], bool]) -> dict[sp.Expr, sp.Expr]:
    """For each product of the factors that `in_key` picks, the sum of what multiplies it."""
    groups = defaultdict(list)
    for term in _terms(expr):
        key: list[sp.Expr] = []
        rest: list[sp.Expr] = []
        for factor in sp.Mul.make_args(term):
            (key if in_key(factor) and not factor.is_Number else rest).append(factor)
        groups[sp.Mul(*key)].append(sp.Mul(*rest))
    return {key: sp.Add(*rests) for key, rests in groups.items()}


@lru_cache(maxsize=1024)
def _factored(expr: sp.Expr) -> sp.Expr:
    if not expr.is_Add:
        return expr
    plain = sp.factor_terms(expr)
    sums = [factor for factor in sp.Mul.make_args(plain) if factor.is_Add]
    if len(expr.args) > _MOST_TO_FACTOR or not any(part.has(sp.Pow, sp.Function) for part in sums):
        return plain
    if any(abs(x.exp) > 8 for x in expr.atoms(sp.Pow) if x.exp.is_Number):
        return plain
    # Stand-ins keep `factor` out of the arguments of functions.
    hidden = {f: sp.Dummy() for f in sorted(expr.atoms(sp.Function), key=sp.default_sort_key)}
    full = sp.factor(expr.xreplace(hidden)).xreplace({x: f for f, x in hidden.items()})
    return _shortest(full, plain)


def _is_wave(factor: sp.Expr) -> bool:
    base, power = factor.as_base_exp()
    return isinstance(base, sp.sin | sp.cos) and bool(power.is_Integer and power > 0)


@lru_cache(maxsize=1024)
def _combined(waves: sp.Expr) -> sp.Expr:
    """The shortest form of a polynomial in sines and cosines."""
    if not waves.is_Add or len(waves.args) > 64:
        return waves
    forms = [waves, sp.Add(*map(_as_sum, waves.args))]
    for one, other in ((sp.sin, sp.cos), (sp.cos, sp.sin)):
        squares = {
            x: x.base ** (x.exp % 2) * (1 - other(*x.base.args) ** 2) ** (x.exp // 2)
            for x in waves.atoms(sp.Pow)
            if isinstance(x.base, one) and _is_wave(x) and x.exp <= _MOST_WAVES
        }
        if 0 < len(squares) <= _MOST_WAVES:
            forms.append(sp.expand_mul(sp.expand_multinomial(waves.xreplace(squares))))
    return _shortest(*forms)


def _as_sum(term: sp.Expr) -> sp.Expr:
    """A product of sines and cosines, by those of the sums and differences of their angles."""
    number, product = term.as_coeff_Mul()
    powers = product.as_powers_dict()
    if product == 1 or sum(powers.values()) > _MOST_WAVES:
        return term
    total = number
    for wave in (wave for wave, power in powers.items() for _ in range(power)):
        parts = (part.as_independent(sp.sin, sp.cos, as_Add=False) for part in _terms(total))
        total = sp.Add(*(n * x for n, other in parts for x in _terms(_times(other, wave))))
    return total


def _times(first: sp.Expr, second: sp.Expr) -> sp.Expr:
    if not isinstance(first, sp.sin | sp.cos):
        return first * second
    if isinstance(first, sp.cos) and isinstance(second, sp.sin):
        first, second = second, first
    plus, minus = first.args[0] + second.args[0], first.args[0] - second.args[0]
    if first.func != second.func:
        return (sp.sin(plus) + sp.sin(minus)) / 2
    return (sp.cos(minus) + (1 if isinstance(first, sp.cos) else -1) * sp.cos(plus)) / 2
