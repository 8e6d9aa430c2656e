"""The force of a soft strike, which is too brief for the rows of a run."""

from typing import NamedTuple

import numpy as np

from cradle_sym.models.drum.formulas import spring
from cradle_sym.models.drum.model import Drum
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.simulation import simulate

ROWS = 4_000


class Pulse(NamedTuple):
    """`t` counts from `start`. A ball that stays on the head has no duration and no impulse."""

    start: float
    speed: float
    t: Array
    force: Array
    duration: float | None
    impulse: float | None

    def summary(self) -> dict[str, float | None]:
        facts = {"t": self.start, "speed": self.speed, "peak_force": float(self.force.max())}
        return facts | {"duration": self.duration, "impulse": self.impulse}


def first_pulse(run: Run[Drum]) -> Pulse | None:
    """The first strike again, finely sampled. None without a soft strike."""
    drum = run.model
    if not (drum.soft and len(run.impacts) and len(run.impact_states)):
        return None
    state, speed = run.impact_states[0], float(run.impacts["speed"][0])
    # However hard the players pull, the force is back at zero within one period, or never.
    period = 2 * spring.of(drum, k=drum.stiffness).contact_time(
        v_rel=speed, mu=drum.strike_constants()[0]
    )
    start = float(state["t"])
    timing = {"start_time": start, "duration": period, "sample": period / ROWS}
    close = simulate(drum, state["q"], state["v_before"], tolerance=run.tolerance, **timing)
    t, force = close.t - start, close.forces[:, 0]
    peak = int(force.argmax())
    end = peak + int(np.argmax(force[peak:] <= 0))
    if end < peak + 2:
        return Pulse(start, speed, t, force, None, None)
    falling = (force[end - 2] - force[end - 1]) / (t[end - 1] - t[end - 2])
    duration = float(min(t[end], t[end - 1] + force[end - 1] / falling))
    t, force = np.append(t[:end], duration), np.append(force[:end], 0.0)
    return Pulse(
        start, speed, t, force, duration, float(np.sum(np.diff(t) * (force[1:] + force[:-1])) / 2)
    )
