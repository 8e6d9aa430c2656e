"""A tape to take Taylor coefficients from: each step is analytic, or constant between switches."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from cradle_sym.tapes.identities import collected
from cradle_sym.tapes.tape import CONDITIONS, Number, Tape

STEPWISE = CONDITIONS | {"floor", "frozen"}  # "frozen" keeps the value from the start of the step
PER_BODY = ("q", "v", "body", "item")

# The partial derivatives, from the result y and the operands.
SLOPES: dict[str, Callable[..., tuple[Any, ...]]] = {
    "sin": lambda y, u: (np.cos(u),),
    "cos": lambda y, u: (-np.sin(u),),
    "tan": lambda y, u: (1 + y * y,),
    "exp": lambda y, u: (y,),
    "log": lambda y, u: (1 / u,),
    "sinh": lambda y, u: (np.cosh(u),),
    "cosh": lambda y, u: (np.sinh(u),),
    "tanh": lambda y, u: (1 - y * y,),
    "arcsin": lambda y, u: (1 / np.sqrt(1 - u * u),),
    "arccos": lambda y, u: (-1 / np.sqrt(1 - u * u),),
    "arctan": lambda y, u: (1 / (1 + u * u),),
    "arcsinh": lambda y, u: (1 / np.sqrt(u * u + 1),),
    "arccosh": lambda y, u: (1 / np.sqrt(u * u - 1),),
    "arctanh": lambda y, u: (1 / (1 - u * u),),
    "arctan2": lambda y, u, x: (x / (u * u + x * x), -u / (u * u + x * x)),
    "power": lambda y, u, n: (n * y / u, y * np.log(u)),
}
BRANCHES: dict[str, Callable[..., Any]] = {
    "absolute": lambda u: np.where(u < 0, -u, u),
    "sign": lambda u: (u > 0) - (u < 0),
    "maximum": lambda a, b: np.where(a < b, b, a),
    "minimum": lambda a, b: np.where(b < a, b, a),
    "ceil": lambda u: -np.floor(-u),
    "remainder": lambda a, b: a - b * np.floor(a / b),
}


class AnalyticTape(Tape):
    """In a row of bodies, a step on the next body's values becomes "next" of that on its own.

    So a lane works out each body's sines once, for the gaps on both its sides.
    """

    def __init__(self, sizes: Mapping[str, int]) -> None:
        """`sizes` says how much of each array belongs to one body, if there is a row of them."""
        super().__init__()
        self.sizes = sizes
        self.moving: set[int] = set()  # the steps that change within a step of the integrator
        self.per_body: set[int] = set()
        self.paired: set[int] = set()  # those that need a next body

    def record(self, name: str, *operands: Any, detail: Any = None) -> Number:
        x = [self.number(operand) for operand in operands]
        if name in BRANCHES and any(one.index in self.moving for one in x):
            return self.number(BRANCHES[name](*x))
        own = [self.steps[one.index] for one in x if one.index in self.per_body]
        if own and name != "next" and all(step.name == "next" for step in own):
            x = [self.operands(one)[0] if one.index in self.per_body else one for one in x]
            if name in ("add", "multiply"):
                x.sort(key=lambda one: one.index)
            return self.record("next", self.record(name, *x, detail=detail))
        number, indices = super().record(name, *x, detail=detail), {one.index for one in x}
        source = detail[0] if name == "load" else detail if name == "argument" else None
        if source in ("t", "q", "v") or (name not in STEPWISE and indices & self.moving):
            self.moving.add(number.index)
        if source in PER_BODY or own:
            self.per_body.add(number.index)
        if name == "next" or indices & self.paired:
            self.paired.add(number.index)
        return number

    def apply(self, name: str, *operands: Any) -> Number:
        return self.record(name, *operands) if name in SLOPES else super().apply(name, *operands)

    def load(self, array: str, index: int) -> Number:
        if index >= self.sizes.get(array, index + 1):
            return self.record("next", super().load(array, index - self.sizes[array]))
        return super().load(array, index)

    def solve(self, lower: Sequence[Any], right: Sequence[Any]) -> list[Number]:
        given = [self.number(x) for x in (*lower, *right)]
        entries = min(given, collected(self, self.moving, given), key=self._cost)
        solved = self.record("solution", *entries, detail=len(right))
        return [self.record("item", solved, detail=i) for i in range(len(right))]

    def _cost(self, numbers: Sequence[Number]) -> int:
        return self.products(self.needed(numbers)) + 2 * sum(
            x.index in self.moving for x in numbers
        )

    def products(self, steps: Iterable[int]) -> int:
        """How many products of two series these steps take, which is most of their cost."""
        count = 0
        for index in self.moving.intersection(steps):
            name, operands, detail = self.steps[index]
            varying = [operand in self.moving for operand in operands]
            if name == "solution":
                count += 2 * sum(varying[:-detail])
            elif name in ("multiply", "divide"):
                count += varying[1] and (varying[0] or name == "divide")
            else:
                count += name in SLOPES or name == "sqrt"
        return count

    def operands(self, number: Number) -> list[Number]:
        return [self[index] for index in self.steps[number.index].operands]

    def frozen(self, number: Number) -> Number:
        return self.record("frozen", number) if number.index in self.moving else number

    def chain(self, number: Number) -> list[tuple[Number, Number]]:
        """For a function of `SLOPES`: the derivative by each operand that moves, and its rate."""
        operands = self.operands(number)
        slopes = SLOPES[self.steps[number.index].name](number, *operands)
        return [
            (self.number(slope), self.record("rate", operand))
            for slope, operand in zip(slopes, operands, strict=True)
            if operand.index in self.moving
        ]
