"""Newton's method, for the unknowns that given equations fix."""

from collections.abc import Callable
from typing import Any

from cradle_sym.symbolic.verification.arithmetic import NOTHING, STEP, OutOfRange, Unevaluable, mp

MOST_STEPS = 30
SOLVED = mp.mpf(10) ** -70  # a solution may be differentiated in its turn


def root(misses: Callable[[Any], list[Any]], guess: list[Any]) -> list[Any]:
    """Where all the misses vanish. There may be more of them than unknowns."""
    values, miss, slopes = mp.matrix(guess), mp.matrix(misses(guess)), None
    if len(miss) < len(guess):
        raise Unevaluable("fewer equations are given than the unknowns that they fix")
    for _ in range(MOST_STEPS):
        if slopes is None:
            near = (values + mp.eye(len(guess))[:, n] * STEP for n in range(len(guess)))
            slopes = mp.matrix([list((mp.matrix(misses(x)) - miss) / STEP) for x in near]).T
        try:
            values = values - mp.lu_solve(slopes, miss)
        except (ValueError, TypeError, ZeroDivisionError):  # each is mpmath's for a singular matrix
            raise OutOfRange("what is given does not fix its unknowns") from None
        before, miss = mp.norm(miss), mp.matrix(misses(values))
        slow = mp.norm(miss) > 1e-10 * before  # the slopes have changed, or only noise is left
        if mp.norm(miss) <= (NOTHING if slow else SOLVED):
            return list(values)
        slopes = None if slow else slopes
    raise OutOfRange("what is given has no solution")
