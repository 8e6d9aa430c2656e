"""Puts an expression in the form that a textbook would print. Nothing that runs comes this way.

`simplify` can take hours. Here every step has a limit, counted in terms and not in seconds, so
that a page is the same on any machine. Past a limit an expression stays as it is.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import sympy as sp

from cradle_sym.models.system.algebra.forms import (
    factored,
    fully_factored,
    grouped,
    length,
    nested,
    opaquely,
    product,
    shortest,
    terms,
)
from cradle_sym.models.system.algebra.trigonometry import (
    combined,
    is_wave,
    single_angles,
    without_squares,
    without_tangents,
)

_MOST_TERMS = 3000  # in one product, multiplied out
BUDGET = 40_000  # terms, for all that one Tidier multiplies out
_MOST_TO_CANCEL = 20  # terms of a sum in a fraction that is factored
_LONGEST_FRACTION = 240  # operations in one that is cancelled
_MOST_GROUPED = 3  # terms of a bracket that counts as a grouping
_LONGEST_GROUPED = 150  # operations in an expression that is also tried with its groupings whole
_PLAIN_DENOMINATOR = 12

Powers = dict[sp.Expr, sp.Expr]


class _TooLong(Exception):
    pass


class Tidier:
    """Collects by `rates`, then by `places`. The brackets of what was `written` are kept.

    With `decimals`, 981/100 comes out as 9.81.
    """

    def __init__(
        self,
        places: Iterable[Any],
        rates: Iterable[Any] = (),
        written: Iterable[Any] = (),
        decimals: bool = False,
        time: sp.Symbol | None = None,
    ) -> None:
        self.coords, self.rates, self.decimals = tuple(places), tuple(rates), decimals
        self.time, self.places = time, (*self.coords, *[time] * (time is not None))
        self.groupings = list(dict.fromkeys(map(_exact, _brackets(sp.Tuple(*written)))))
        self.budget = BUDGET

    def __call__(self, expr: Any) -> Any:
        if isinstance(expr, sp.MatrixBase):
            return expr.applyfunc(self)
        try:
            exact = _exact(expr)
            return self._as_given(shortest(*self._with_groupings(exact), self._collected(exact)))
        except _TooLong:
            return expr

    def ratio(self, above: sp.Expr, below: sp.Expr = sp.S.One) -> sp.Expr:
        """As one fraction, without the factors that are found to cancel."""
        whole = sp.S(above) / below
        if length(whole)[0] > _LONGEST_FRACTION:
            return whole
        return shortest(*map(self._cancelled, dict.fromkeys([whole, without_tangents(whole)])))

    def _cancelled(self, expr: sp.Expr) -> sp.Expr:
        powers = self.factors(expr)
        if 0 in powers:
            return sp.S.Zero
        try:
            return self._as_given(_multiplied(self._readable(powers)))
        except _TooLong:
            return expr

    def quotient(self, above: sp.Expr, below: sp.Expr = sp.S.One) -> sp.Expr:
        """As one fraction or term by term, whichever is shorter."""
        whole = self.ratio(above, below)
        if length(whole)[0] > _LONGEST_FRACTION // 2:
            return whole
        divisors = [base for base, power in _powers(whole) if power.is_negative]
        if any(x.is_Add for x in divisors):
            return shortest(whole, self._as_given(factored(_exact(self(above)))) / below)
        spread = self(whole)
        # A term for each force reads better than a fraction, and may be a little longer.
        forces = whole.has(*self.places, *self.rates) and not any(map(is_wave, divisors))
        return spread if length(spread)[0] <= length(whole)[0] + 3 * forces else whole

    def factors(self, expr: sp.Expr) -> Powers:
        """The power of each base, as far as they can be found. One of them may be a number."""
        powers: Powers = defaultdict(lambda: sp.S.Zero)
        exact = _exact(expr)
        try:
            if length(exact)[0] > _MOST_TERMS:
                raise _TooLong
            for base, power in _powers(opaquely(sp.together, exact)):
                whole = base.is_Add and power.is_Integer
                for part, times in self._irreducible(base) if whole else [(base, sp.S.One)]:
                    powers[part] += power * times
        except _TooLong:
            return dict(_powers(exact))
        return {base: power for base, power in powers.items() if power != 0}

    def common_factor(self, *sides: sp.Expr, moving: bool = False) -> sp.Expr:
        """The constant that divides every term; if `moving`, with any power of a place."""
        every = [term for side in sides if side != 0 for term in terms(side)]
        if not every:
            return sp.S.One
        numbers, rests = zip(*(term.as_coeff_Mul() for term in every), strict=True)
        factor = sp.gcd_list(numbers) if all(n.is_Rational for n in numbers) else sp.S.One
        powers = [rest.as_powers_dict() for rest in rests]
        for base in powers[0]:
            exponents = [sp.S(power.get(base, 0)) for power in powers]
            varies = base.has(*self.rates) or (base.has(*self.places) and not moving)
            if not varies and all(n.is_Integer for n in exponents):
                factor *= base ** max(min(exponents), 0)
        return abs(factor) if factor.is_number else factor

    def _with_groupings(self, expr: sp.Expr) -> list[sp.Expr]:
        """Collected with the user's brackets left closed, if it has any."""
        if not self.groupings or length(expr)[0] > _LONGEST_GROUPED:
            return []
        names = {part: sp.Dummy() for part in self.groupings}
        closed = {}
        for total in expr.atoms(sp.Add):  # SymPy spreads a number over a bracket
            number, rest = total.primitive()
            if total in names or rest in names or -rest in names:
                sign, part = (1, rest) if rest in names else (-1, -rest)
                closed[total] = names[total] if total in names else sign * number * names[part]
        if not closed:
            return []
        inner = Tidier(
            [*self.coords, *(x for part, x in names.items() if part.has(*self.coords))],
            [*self.rates, *(x for part, x in names.items() if part.has(*self.rates))],
            time=self.time,
        )
        return [inner(expr.xreplace(closed)).xreplace({x: part for part, x in names.items()})]

    def _irreducible(self, total: sp.Expr) -> list[tuple[sp.Expr, sp.Expr]]:
        """Each sum has one sign, so that it cancels with its negative."""
        opened, flat = self._expanded(total), self._flat(total)
        forms = [flat]
        if len(terms(opened)) <= _MOST_TO_CANCEL:
            opened = self._expanded(single_angles(opened))
            forms += [opened, *without_squares(opened)]
        choices = [_signed(fully_factored(form, _MOST_TO_CANCEL)) for form in dict.fromkeys(forms)]
        return min(choices, key=lambda parts: sum(length(x)[0] for x, _ in parts if x.is_Add))

    def _readable(self, powers: Powers) -> list[tuple[sp.Expr, sp.Expr]]:
        """a² − b² for (a − b)(a + b), and each sum collected."""
        sums = [x for x, power in powers.items() if x.is_Add and power.is_Integer]
        parts = [(x, power) for x, power in powers.items() if x not in sums]
        while sums:
            base = sums.pop()
            power = powers[base]
            for other in (x for x in sums if powers[x] == power and len(x.args) == 2):
                both = self._expanded(base * other) if len(base.args) == 2 else base * other
                if len(terms(both)) == 2 and not {base, -base, other, -other} & {*self.groupings}:
                    sums.remove(other)
                    base = both
                    break
            moving = base.has(*self.places, *self.rates)
            parts.append((shortest(*[self._collected(base)] * moving, nested(base)), power))
        return parts

    def _collected(self, expr: sp.Expr) -> sp.Expr:
        groups = grouped(self._flat(expr), lambda factor: factor.has(*self.rates))
        still = self._gathered(groups.pop(sp.S.One, sp.S.Zero))
        if all(speed.is_polynomial(*self.rates) for speed in groups):
            # k (x - y)² / 2 is best left as it was written.
            written = terms(expr.xreplace(dict.fromkeys(self.rates, sp.S.Zero)))
            if sp.count_ops(sp.Add(*written)) < 3 * sp.count_ops(still) + 3:
                still = shortest(still, sp.Add(*(opaquely(sp.factor_terms, x) for x in written)))
        return still + sp.Add(*(self._coefficient(c) * speed for speed, c in groups.items()))

    def _coefficient(self, expr: sp.Expr) -> sp.Expr:
        cancelled = [self.ratio(expr)] if expr.is_Add and expr.has(sp.tan, sp.cot) else []
        return shortest(factored(expr), self._gathered(expr), *cancelled)

    def _gathered(self, expr: sp.Expr) -> sp.Expr:
        """(m + M) g x for m g x + M g x, and k (x - y) for k x - k y."""
        keys = [self.places, *[self.coords] * (self.time is not None and expr.has(self.time))]
        return shortest(*(self._gathered_by(expr, key) for key in keys))

    def _gathered_by(self, expr: sp.Expr, places: tuple[sp.Symbol, ...]) -> sp.Expr:
        shapes: Powers = defaultdict(lambda: sp.S.Zero)
        for shape, constant in grouped(expr, lambda factor: factor.has(*places)).items():
            sign = -1 if constant.could_extract_minus_sign() else 1
            shapes[sign * constant] += sign * shape
        return sp.Add(*(product(factored(c), shape) for c, shape in shapes.items()))

    def _flat(self, expr: sp.Expr) -> sp.Expr:
        """Multiplied out, with the sines and cosines of like terms combined."""
        groups = grouped(self._expanded(expr), lambda factor: not is_wave(factor))
        return sp.Add(
            *(rest * term for rest, waves in groups.items() for term in terms(combined(waves)))
        )

    def _expanded(self, expr: sp.Expr) -> sp.Expr:
        """Unlike `expand`, it leaves denominators and the arguments of functions alone."""
        if expr.is_Add:
            return sp.Add(*map(self._expanded, expr.args))
        if expr.is_Pow and expr.base.is_Add and expr.exp.is_Integer and 0 < expr.exp <= 8:
            parts = [self._expanded(expr.base)] * int(expr.exp)
        elif expr.is_Mul and any(factor.as_base_exp()[0].is_Add for factor in expr.args):
            parts = sorted(map(self._expanded, expr.args), key=lambda part: len(terms(part)))
        else:
            return expr
        total = parts[0]
        for part in parts[1:]:
            count = len(terms(total)) * len(terms(part))
            if count > min(_MOST_TERMS, self.budget):
                raise _TooLong
            self.budget -= count
            total = sp.Add(*(a * b for a in terms(total) for b in terms(part)))
        return total

    def _as_given(self, expr: sp.Expr) -> sp.Expr:
        expr = self.oriented(expr)
        if not self.decimals:
            return expr
        expr = expr.replace(lambda part: part.is_Mul, _rescaled)
        odd = (x for x in expr.atoms(sp.Rational) if x.q > _PLAIN_DENOMINATOR or x.q in (5, 10))
        return expr.xreplace({x: sp.Float(x) for x in odd})

    def oriented(self, expr: sp.Expr) -> sp.Expr:
        """R − a where the user wrote that, and not a − R; and 1 − cos x."""
        if not (self.groupings or expr.has(sp.cos)):
            return expr
        if expr.is_Add:
            return sp.Add(*map(self.oriented, expr.args))
        parts = []
        for base, power in _powers(expr):
            turned = base.is_Add and power.is_Integer and base not in self.groupings
            if turned and (-base in self.groupings or isinstance(base + 1, sp.cos)):
                parts += [(-base, power), (sp.S.NegativeOne, power)]
            else:
                parts.append((self.oriented(base) if base.is_Add else base, power))
        return _multiplied(parts)


def _brackets(expr: sp.Basic) -> Iterator[sp.Expr]:
    """The short sums that stand as a factor or under a power, outside any function."""
    for part in expr.args if isinstance(expr, sp.Tuple | sp.Add | sp.Mul | sp.Pow) else ():
        if part.is_Add and (expr.is_Mul or expr.is_Pow) and len(part.args) <= _MOST_GROUPED:
            yield part
        yield from _brackets(part)


def _powers(expr: sp.Expr) -> list[tuple[sp.Expr, sp.Expr]]:
    return [(x.base, x.exp) if x.is_Pow else (x, sp.S.One) for x in sp.Mul.make_args(expr)]


def _multiplied(powers: Iterable[tuple[sp.Expr, sp.Expr]]) -> sp.Expr:
    """All at once, or SymPy would spread a number over a sum."""
    return sp.Mul(*(base**power for base, power in powers))


def _signed(expr: sp.Expr) -> list[tuple[sp.Expr, sp.Expr]]:
    """Its factors, with sin² x for (1 − cos x)(1 + cos x)."""
    powers: Counter[Any] = Counter()
    for base, power in _powers(expr):
        if base.is_Add and power.is_Integer and base.could_extract_minus_sign():
            base = -base
            powers[sp.S.NegativeOne] += power
        powers[base] += power
    for wave in sorted(expr.atoms(sp.sin, sp.cos), key=sp.default_sort_key):
        lower = wave - 1 if wave - 1 in powers else 1 - wave
        if (times := min(powers[lower], powers[wave + 1])) > 0:
            powers.subtract({lower: times, wave + 1: times})
            powers[(sp.sin if isinstance(wave, sp.cos) else sp.cos)(*wave.args)] += 2 * times
            powers[sp.S.NegativeOne] += times if lower == wave - 1 else 0
    return [(base, sp.S(power)) for base, power in powers.items() if power != 0]


def _exact(expr: sp.Expr) -> sp.Expr:
    """In floats, terms that should cancel would leave a trace."""
    return expr.xreplace({x: sp.Rational(str(x)) for x in expr.atoms(sp.Float)})


def _rescaled(whole: sp.Expr) -> sp.Expr:
    """Factoring clears decimals into long whole numbers. This takes them out of the brackets."""
    factors = []
    for base, power in (factor.as_base_exp() for factor in whole.args):
        size = max(abs(term.as_coeff_Mul()[0]) for term in terms(base))
        if base.is_Add and power.is_Integer and size > _PLAIN_DENOMINATOR:
            factors += [size**power, (base / size) ** power]
        else:
            factors.append(base**power)
    return sp.Mul(*factors)
