"""Plans which results of some functions come from calls, so that a shape is emitted only once."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import sympy as sp

from cradle_sym.symbolic.renamings import Shapes, symbols_in

FEWEST_SHARING = 4  # fewer are as quick to write out, and easier to read so


class Call(NamedTuple):
    """It takes just the arguments that it reads, and gives the results at these `places`."""

    shape: Hashable
    arguments: list[sp.Symbol]
    value: sp.Tuple
    places: list[int]


def calls_of(
    functions: Iterable[tuple[Sequence[Any], Any, Sequence[Sequence[int]]]],
) -> list[list[Call]]:
    """For each function, given as its arguments, results and parts: none if it shares nothing.

    Otherwise they give all its results but the zeros.
    """
    shapes, functions = Shapes(), list(functions)

    def call(arguments: Sequence[Any], results: Any, places: Iterable[int]) -> Call:
        places = [place for place in places if results[place] is not sp.S.Zero]
        held = symbols_in(value := sp.Tuple(*(results[place] for place in places)))
        own = [x for x in arguments if x in held]
        return Call(shapes.key(value, own), own, value, places)

    wished = [[call(taken, given, part) for part in parts] for taken, given, parts in functions]
    counts = Counter(one.shape for calls in wished for one in calls)
    planned = []
    for (arguments, results, _), calls in zip(functions, wished, strict=True):
        calls = [one for one in calls if one.arguments and counts[one.shape] >= FEWEST_SHARING]
        if calls:
            others = set(range(len(results))).difference(*(one.places for one in calls))
            rest = call(arguments, results, sorted(others))
            calls += [rest] * bool(rest.places)
        planned.append(calls)
    return planned
