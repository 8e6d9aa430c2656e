"""Steady play: the pull that returns both the ball and the drum to where they were."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cradle_sym.analysis import drum_design as design
from cradle_sym.engine.run import Array, Run
from cradle_sym.engine.simulation import simulate
from cradle_sym.generated import drum as formulas
from cradle_sym.models.drum import Drum

STRIKES = 5  # in the check
ROWS_PER_FLIGHT = 200
PHASES = (0.0, -0.125, 0.125, -0.25, 0.25, -0.375, 0.375, 0.5)  # of a pull's middle, in flights
AGREEMENT = 1e-3  # of the height


@dataclass(frozen=True, eq=False)
class SteadyPlay:
    """How to keep the ball at its height. Times count from a strike; speeds are upward.

    Attributes:
        force, start, stop, period: Every player pulls with `force` from `start` to `stop`, once
            in each period, and else holds the drum's `holding_tension`.
        ball_speed, drum_speed, drum_speed_after: At a strike, which is at the drum's rest level.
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
    transfer_ratio: float
    work_per_player: float
    heights: list[float]
    simulated_work: float
    warnings: list[str]
    run: Run = field(repr=False)

    def summary(self) -> dict[str, Any]:
        """The object that `cradle-sym drum steady --json` prints."""
        values = {name: value for name, value in vars(self).items() if name != "run"}
        return values | {"holding_tension": self.run.model.holding_tension}


def drum_steady(drum: Drum | None = None, *, pull: float = design.USUAL_PULL) -> SteadyPlay:
    """Find the force and timing that send the ball back to its height, and simulate them.

    Args:
        drum: Its `ball_height` is the height to keep. Its own forces and times are not used.
        pull: How long the players pull in each period, in s.
    """
    drum = design.drum_with_ball(Drum() if drum is None else drum)
    period = float(formulas.flight_time(drum.gravity, drum.ball_height))
    pull = design.checked_pull(pull, period)
    u = float(formulas.ball_speed(drum.gravity, drum.ball_height))
    pair = (drum.mass, drum.ball_mass, drum.restitution)
    before, after = formulas.drum_speed(*pair, u), formulas.drum_speed_after(*pair, u)
    playing = _closing_the_cycle(drum, pull, period, before, after)
    run = _with_the_ball(playing, period, u, before)
    heights = design.rebounds(run)[1]
    work = run.energy.work[-1] - run.energy.work[ROWS_PER_FLIGHT // 2]  # from peak to peak
    return SteadyPlay(
        force=float(playing._each("force")[0]),
        start=float(playing._each("start")[0]),
        stop=float(playing._each("stop")[0]),
        period=period,
        ball_speed=u,
        drum_speed=before,
        drum_speed_after=after,
        transfer_ratio=formulas.transfer_ratio(*pair),
        work_per_player=formulas.work_per_player(*pair, u, drum.players),
        heights=heights.tolist(),
        simulated_work=float(work / (STRIKES - 1) / drum.players),
        warnings=run.warnings + _disagreement(heights, drum.ball_height),
        run=run,
    )


def _closing_the_cycle(drum: Drum, pull: float, period: float, before: float, after: float) -> Drum:
    """The pull that takes the drum alone from one strike's speed `after` to the next's `before`."""
    alone, u = drum.with_parameters(ball=False), formulas.ball_speed(drum.gravity, drum.ball_height)

    def playing(x: Array) -> Drum:
        start = -((pull / 2 - x[1] * period) % period)
        force = x[0] * drum.holding_tension
        return alone.with_parameters(force=force, start=start, stop=start + pull, period=period)

    def miss(x: Array) -> Array:
        v0, options = [0, 0, after, 0, 0, 0], {"sample": period, "tolerance": design.TOLERANCE}
        run = simulate(playing(x), alone.rest(), v0, duration=period, start_time=0.0, **options)
        return np.array([run.q[-1, 2] / drum.sag, (run.v[-1, 2] - before) / u])

    force = design.force_guess(drum, before, pull)
    guesses = [(force, 1 + phase) for phase in PHASES]
    found = design.solve(miss, guesses, ([0, 0], [50 * force, 2]), drum)
    return playing(found).with_parameters(ball=True)


def _with_the_ball(drum: Drum, period: float, u: float, speed: float) -> Run:
    """From just before a strike to the peak after the last."""
    return simulate(
        drum,
        drum.with_parameters(ball_height=0).rest(),
        [0, 0, speed, 0, 0, 0, 0, 0, -u],
        duration=(STRIKES - 0.5) * period,
        sample=period / ROWS_PER_FLIGHT,
        tolerance=design.TOLERANCE,
    )


def _disagreement(heights: Array, wanted: float) -> list[str]:
    error = abs(heights - wanted).max()
    if len(heights) == STRIKES and error <= AGREEMENT * wanted:
        return []
    return [
        f"The check does not confirm this play: it has {len(heights)} strikes for {STRIKES}, and "
        f"the ball misses its height by up to {error:.2g} m. Try another length of pull."
    ]
