"""Functions that must stay above zero for as long as a Taylor series is followed."""

from collections.abc import Iterable
from sys import float_info

import numpy as np

from cradle_sym.tapes.analytic import SLOPES, AnalyticTape
from cradle_sym.tapes.tape import Number

OVERSHOOT = 4 * float_info.epsilon  # a step ends this far past a switch, so the next starts beyond
# A pole, a root or a narrow pulse may leave no trace in a series from afar. So a step goes only
# part of the way toward one, and the next looks again.
LEAST_SHARE = 0.125  # that a divisor or a radicand keeps
EXPONENT_SHARE, EXPONENT_SLACK = 0.75, 2.0


def dependencies(tape: AnalyticTape, results: Iterable[Number]) -> tuple[set[int], list[Number]]:
    """The steps whose series the results need, and the guards within which those series hold."""
    pending, found, guards = list(results), set[int](), dict[int, Number]()
    while pending:
        number = pending.pop()
        name = tape.steps[number.index].name
        if number.index in found or name == "frozen":
            continue
        found.add(number.index)
        operands = tape.operands(number)
        pending += operands
        if any(one.index in tape.moving for one in operands):
            new = [x for x in _guards(tape, name, number, *operands) if x.index in tape.moving]
            guards |= {guard.index: guard for guard in new}
            pending += new
            if name in SLOPES:
                pending += (part for pair in tape.chain(number) for part in pair)
    return found, list(guards.values())


def _guards(tape: AnalyticTape, name: str, y: Number, *x: Number) -> list[Number]:
    def rounding(*terms: Number) -> Number:
        return tape.number(OVERSHOOT * sum(abs(tape.frozen(term)) for term in terms))

    if name in ("less", "less_equal"):
        return [(2 * y - 1) * (x[1] - x[0]) + rounding(*x)]
    if name in ("equal", "not_equal"):  # only what starts equal can cease to be
        same = y if name == "equal" else 1 - y
        return [same * side * (x[0] - x[1]) + rounding(*x) for side in (1, -1)]
    if name == "floor":
        return [x[0] - y + rounding(*x), y + 1 - x[0] + rounding(*x)]
    if name == "arctan2":  # it jumps across the negative x axis
        return [tape.apply("where", x[1] < 0, (2 * (x[0] >= 0) - 1) * x[0], 1.0)]
    u = x[1] if name == "divide" else x[0]
    start = tape.frozen(u)
    if name == "sqrt":  # below zero, it is in a branch that is not taken
        return [tape.apply("where", start > 0, u - LEAST_SHARE * start, 1.0)]
    if name == "divide":
        return [np.sign(start) * (u - LEAST_SHARE * start)]
    if name == "power" and x[1].index in tape.moving:
        start = tape.frozen(u := x[1] * np.log(u))
    elif name not in ("exp", "sinh", "cosh", "tanh"):
        return []
    return [np.sign(start) * u - EXPONENT_SHARE * abs(start) + EXPONENT_SLACK]


def cleared(tape: AnalyticTape, gap: Number) -> Number:
    """A function with the gap's sign, and its value at the start, but without its root or divisor.

    A distance is singular where the centres meet, just beyond the impact. Its square is not.
    """
    if tape.steps[gap.index].name == "divide":
        top, bottom = tape.operands(gap)
        return top / tape.frozen(bottom)
    if (parts := _linear_in_root(tape, gap)) is None:
        return gap
    factor, root, rest = parts
    (square,) = tape.operands(root)
    slope = factor * abs(factor) / (abs(factor) * tape.frozen(root) + abs(rest))
    return tape.frozen(gap) + slope * (square - tape.frozen(square))


def _linear_in_root(tape: AnalyticTape, x: Number) -> tuple[Number, Number, Number] | None:
    """a, √w and c, if x is a √w + c and only w moves."""
    name, operands = tape.steps[x.index].name, tape.operands(x)
    moving = [one.index in tape.moving for one in operands]
    if name == "sqrt" and moving[0]:
        return tape.number(1.0), x, tape.number(0.0)
    if name not in ("add", "subtract", "multiply", "negative") or sum(moving) != 1:
        return None
    if (parts := _linear_in_root(tape, operands[moving.index(True)])) is None:
        return None
    factor, root, rest = parts
    other = tape.number(-1.0) if name == "negative" else operands[moving.index(False)]
    if name in ("multiply", "negative"):
        return factor * other, root, rest * other
    if name == "add":
        return factor, root, rest + other
    return (factor, root, rest - other) if moving[0] else (-factor, root, other - rest)
