"""The equations that the lab shows for any rigid body."""

from collections.abc import Iterator, Sequence

from cradle_sym.lab.equations import MOTION, Card, card
from cradle_sym.language import Words
from cradle_sym.reporting.worked_example import Worked


def newton_euler(mass: float, moments: Sequence[float], remark: Words) -> Iterator[Card]:
    """`moments` are the principal ones."""
    values = {f"I_{i}": float(moment) for i, moment in enumerate(moments, 1)}
    worked = Worked("newton_euler", m=float(mass), **values)
    return card(worked, MOTION, "newton", "euler_1", "euler_2", "euler_3", remark=remark)
