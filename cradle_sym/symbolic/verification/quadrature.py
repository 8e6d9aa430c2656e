"""Gauss quadrature over the unit interval."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.symbolic.verification.arithmetic import (
    NOTHING,
    OutOfRange,
    add,
    mp,
    multiply,
    size,
    subtract,
)

Nodes = Sequence[tuple[Any, Any]]  # places and weights
AGREEMENT = 1e-14

# By cost. A bent rule substitutes a cosine, which smooths a square root at either end.
_RULES = (
    (3, False),
    (5, False),
    (16, False),
    (16, True),
    (24, False),
    (26, True),
    (40, True),
    (64, True),
)


def weighted_sum(terms: Iterable[tuple[Any, Any]]) -> Any:
    return reduce(add, (multiply(value, weight) for value, weight in terms))


class Integral(NamedTuple):
    value: Any
    nodes: Nodes  # the fewest that give it to within AGREEMENT


def integrate(function: Callable[[Any], Any]) -> Integral:
    """By finer and finer rules, until one agrees with an earlier one."""
    found: list[tuple[Nodes, Any]] = []
    for count, bent in _RULES:
        nodes = _gauss(count, bent)
        values = [(function(x), weight) for x, weight in nodes]
        total, scale = weighted_sum(values), weighted_sum((size(x), w) for x, w in values)
        for coarse, other in found:
            if size(subtract(total, other)) <= AGREEMENT * scale + NOTHING:
                return Integral(total, coarse)
        found.append((nodes, total))
    raise OutOfRange("an integral does not converge")


@cache
def _gauss(count: int, bent: bool) -> Nodes:
    if bent:
        plain = _gauss(count, False)
        return [((1 - mp.cospi(u)) / 2, w * mp.pi / 2 * mp.sinpi(u)) for u, w in plain]
    nodes = []
    for guess in np.polynomial.legendre.leggauss(count)[0]:
        x = mp.mpf(float(guess))
        for _ in range(3):  # Newton's method, from 16 digits to about 60
            before, value = mp.mpf(1), x
            for n in range(2, count + 1):
                before, value = value, ((2 * n - 1) * x * value - (n - 1) * before) / n
            slope = count * (before - x * value) / (1 - x**2)
            x -= value / slope
        nodes.append(((1 + x) / 2, 1 / ((1 - x**2) * slope**2)))
    return nodes
