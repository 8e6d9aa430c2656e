"""One cycle of steady play, and how it changes where the ropes act during a soft strike."""

from functools import partial
from typing import NamedTuple

import numpy as np

from cradle_sym.models.drum import design
from cradle_sym.models.drum.formulas import formulas
from cradle_sym.models.drum.layout import BALL_Q, BALL_V
from cradle_sym.models.drum.model import Drum
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.simulation import simulate


class Cycle(NamedTuple):
    period: float
    ball_speed: float
    before: float  # the drum's speed as a strike begins
    after: float
    work: float  # of one player


def from_first_touch(
    drum: Drum, level: float, cycle: Cycle, end: float, sample: float
) -> Run[Drum]:
    q0 = drum.with_parameters(ball_height=0).rest()
    q0[[2, -1]] += level
    v0 = [0, 0, cycle.before, 0, 0, 0, 0, 0, -cycle.ball_speed]
    return simulate(drum, q0, v0, duration=end, sample=sample, tolerance=design.TOLERANCE)


def softened(drum: Drum, level: float, sudden: Cycle) -> tuple[Drum, float, Cycle] | None:
    """From the pull, the level and the cycle of a sudden strike, those of the soft one.

    The unknowns are the force, the period, the drum's speed, and the timing or else the level.
    """
    start, flight, u = drum.each("start")[0], sudden.period, sudden.ball_speed
    pull = drum.each("stop")[0] - start

    def trial(x: Array, level_is_free: bool) -> tuple[Drum, float, Cycle]:
        """Two count from 2, so that the solver's relative steps do not vanish."""
        force, period, speed, shift = x * [drum.holding_tension, flight, u, 1] - [0, 0, 2 * u, 2]
        begin = start + (not level_is_free) * shift * flight
        playing = drum.with_parameters(force=force, start=begin, stop=begin + pull, period=period)
        cycle = sudden._replace(period=float(period), before=float(speed))
        return playing, float(level + level_is_free * shift * drum.sag), cycle

    def to_the_peak(playing: Drum, level: float, cycle: Cycle) -> Run[Drum]:
        peak = cycle.period - flight / 2
        return from_first_touch(playing, level, cycle, peak, peak)

    def miss(x: Array, level_is_free: bool) -> Array:
        """The drum goes on alone, since the next strike would put a corner in the result."""
        playing, level, cycle = trial(x, level_is_free)
        up = to_the_peak(playing, level, cycle)
        q, v, alone = up.q[-1], up.v[-1], playing.with_parameters(ball=False)
        timing = {"start_time": up.t[-1], "duration": flight / 2, "sample": flight / 2}
        down = simulate(alone, q[:BALL_Q], v[:BALL_V], tolerance=design.TOLERANCE, **timing)
        height = (formulas.of(drum).gap(d=(0.0, 0.0, q[-1])) - level) / drum.ball_height
        rise, gain = down.q[-1, 2] - level, down.v[-1, 2] - cycle.before
        return np.array([height - 1, v[-1] / u, rise / drum.sag, gain / u])

    guess = (drum.each("force")[0] / drum.holding_tension, 1.01, 2 + sudden.before / u, 2)
    bounds = ([0, 1, 0, 1], [50 * (1 + guess[0]), 3, 2 * guess[2], 3])
    for free in (False, True):
        found = design.solve(partial(miss, level_is_free=free), guess, bounds)
        if found is not None:
            playing, level, cycle = trial(found, free)
            run = to_the_peak(playing, level, cycle)
            after = float(design.strike_states(run)[1]["v_after"][-1, 2])
            work = float(run.energy.lost_in_impacts[-1]) / drum.players
            return playing, level, cycle._replace(after=after, work=work)
    return None
