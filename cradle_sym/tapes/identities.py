"""Shorter formulas for a mass matrix and its forces, by the identities of the sine and cosine.

Lagrange's equations come unsimplified, and a series pays for every product of two moving factors.
A double pendulum has 37 such products as derived, and 12 once its terms are collected.

Multiplying out a difference can cost its digits. So only sums like the velocity of a point are
multiplied out, and two terms are joined only where their coefficients are exactly alike.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import isfinite, prod

from cradle_sym.tapes.tape import Number, Tape

MOST_TERMS = 50_000  # formed in all: about half a second
OTHER = {"sin": "cos", "cos": "sin"}

Monomial = tuple[int, ...]  # its factors' steps, in order
Sum = dict[Monomial, Fraction]


class _TooLongError(Exception):
    pass


def collected(tape: Tape, moving: set[int], numbers: Sequence[Number]) -> list[Number]:
    """Equal to `numbers`. The tape adds to `moving` the steps that vary, as it records them."""
    collector = _Collector(tape, moving)
    try:
        for index in tape.needed(numbers):
            collector.sums[index] = collector.sum_of(index)
    except _TooLongError:
        return list(numbers)
    return [collector.rebuilt(collector.sums[number.index]) for number in numbers]


class _Collector:
    def __init__(self, tape: Tape, moving: set[int]) -> None:
        self.tape, self.moving, self.formed = tape, moving, 0
        self.sums: dict[int, Sum] = {}

    def sum_of(self, index: int) -> Sum:
        name, operands, _ = self.tape.steps[index]
        value = self.tape[index].value
        if value is not None and isfinite(value):
            return {(): Fraction(value)} if value else {}
        if name == "negative":
            return self._total((x, -c) for x, c in self.sums[operands[0]].items())
        if name in ("add", "subtract") and index in self.moving:
            a, b = (self.sums[operand] for operand in operands)
            sign = 1 if name == "add" else -1
            return self._joined(self._total([*a.items(), *((x, sign * c) for x, c in b.items())]))
        if name == "multiply":
            pairs = product(*(self._factor(x, index).items() for x in operands))
            return self._joined(
                self._total((tuple(sorted(x + y)), c * d) for (x, c), (y, d) in pairs)
            )
        if name == "divide" and (by := self.tape[operands[1]].value) and isfinite(by):
            return self._total((x, c / Fraction(by)) for x, c in self.sums[operands[0]].items())
        return {(index,): Fraction(1)}

    def _factor(self, index: int, product: int) -> Sum:
        """A factor as its terms, or as one whole where multiplying it out might round."""
        terms = self.sums[index]
        scaled = not self.moving.issuperset(self.tape.steps[product].operands)
        if len(terms) < 2 or (scaled and any(map(self._waves, terms))) or self._is_velocity(terms):
            return terms
        return {(self.rebuilt(terms).index,): Fraction(1)}

    def _is_velocity(self, terms: Sum) -> bool:
        return all(any(map(self._is_rate, x)) for x in terms) and any(map(self._waves, terms))

    def _is_rate(self, index: int) -> bool:
        step = self.tape.steps[index]
        return step.name == "load" and step.detail[0] == "v"

    def _waves(self, monomial: Monomial) -> list[int]:
        """Its moving sines and cosines."""
        return [i for i in monomial if self.tape.steps[i].name in OTHER and i in self.moving]

    def _total(self, terms: Iterable[tuple[Monomial, Fraction]]) -> Sum:
        total: Sum = defaultdict(Fraction)
        for monomial, coefficient in terms:
            total[monomial] += coefficient
            self.formed += 1
            if self.formed > MOST_TERMS:
                raise _TooLongError
        return {x: c for x, c in total.items() if c}

    def _joined(self, terms: Sum) -> Sum:
        """With each pair of terms that an identity covers made one."""
        pending = list(terms)
        while pending:
            if (monomial := pending.pop()) in terms:
                for a, b in combinations(self._waves(monomial), 2):
                    if (new := self._join(terms, monomial, a, b)) is not None:
                        pending.append(new)
                        break
        return terms

    def _join(self, terms: Sum, monomial: Monomial, a: int, b: int) -> Monomial | None:
        """Its twin has a cosine for each of these two sines, and a sine for each cosine."""
        tape, rest = self.tape, Counter(monomial) - Counter((a, b))
        (f, (x,), _), (g, (y,), _) = tape.steps[a], tape.steps[b]
        swapped = [tape.apply(OTHER[name], tape[angle]).index for name, angle in ((f, x), (g, y))]
        twin, own = tuple(sorted([*rest.elements(), *swapped])), terms[monomial]
        if twin == monomial or abs(terms.get(twin, 0)) != abs(own):
            return None
        alike = terms[twin] == own
        if x == y and not alike:
            return None
        if f == g:  # cos x cos y ± sin x sin y
            name, apart, sign = "cos", alike, own if f == "cos" else terms[twin]
        else:  # sin x cos y ± cos x sin y
            name, apart, sign = "sin", not alike, own if f == "sin" else terms[twin]
        if x > y:
            x, y, sign = y, x, -sign if name == "sin" and apart else sign
        if x != y:
            rest[tape.apply(name, tape[x] - tape[y] if apart else tape[x] + tape[y]).index] += 1
        del terms[monomial], terms[twin]
        new = tuple(sorted(rest.elements()))
        if total := terms.pop(new, 0) + sign:
            terms[new] = total
        return new

    def rebuilt(self, terms: Sum) -> Number:
        """Rates are multiplied first, since their products recur."""
        tape, weights = self.tape, defaultdict[Monomial, Number](lambda: self.tape.number(0.0))
        for monomial, coefficient in terms.items():
            varying = sorted((i for i in monomial if i in self.moving), key=self._is_rate)
            fixed = (tape[i] for i in monomial if i not in self.moving)
            weights[tuple(reversed(varying))] += prod(fixed, start=tape.number(coefficient))
        parts = (
            prod(map(tape.__getitem__, x), start=tape.number(1.0)) * c for x, c in weights.items()
        )
        return sum(parts, tape.number(0.0))
