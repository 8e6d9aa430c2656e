"""Steady play: the pull that returns both the ball and the drum to where they were."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from cradle_sym.language import Message
from cradle_sym.models.drum import design
from cradle_sym.models.drum.cycle import Cycle, from_first_touch, softened
from cradle_sym.models.drum.formulas import formulas
from cradle_sym.models.drum.model import Drum
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.simulation import simulate

STRIKES = 5  # in the check
ROWS_PER_FLIGHT = 200
OTHER_PHASES = (-0.25, 0.25, 0.5)  # of a pull's middle after the strike, in flights
AGREEMENT = 1e-3  # of the height


@dataclass(frozen=True, eq=False)
class SteadyPlay:
    """How to keep the ball at its height. Times count from a first touch; speeds are upward.

    Attributes:
        force, start, stop, period: Every player pulls with `force` from `start` to `stop`, once
            in each period, and else holds the drum's `holding_tension`.
        ball_speed, drum_speed, drum_speed_after: At a strike.
        strike_level: Of the drum above its rest. The ball's heights count from there.
        transfer_ratio: The share of the drum's energy that a ball at rest would get.
        work_per_player: Net, in each period, from the energy that a strike loses.
        run: The check: five strikes, simulated with the ball.
        heights, simulated_work: The ball's peaks and the work per player and period in `run`.
    """

    force: float
    start: float
    stop: float
    period: float
    ball_speed: float
    drum_speed: float
    drum_speed_after: float
    strike_level: float
    transfer_ratio: float
    work_per_player: float
    heights: list[float]
    simulated_work: float
    warnings: list[Message]
    run: Run[Drum] = field(repr=False)

    def summary(self) -> dict[str, Any]:
        """The object that `cradle-sym drum steady --json` prints."""
        values = {name: value for name, value in vars(self).items() if name != "run"}
        return values | {"holding_tension": self.run.model.holding_tension}


def drum_steady(drum: Drum | None = None, *, pull: float | None = None) -> SteadyPlay:
    """Find the force and timing that send the ball back to its height, and simulate them.

    Args:
        drum: Its `ball_height` is the height to keep. Its own forces and times are not used.
        pull: How long the players pull in each period, in s. By default 0.1 where that serves.
    """
    drum = design.drum_with_ball(Drum() if drum is None else drum)
    own = formulas.of(drum)
    period = float(own.flight_time())
    pulls = design.pulls_to_try(pull, period, (1, 2, 0.4))
    u = float(own.ball_speed())
    before, after = own.drum_speed(u=u), own.drum_speed_after(u=u)
    cycle = Cycle(period, u, before, after, own.work_per_player(u=u))
    playing, level = _best_cycle(drum, pulls, cycle)
    if drum.soft:
        if (soft := softened(playing, level, cycle)) is None:
            raise design.no_answer(drum, pulls)
        playing, level, cycle = soft
    end = (STRIKES - 0.5) * cycle.period  # near the peak after the last strike
    run = from_first_touch(playing, level, cycle, end, cycle.period / ROWS_PER_FLIGHT)
    heights = design.rebounds(run)[1] - level
    work = run.energy.work[-1] - run.energy.work[ROWS_PER_FLIGHT // 2]  # from peak to peak
    return SteadyPlay(
        force=float(playing.each("force")[0]),
        start=float(playing.each("start")[0]),
        stop=float(playing.each("stop")[0]),
        period=cycle.period,
        ball_speed=u,
        drum_speed=cycle.before,
        drum_speed_after=cycle.after,
        strike_level=level,
        transfer_ratio=own.transfer_ratio(),
        work_per_player=cycle.work,
        heights=heights.tolist(),
        simulated_work=float(work / (STRIKES - 1) / drum.players),
        warnings=[*run.warnings, *_disagreement(heights, drum.ball_height)],
        run=run,
    )


def _cycles(drum: Drum, pull: float, cycle: Cycle) -> Iterator[tuple[Drum, Run[Drum]]]:
    """Pulls that take the drum alone from one strike to the next, with their motion.

    One unknown is the force. The other is the timing, or else the level of the strike.
    """
    alone, period = drum.with_parameters(ball=False), cycle.period

    def motion(force: float, middle: float, level: float, rows: int = 1) -> Run[Drum]:
        start = -((pull / 2 - middle * period) % period)
        timing = {"start": start, "stop": start + pull, "period": period}
        playing = alone.with_parameters(force=force * drum.holding_tension, **timing)
        q0, v0 = [0, 0, level * drum.sag, 1, 0, 0, 0], [0, 0, cycle.after, 0, 0, 0]
        return simulate(
            playing, q0, v0, duration=period, sample=period / rows, tolerance=design.TOLERANCE
        )

    def attempt(middle: float, level_is_free: bool) -> Iterator[tuple[Drum, Run[Drum]]]:
        def unknowns(x: Array) -> tuple[float, float, float]:
            """The second counts from 2, so that the solver's relative steps do not vanish."""
            return (x[0], middle, x[1] - 2) if level_is_free else (x[0], middle + x[1] - 2, 0.0)

        def miss(x: Array) -> Array:
            run = motion(*unknowns(x))
            rise, gain = run.q[-1, 2] - run.q[0, 2], run.v[-1, 2] - cycle.before
            return np.array([rise / drum.sag, gain / cycle.ball_speed])

        force = design.force_guess(drum, cycle.before, pull)
        if (found := design.solve(miss, (force, 2), ([0, 1], [50 * force, 3]))) is not None:
            run = motion(*unknowns(found), rows=ROWS_PER_FLIGHT)
            yield run.model.with_parameters(ball=True), run

    yield from attempt(0.0, level_is_free=False)
    for middle in (-0.5, 0.0, -1.0):  # in pulls after the strike
        yield from attempt(middle * pull / period, level_is_free=True)
    for middle in OTHER_PHASES:
        yield from attempt(middle, level_is_free=False)


def _best_cycle(drum: Drum, pulls: list[float], cycle: Cycle) -> tuple[Drum, float]:
    """The first that stays below the hands, or else the very first; and the level of its strike."""
    first = None
    for playing, run in chain.from_iterable(_cycles(drum, pull, cycle) for pull in pulls):
        found = (playing, float(run.q[0, 2]))
        if run.q[:, 2].max() < drum.sag:
            return found
        first = first or found
    if first is None:
        raise design.no_answer(drum, pulls)
    return first


def _disagreement(heights: Array, wanted: float) -> list[Message]:
    error = abs(heights - wanted).max()
    if len(heights) == STRIKES and error <= AGREEMENT * wanted:
        return []
    return [
        Message(
            "play-unconfirmed",
            f"The check does not confirm this play: in {STRIKES} flights and {len(heights)} "
            f"strikes, "
            f"the ball misses its height by up to {error:.2g} m. Try another length of pull.",
            f"模拟未能验证该方案：在 {STRIKES} 次飞行、{len(heights)} 次碰撞中，"
            f"球的弹起高度最多偏差 {error:.2g} m。请改用其他发力时长。",
        )
    ]
