"""Seeded values for whatever nothing is said of."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from cradle_sym.symbolic.verification.arithmetic import ONE, mp
from cradle_sym.symbolic.verification.dependence import Dependence
from cradle_sym.symbolic.verification.meanings import CLOCK, Variable

INDICES = 3  # an integer is drawn from 1 to this, and a `Summed` has as many terms
SIZES = (0.25, 2.0)  # of what is drawn: past a right angle, and short of a half turn


@dataclass
class Sample:
    """The values of what is free. Samples 2n and 2n + 1 have opposite signs throughout."""

    dependence: Dependence
    number: int
    small: frozenset[Variable] = frozenset()
    scale: Any = ONE  # of the small quantities and their rates
    redrawn: Counter[Variable] = field(default_factory=Counter)  # how often, to obey a limit
    branched: bool = False  # whether a value has depended on an integer or on a corner
    work: int = 0  # how many expressions have been evaluated
    _ends: "tuple[Sample, Sample, float] | None" = None
    _drawn: dict[Variable, Any] = field(default_factory=dict)

    def towards(self, other: "Sample", share: float) -> "Sample":
        """The sample that lies this `share` of the way to another."""
        return replace(self, _ends=(self, other, share), _drawn={})

    def draw(self, x: Variable) -> Any:
        if x not in self._drawn:
            self._drawn[x] = self._draw(x)
        return self._drawn[x]

    def function(self, function: Any, arguments: list[Any]) -> Any:
        """A function that is not specified, such as U(r), is some smooth one of that name."""
        lines = _slopes(function.name, len(arguments), self.number)
        above, below = (mp.fdot(line, [ONE, *arguments]) for line in lines)
        value = above / (1 + below * below)
        return 1 + value * value if function.is_positive else value

    def _draw(self, x: Variable) -> Any:
        symbol = x.symbol
        if self._ends:
            start, end, share = self._ends
            return start.draw(x) + (end.draw(x) - start.draw(x)) * share * (not symbol.is_integer)
        if x.order and symbol.is_Symbol:
            return ONE * (x == CLOCK.rate())
        key = f"{x.owner.title.en if x.owner else ''} {symbol.name} {x.order} {self.redrawn[x]}"
        if symbol.is_integer:
            self.branched = True
            values = random.Random(f"{key} {self.number // INDICES}").sample(
                range(INDICES), INDICES
            )
            return ONE + values[self.number % INDICES]  # neighbouring samples differ
        sign = random.Random(f"{key} sign {self.number // 2}").choice([-1, 1]) * (-1) ** self.number
        if not x.order and (symbol.is_nonnegative or symbol.is_nonpositive or x == CLOCK):
            sign = -1 if symbol.is_nonpositive else 1
        scale = self.scale if x._replace(order=0) in self.small else ONE
        return scale * sign * random.Random(f"{key} {self.number}").uniform(*SIZES)


@lru_cache(maxsize=1024)
def _slopes(name: str, arguments: int, sample: int) -> list[list[Any]]:
    chance = random.Random(f"{name} {sample}")
    return [[ONE * chance.uniform(-1.5, 1.5) for _ in range(arguments + 1)] for _ in range(2)]
