"""Whether a run may take Taylor steps."""

from cradle_sym.errors import InputError
from cradle_sym.problem import Expansion, Problem

NO_SERIES = Expansion(0, 0, 0, 0, 0)


def expansion_for(problem: Problem, method: str) -> Expansion:
    """Corners would end a step of the whole row, and DOP853 needs no time to compile."""
    if method == "dop853" or (method == "auto" and (problem.rough or problem.cornered)):
        return NO_SERIES
    if problem.frictions or problem.constraints:
        found: Expansion | str = "friction" if problem.frictions else "constraints"
        found = f"{found}, whose forces only DOP853 follows"
    else:
        found = problem.code.expansion(method == "taylor")
    if isinstance(found, Expansion):
        return found
    if method == "taylor":
        raise InputError(f"method is 'taylor', but this model has {found}. Leave method out.")
    return NO_SERIES
