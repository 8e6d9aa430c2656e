"""The period of one freely swinging ball, against its amplitude."""

import math
from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike

from cradle_sym.analysis.comparison import Comparer, PeriodRow
from cradle_sym.analysis.motion import leading_coordinate, motion_of
from cradle_sym.checks import number, numbers
from cradle_sym.errors import InputError
from cradle_sym.formulas.calls import MissingFormula
from cradle_sym.language import Message
from cradle_sym.models.cradle.formulas import pendulum, period
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.run import Run
from cradle_sym.schedule import DEFAULT_TOLERANCE
from cradle_sym.simulation import simulate

USUAL_APART = math.radians(1)
DEFAULT_AMPLITUDES = tuple(math.radians(degrees) for degrees in (5, 15, 30, 60, 90))
# Nearer the top, the elliptic integral's parameter rounds toward 1 and the period loses its digits.
WIDEST_AMPLITUDE = math.radians(179.999)


def lone_pendulum(cradle: Cradle, ball: int) -> Cradle:
    """One ball (indexed from 0) without its neighbours or any loss; nonlinear."""
    own: dict[str, Any] = {name: cradle.each(name)[ball] for name in ("mass", "radius", "length")}
    alone = Cradle(1, gravity=cradle.gravity, bob=cradle.bob, **own, **cradle.added_parameters)
    return alone.unchecked(**dict.fromkeys(added_losses(), 0.0))


def added_losses() -> list[str]:
    """The added parameters that only take energy away."""
    energies = pendulum.added("potential_energy") | pendulum.added("kinetic_energy")
    return [name for name in pendulum.added("dissipated_power") if name not in energies]


def period_table(
    cradle: Cradle, ball: int, amplitudes: Sequence[float], tolerance: float = DEFAULT_TOLERANCE
) -> tuple[PeriodRow, ...]:
    alone = lone_pendulum(cradle, ball)
    return tuple(_period_row(alone, amplitude, tolerance) for amplitude in amplitudes)


def _period_row(alone: Cradle, amplitude: float, tolerance: float) -> PeriodRow:
    formulas = period.of(alone, m=alone.mass, L=alone.length, R=alone.radius, I=alone.inertia()[0])
    exact = float(formulas.exact_period(theta0=amplitude))
    return PeriodRow(
        amplitude,
        linear=float(formulas.small_angle_period()),
        nonlinear=exact,
        series=float(formulas.series_period(theta0=amplitude)),
        measured=_timed(alone, amplitude, 1.5 * exact, tolerance) if amplitude else None,
    )


def _timed(alone: Cradle, amplitude: float, duration: float, tolerance: float) -> float | None:
    """From one passage through the bottom to the next in the same direction."""
    run = simulate(alone, amplitude, duration=duration, sample=duration / 2000, tolerance=tolerance)
    passages = motion_of(run, 0).crossings()
    return float(passages[2] - passages[0]) if len(passages) == 3 else None


def checked_amplitudes(cradle: Cradle, amplitudes: ArrayLike | None) -> Sequence[float]:
    """The amplitudes asked for, or the default ones, at which this cradle's balls have a period."""
    if amplitudes is None:
        return DEFAULT_AMPLITUDES if cradle.gravity else ()
    angles: list[float] = numbers("amplitudes", amplitudes).tolist()
    if angles and not cradle.gravity:
        raise InputError(
            "amplitudes were given, but with gravity = 0 a pendulum has no period. "
            "Leave them out, or give a gravity above 0."
        )
    for angle in angles:
        if abs(angle) > WIDEST_AMPLITUDE:
            raise InputError(
                f"amplitudes holds {math.degrees(angle):.10g} degrees ({angle:g} rad), but a ball "
                "swings back only from under 180 degrees. "
                f"Give at most {math.degrees(WIDEST_AMPLITUDE):g} degrees. "
                "Python takes radians; flags take degrees."
            )
    return angles


def _without_formulas() -> MissingFormula | None:
    try:
        for name in ("exact_period", "series_period", "small_angle_period"):
            period.arguments(name)
    except MissingFormula as missing:
        return missing
    return None


class CradleComparer(Comparer[Cradle]):
    """All its coordinates are angles, so one number says when they part."""

    def amplitudes(self, given: ArrayLike | None) -> Sequence[float]:
        missing = _without_formulas()
        if missing and given is not None:
            raise InputError(f"amplitudes are for a table of periods, but {missing}")
        return () if missing else checked_amplitudes(self.model, given)

    def notes(self) -> list[Message]:
        if not (missing := _without_formulas()):
            return []
        zh = "推导经过修改，周期公式已不再成立，因此没有周期表。"
        return [Message("no-period-table", f"There is no table of periods: {missing}", zh)]

    def periods(self, nonlinear: Run, amplitudes: Sequence[float]) -> tuple[PeriodRow, ...]:
        ball = leading_coordinate(nonlinear)
        return period_table(self.model, ball, amplitudes, nonlinear.tolerance)

    def checked_apart(self, given: ArrayLike) -> float:
        return number("apart", given, above=0, unit="rad")

    def usual_apart(self, linear: Run, nonlinear: Run) -> float:
        return USUAL_APART
