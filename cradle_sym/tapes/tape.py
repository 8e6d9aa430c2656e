"""A tape: the arithmetic of a function, recorded by calling it with numbers that trace themselves.

Generated formulas have no branches but `where`, so one call records them for all arguments. An
operation that is already on the tape is not recorded again.
"""

import operator
from collections.abc import Callable, Container, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.runtime.ldl import factorise, substitute
from cradle_sym.tapes import trigonometry

UFUNCS = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "power": operator.pow,
    "remainder": operator.mod,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "equal": operator.eq,
    "not_equal": operator.ne,
}
CONDITIONS = frozenset({"less", "less_equal", "equal", "not_equal", "and", "or", "xor"})
MOST_MULTIPLIED = 1 << 16  # a greater whole power is left to the C library
MOST_SOLVING_STEPS = 3000  # for a linear system: a loop compiles sooner than more


class Step(NamedTuple):
    """One operation, on the results of earlier steps. `detail` is a constant, or an index."""

    name: str
    operands: tuple[int, ...] = ()
    detail: Any = None


class Tape:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.numbers: dict[Step, Number] = {}
        self._constants: dict[float, Number] = {}

    def record(self, name: str, *operands: Any, detail: Any = None) -> "Number":
        step = Step(name, tuple(self.number(x).index for x in operands), detail)
        if (number := self.numbers.get(step)) is None:
            number = self.numbers[step] = Number(self, len(self.steps))
            self.steps.append(step)
        return number

    def number(self, x: Any) -> "Number":
        if isinstance(x, Number):
            return x
        value = float(x)
        if (number := self._constants.get(value)) is None:
            number = self._constants[value] = self.record("constant", detail=value.hex())
            number.value = value
        return number

    def apply(self, name: str, *operands: Any) -> "Number":
        """A function by NumPy's name for it."""
        first = self.number(operands[0])
        if name in ("sin", "cos"):
            return self.number(getattr(trigonometry, name)(first))
        if name == "where" and first.value is not None:
            return self.number(operands[1] if first.value else operands[2])
        return self.record(name, *operands)

    def load(self, array: str, index: int) -> "Number":
        """An entry of an array, as it was before the call."""
        return self.record("load", detail=(array, index))

    def read(self, array: str, count: int) -> list["Number"]:
        return [self.load(array, index) for index in range(count)]

    def argument(self, name: str) -> "Number":
        return self.record("argument", detail=name)

    def solve(self, lower: Sequence[Any], right: Sequence[Any]) -> list["Number"]:
        """A symmetric system, from its lower triangle by rows."""
        n, before = len(right), len(self.steps)
        if sum(self.number(entry).value != 0 for entry in lower) <= MOST_SOLVING_STEPS:
            x: Any = [self.number(entry) for entry in right]
            substitute(self.factors(lower, n), n, x)
            if len(self.steps) - before <= MOST_SOLVING_STEPS:
                return list(x)
        solved = self.record("solution", *lower, *right, detail=n)
        return [self.record("item", solved, detail=i) for i in range(n)]

    def factors(self, lower: Sequence[Any], n: int) -> Any:
        """As `ldl.factorise` leaves them."""
        entries = map(self.number, lower)
        matrix: Any = [next(entries) if j <= i else None for i in range(n) for j in range(n)]
        factorise(matrix, n)
        return matrix

    def needed(self, results: Iterable["Number"], known: Container[int] = ()) -> list[int]:
        """The steps on which these depend, in order, short of those that are `known`."""
        pending, found = [number.index for number in results], set[int]()
        while pending:
            if (index := pending.pop()) not in found and index not in known:
                found.add(index)
                pending += self.steps[index].operands
        return sorted(found)

    def __getitem__(self, index: int) -> "Number":
        return self.numbers[self.steps[index]]


def _operator(name: str, swapped: bool = False) -> Callable[["Number", Any], "Number"]:
    def method(self: "Number", other: Any) -> "Number":
        pair = self, self.tape.number(other)
        return _binary(name, *(pair[::-1] if swapped else pair))

    return method


class Number:
    """The result of a step. A condition counts as 1 or 0."""

    __slots__ = ("index", "tape", "value")

    def __init__(self, tape: Tape, index: int) -> None:
        self.tape, self.index = tape, index
        self.value: float | None = None  # if it is a constant

    __add__, __radd__ = _operator("add"), _operator("add", True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", True)
    __pow__, __rpow__ = _operator("power"), _operator("power", True)
    __mod__, __rmod__ = _operator("remainder"), _operator("remainder", True)
    __lt__, __gt__ = _operator("less"), _operator("less", True)
    __le__, __ge__ = _operator("less_equal"), _operator("less_equal", True)
    __eq__, __ne__ = _operator("equal"), _operator("not_equal")  # type: ignore[assignment]
    __and__ = __rand__ = _operator("and")
    __or__ = __ror__ = _operator("or")
    __xor__ = __rxor__ = _operator("xor")

    def __neg__(self) -> "Number":
        value = self.value
        return self.tape.record("negative", self) if value is None else self.tape.number(-value)

    def __abs__(self) -> "Number":
        return self.tape.apply("absolute", self)

    def __getitem__(self, _: tuple[()]) -> "Number":
        """Generated code takes the number out of NumPy's `where` with `[()]`."""
        return self

    def __bool__(self) -> bool:
        raise TypeError("a traced number has no value to branch on")

    def __array_ufunc__(self, function: np.ufunc, _: str, *operands: Any) -> "Number":
        """So generated code calls NumPy's functions as they are."""
        if function.__name__ in UFUNCS:
            return UFUNCS[function.__name__](*map(self.tape.number, operands))
        return self.tape.apply(function.__name__, *operands)

    def __array_function__(self, function: Any, _: Any, operands: Any, __: Any) -> "Number":
        return self.tape.apply("where", *operands) if function is np.where else NotImplemented


def _binary(name: str, a: Number, b: Number) -> Number:
    """Zeros and ones fold away, which keeps a sparse matrix sparse."""
    tape, x, y = a.tape, a.value, b.value
    if name == "power" and y is not None and y.is_integer() and abs(y) <= MOST_MULTIPLIED:
        return _whole_power(a, int(y))
    if (name in ("add", "subtract") and y == 0) or (name in ("multiply", "divide") and y == 1):
        return a
    if name == "subtract" and x == 0:
        return -b
    if (name == "add" and x == 0) or (name == "multiply" and x == 1):
        return b
    if name == "multiply" and 0 in (x, y):
        return tape.number(0.0)
    if x is not None and y is not None and name in UFUNCS:
        with np.errstate(all="ignore"):
            return tape.number(getattr(np, name)(x, y))
    if name in ("add", "multiply") and b.index < a.index:
        a, b = b, a
    return tape.record(name, a, b)


def _whole_power(x: Number, exponent: int) -> Number:
    if exponent < 0:
        return 1.0 / _whole_power(x, -exponent)
    if exponent < 2:
        return x if exponent else x.tape.number(1.0)
    half = _whole_power(x, exponent // 2)
    return half * half * x if exponent % 2 else half * half
