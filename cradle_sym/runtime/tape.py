"""A tape: the arithmetic of a function, recorded by calling it with numbers that trace themselves.

Generated formulas have no branches but `where`, so one call records them for all arguments. An
operation that is already on the tape is not recorded again.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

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


class Step(NamedTuple):
    """One operation, on the results of earlier steps. `detail` is a constant, or an index."""

    name: str
    operands: tuple[int, ...] = ()
    detail: Any = None


class Tape:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.stores: dict[tuple[int, int], int] = {}  # by argument and index: the step stored there
        self._numbers: dict[Step, Number] = {}
        self._constants: dict[float, Number] = {}

    def record(self, name: str, *operands: Any, detail: Any = None) -> "Number":
        step = Step(name, tuple(self.number(x).index for x in operands), detail)
        if (number := self._numbers.get(step)) is None:
            number = self._numbers[step] = Number(self, len(self.steps))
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

    def needed(self, results: Sequence[int]) -> list[int]:
        """The steps on which these depend, in order."""
        wanted = set(results)
        for index in range(max(wanted, default=-1), -1, -1):
            if index in wanted:
                wanted.update(self.steps[index].operands)
        return sorted(wanted)


class Pointer:
    """An argument that is an array. It reads as it was before the call."""

    def __init__(self, tape: Tape, argument: int) -> None:
        self.tape, self.argument = tape, argument

    def __getitem__(self, index: int) -> "Number":
        return self.tape.record("load", detail=(self.argument, index))

    def read(self, count: int) -> list["Number"]:
        return [self[index] for index in range(count)]

    def write(self, values: Sequence[Any], indices: Sequence[int] | None = None) -> None:
        for index, value in zip(indices or range(len(values)), values, strict=True):
            self.tape.stores[self.argument, index] = self.tape.number(value).index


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
        return self.tape.record("absolute", self)

    def __getitem__(self, _: tuple[()]) -> "Number":
        """Generated code takes the number out of NumPy's `where` with `[()]`."""
        return self

    def __bool__(self) -> bool:
        raise TypeError("a traced number has no value to branch on")

    def __array_ufunc__(self, function: np.ufunc, _: str, *operands: Any) -> "Number":
        """So generated code calls NumPy's functions as they are."""
        if function.__name__ in UFUNCS:
            return UFUNCS[function.__name__](*map(self.tape.number, operands))
        return self.tape.record(function.__name__, *operands)


def _binary(name: str, a: Number, b: Number) -> Number:
    """Zeros and ones fold away, which keeps a sparse matrix sparse."""
    tape, x, y = a.tape, a.value, b.value
    if name == "power" and y is not None and y.is_integer() and abs(y) <= MOST_MULTIPLIED:
        return _whole_power(a, int(y))
    if (name in ("add", "subtract") and y == 0) or (name in ("multiply", "divide") and y == 1):
        return a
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
