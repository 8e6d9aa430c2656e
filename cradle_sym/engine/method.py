"""Whether a run may take Taylor steps."""

from cradle_sym.errors import InputError
from cradle_sym.problem import Expansion, Problem

NO_SERIES = Expansion(0, 0, 0, 0, 0)


def expansion_for(problem: Problem, method: str) -> Expansion:
    """DOP853 samples the whole of a step, so it is the safer among corners and narrow pulses."""
    sudden = problem.rough or problem.cornered or problem.fewest_steps > Problem.fewest_steps
    if method == "dop853" or (method == "auto" and sudden):
        return NO_SERIES
    found: Expansion | str
    if problem.frictions:
        found = "friction, whose forces only DOP853 follows"
    elif problem.constraints:
        found = "constraints, whose forces only DOP853 follows"
    else:
        found = problem.code.expansion(insist=method == "taylor")
    if isinstance(found, Expansion):
        return found
    if method == "taylor":
        raise InputError(f"method is 'taylor', but this model has {found}. Leave method out.")
    return NO_SERIES
