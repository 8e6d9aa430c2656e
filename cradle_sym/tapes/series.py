"""Taylor coefficients of every step of a tape, order by order, recorded on a second tape.

They are those of a polynomial in x = (time since the start of the step) / span.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from cradle_sym.engine.workspace import TERMS
from cradle_sym.runtime.ldl import substitute
from cradle_sym.runtime.structs import LANES
from cradle_sym.tapes.analytic import SLOPES, AnalyticTape
from cradle_sym.tapes.convolutions import place_of
from cradle_sym.tapes.tape import UFUNCS, Number, Tape

State = Mapping[int, tuple[Number, Number]]  # by its step: an entry's start, and its rate


class Series(ABC):
    """The recurrences. A subclass says where the coefficients of the lower orders are kept."""

    def __init__(self, source: AnalyticTape, needed: set[int], state: State, out: Tape) -> None:
        self.source, self.state, self.out = source, state, out
        self.steps = sorted(needed & source.moving)
        self.zero, self.span = out.number(0.0), out.argument("span")
        self.starts = {index: start for index, (start, _) in state.items()}
        self.factors: dict[int, Any] = {}
        self.solutions: dict[int, list[Number]] = {}
        for index in source.needed([source[index] for index in needed]):
            if index not in self.starts:
                self.starts[index] = self._start(index)

    @abstractmethod
    def before(self, index: int) -> Number:
        """The coefficient of the order below the present one."""

    @abstractmethod
    def inner(self, a: int, b: int) -> Number:
        """The present order of a product, without the two terms that hold a start."""

    def _start(self, index: int) -> Number:
        name, operands, detail = self.source.steps[index]
        x, out = [self.starts[operand] for operand in operands], self.out
        if name == "constant":
            return out.number(float.fromhex(detail))
        if name == "frozen":
            return x[0]
        if name == "rate":  # x times the derivative by x
            return self.zero
        if name == "solution":
            self.factors[index] = out.factors(x[:-detail], detail)
            return self._solve(index, x[-detail:])
        if name == "item":
            return self.solutions[operands[0]][detail]
        if name in UFUNCS:
            return out.number(UFUNCS[name](*x))
        return out.record(name, *x, detail=detail) if detail is not None else out.apply(name, *x)

    def _solve(self, index: int, right: list[Number]) -> Number:
        x: Any = right
        substitute(self.factors[index], len(x), x)
        self.solutions[index] = x
        return self.zero

    def order(self, k: Any) -> dict[int, Number]:
        """The coefficients of an order above zero, by step."""
        self.k, self.inverse, self.now = k, 1.0 / k, dict[int, Number]()
        for index in self.steps:
            self.now[index] = self._coefficient(index)
        return self.now

    def integral(self, rate: int) -> Number:
        return self.out.number(self.span * self.inverse * self.before(rate))

    def _of(self, index: int) -> Number:
        return self.now.get(index, self.zero)

    def _product(self, a: int, b: int, of_a: Number, of_b: Number) -> Number:
        """`of_a` and `of_b` are their present coefficients, or zero to leave that term out."""
        both = a in self.source.moving and b in self.source.moving
        total = self.inner(a, b) if both else self.zero
        if a == b:
            return total + (2 * self.starts[a]) * of_a
        return total + self.starts[a] * of_b + of_a * self.starts[b]

    def _coefficient(self, index: int) -> Number:
        if index in self.state:
            return self.integral(self.state[index][1].index)
        name, operands, detail = self.source.steps[index]
        x, start, zero = [self._of(operand) for operand in operands], self.starts, self.zero
        if name in ("add", "subtract"):
            return self.out.number(UFUNCS[name](*x))
        if name == "negative":
            return -x[0]
        if name == "multiply":
            return self._product(operands[0], operands[1], x[0], x[1])
        if name == "divide":
            return (x[0] - self._product(operands[1], index, x[1], zero)) * (1 / start[operands[1]])
        if name == "sqrt":
            return (x[0] - self.inner(index, index)) * (0.5 / start[index])
        if name == "where":
            return self.out.apply("where", start[operands[0]], x[1], x[2])
        if name == "next":
            return x[0] if x[0].value is not None else self.out.record("next", x[0])
        if name == "rate":
            return x[0] * self.k
        if name == "solution":
            return self._solution(index, operands, detail)
        if name == "item":
            return self.solutions[operands[0]][detail]
        assert name in SLOPES, name
        total = zero
        for slope, rate in self.source.chain(self.source[index]):
            of_rate = self._of(self.source.steps[rate.index].operands[0]) * self.k
            total += self._product(slope.index, rate.index, zero, of_rate)
        return total * self.inverse

    def _solution(self, index: int, operands: tuple[int, ...], n: int) -> Number:
        """M a = f needs only M's start factorised: its later terms go to the right-hand side."""
        source, right = self.source, [self._of(operand) for operand in operands[-n:]]
        items = [source.record("item", source[index], detail=j).index for j in range(n)]
        for i in range(n):
            for j in range(n):
                entry = operands[max(i, j) * (max(i, j) + 1) // 2 + min(i, j)]
                right[i] -= self._product(entry, items[j], self._of(entry), self.zero)
        return self._solve(index, right)


class Unrolled(Series):
    """Every order has its own code, in which zeros fold away."""

    def __init__(self, source: AnalyticTape, needed: set[int], state: State, out: Tape) -> None:
        super().__init__(source, needed, state, out)
        self.orders = [self.starts]

    def order(self, k: int) -> dict[int, Number]:
        self.orders.append(super().order(k))
        return self.now

    def before(self, index: int) -> Number:
        return self.orders[self.k - 1].get(index, self.zero)

    def inner(self, a: int, b: int) -> Number:
        k, orders, terms = self.k, self.orders, self._terms()
        if a != b:
            return self._dot([(orders[j][a], orders[k - j][b]) for j in terms])
        half = self._dot([(orders[j][a], orders[k - j][a]) for j in terms if 2 * j < k])
        return 2 * half + (orders[k // 2][a] ** 2 if k % 2 == 0 else 0)

    def _terms(self) -> list[int]:
        """From the middle outward, so that the newest coefficients are needed last."""
        return sorted(range(1, self.k), key=lambda j: abs(2 * j - self.k))

    def _dot(self, pairs: list[tuple[Number, Number]]) -> Number:
        factors = [x for a, b in pairs if a.value != 0 and b.value != 0 for x in (a, b)]
        return self.out.record("dot", *factors) if factors else self.zero


class Packed(Unrolled):
    """For one body. Single sums would wait for their loads, so `LANES` are taken at a time."""

    def __init__(self, source: AnalyticTape, needed: set[int], state: State, out: Tape) -> None:
        super().__init__(source, needed, state, out)
        self.products: list[tuple[int, int]] = []  # which the first order finds

    def inner(self, a: int, b: int) -> Number:
        if self.k == 1:
            self.products += [(a, b)] * ((a, b) not in self.products)
            return self.zero
        block, lane = divmod(self.products.index((a, b)), LANES)
        left, right = zip(*self.products[LANES * block : LANES * (block + 1)], strict=True)
        factors = [
            self.out.record("pack", *(self.orders[order][index] for index in side))
            for j in self._terms()
            for side, order in ((left, j), (right, self.k - j))
        ]
        return self.out.record("lane", self.out.record("dots", *factors), detail=lane)


class Looped(Series):
    """One piece of code for every order. The coefficients that it reads again lie in memory.

    The array "before" has those of the order below, and "sums" is that of `convolutions`.
    """

    def __init__(self, source: AnalyticTape, needed: set[int], state: State, out: Tape) -> None:
        super().__init__(source, needed, state, out)
        self.rates: dict[int, int] = {}  # by step: its place in "before"
        self.products: dict[tuple[int, int], int] = {}  # by the steps of the factors

    def before(self, index: int) -> Number:
        return self.out.load("before", TERMS * self.rates.setdefault(index, len(self.rates)))

    def inner(self, a: int, b: int) -> Number:
        return self.out.load("sums", place_of(self.products.setdefault((a, b), len(self.products))))
