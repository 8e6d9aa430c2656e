"""The forces and timing that send a stray ball straight up, and what an error in them does."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cradle_sym.checks import choice, number
from cradle_sym.errors import InputError
from cradle_sym.language import Message
from cradle_sym.models.drum import design
from cradle_sym.models.drum.formulas import formulas
from cradle_sym.models.drum.model import Drum
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.simulation import simulate

USUAL_ANGLE, USUAL_FORCE_ERROR, USUAL_TIMING_ERROR = math.radians(1), 1.0, 0.01
LATEST = 0.9  # of the pull: by so much at most may a player be late
MOST_TRIED = 24  # players whose errors are tried, evenly round the ring


@dataclass(frozen=True, eq=False)
class Correction:
    """How to send a stray ball straight up. Times count from the ball's leaving the drum.

    Attributes:
        by: Whether the players differ in "force" or in "timing".
        force, starts: Each player's force, and when each begins to pull.
        start, stop: The mean of `starts`, and the end of the strike, at which all stop.
        tilt, tilt_direction: Of the drum at the strike.
        needed_tilt: The closed form for `tilt`, from the ball's speeds.
        angle_after, height: From the vertical, and the peak, of the simulated rebound.
        sensitivity: For each kind of error, at its worst: `error` ("force" or "timing"), `size`,
            `player` (an index, or None for all), `angle_after` and `height`.
        run: The check: from the stray rebound to the peak of the next.
    """

    force: list[float]
    start: float
    stop: float
    tilt: float
    tilt_direction: float | None
    needed_tilt: float
    angle_after: float
    height: float
    sensitivity: list[dict[str, Any]]
    warnings: list[Message]
    run: Run[Drum] = field(repr=False)
    by: str = "force"
    starts: list[float] = field(default_factory=list)

    def summary(self) -> dict[str, Any]:
        """The object that `cradle-sym drum correct --json` prints."""
        values = {name: value for name, value in vars(self).items() if name != "run"}
        return values | {"holding_tension": self.run.model.holding_tension}


def drum_correct(
    drum: Drum | None = None,
    *,
    angle: float = USUAL_ANGLE,
    direction: float | None = None,
    pull: float | None = None,
    force_error: float = USUAL_FORCE_ERROR,
    timing_error: float = USUAL_TIMING_ERROR,
    by: str = "force",
) -> Correction:
    """Find the forces and timing that send a stray ball straight up again, and simulate them.

    The ball leaves the middle of the resting drum, rises to `ball_height`, and is to do so again.

    Args:
        drum: By default ten players on 2 m ropes, and 0.6 m. Its forces and times are not used.
        angle: Of the ball's path from the vertical, in radians.
        direction: Of its drift, in radians anticlockwise from player 1. By default a third of
            the way to player 2.
        pull: How long the players pull before the strike, in s. By default, whichever of five
            lengths up to 0.1 s needs the least force.
        force_error, timing_error: The errors whose effect is reported, in N and s.
        by: With "force" all start together, and with "timing" all pull equally hard.
    """
    drum = design.drum_with_ball(
        Drum().with_parameters(**design.CORRECTION) if drum is None else drum
    )
    angle = number("angle", angle, at_least=0, below=math.pi / 2, unit="rad")
    by = choice("by", by, ["force", "timing"])
    third = 2 * math.pi / drum.players / 3
    stray = _Stray(drum, angle, third if direction is None else number("direction", direction))
    pulls = design.pulls_to_try(pull, stray.flight, (1, 0.8, 0.6, 0.4, 0.2))
    errors = {
        "force": number("force_error", force_error, above=0, at_most=1e6, unit="N"),
        "timing": number("timing_error", timing_error, above=0, below=stray.flight, unit="s"),
    }
    plans = [plan for length in pulls if (plan := _straightening(stray, length, by))]
    if not plans:
        if drum.players == 2 and angle:
            raise InputError("players is 2, who tilt the drum about one axis only. Use 3 or more.")
        if by == "timing" and any(_straightening(stray, length, "force") for length in pulls):
            raise InputError(
                f"by is 'timing', but no timing of equal pulls was found that corrects "
                f"{math.degrees(angle):g} degrees. Try another length of pull, or correct by force."
            )
        raise design.no_answer(drum, pulls)
    playing, strike = min(plans, key=lambda plan: plan[0].each("force").max())
    run = stray.fly(playing, until=strike + stray.flight / 2, sample=stray.flight / 400)
    at_strike, (angle_after, height) = run.impact_states[0], _outcome(run)
    arriving, leaving = -at_strike["v_before"][-1], design.rebounds(run)[0][0, 2]
    lowest = float(drum.tilt_direction(at_strike["q"]))
    # The drift is that of the whole flight, though the strike comes a little above the start.
    slope = formulas.of(drum).drift(u=1.0, alpha=angle) * stray.speed / arriving
    needed = formulas.of(drum).correcting_tilt(u=arriving, u_after=leaving, alpha=math.atan(slope))
    return Correction(
        force=playing.each("force").tolist(),
        start=playing.start if isinstance(playing.start, float) else float(np.mean(playing.start)),
        stop=strike,
        tilt=float(drum.tilt(at_strike["q"])),
        tilt_direction=None if math.isnan(lowest) else lowest,
        needed_tilt=float(needed),
        angle_after=angle_after,
        height=height,
        sensitivity=[
            _worst(stray, playing, error, size, together)
            for error, size in errors.items()
            for together in (False, True)
        ],
        warnings=list(run.warnings),
        run=run,
        by=by,
        starts=playing.each("start").tolist(),
    )


class _Stray:
    """A ball that leaves the middle of the resting drum aslant."""

    def __init__(self, drum: Drum, angle: float, direction: float) -> None:
        self.drum = drum
        self.speed = float(formulas.of(drum).ball_speed())
        self.flight = float(formulas.of(drum).flight_time())
        drift = float(formulas.of(drum).drift(u=self.speed, alpha=angle))
        if drift * self.flight >= drum.radius:
            raise InputError(
                f"angle is {math.degrees(angle):g} degrees, so the ball comes down "
                f"{drift * self.flight:.3g} m from the middle and misses a drum of radius "
                f"{drum.radius:g} m. Use a smaller angle or height."
            )
        self.q0 = drum.with_parameters(ball_height=0).rest()
        self.v0 = [*[0.0] * 6, drift * math.cos(direction), drift * math.sin(direction), self.speed]

    def fly(self, drum: Drum, until: float | None = None, sample: float | None = None) -> Run[Drum]:
        end = until or 1.5 * self.flight
        return simulate(
            drum, self.q0, self.v0, duration=end, sample=sample or end, tolerance=design.TOLERANCE
        )


def _straightening(stray: _Stray, pull: float, by: str) -> tuple[Drum, float] | None:
    """The drum with its pulls, and the time at which the strike ends.

    The forces or the starts vary round the ring as a cosine: the least unevenness for a torque.
    """
    drum, bearings = stray.drum, stray.drum.bearings()
    waves = np.column_stack([np.cos(bearings), np.sin(bearings)])

    def pulling(x: Array, stop: float | None = None) -> Drum:
        """Offsets of 1 keep the solver's relative steps from vanishing."""
        force, start = x[0] * drum.holding_tension, float(x[3] * stray.flight - pull)
        uneven = waves @ (x[1:3] - 1)
        if by == "force":
            force = np.maximum(0, force + drum.holding_tension * uneven)
            return drum.with_parameters(force=force, start=start, stop=stop)
        starts = np.clip(start - pull * uneven, 0, start + LATEST * pull)
        return drum.with_parameters(force=force, start=starts, stop=stop)

    def miss(x: Array) -> Array:
        run = stray.fly(pulling(x))
        if not len(ends := design.strike_states(run)[1]):
            return np.ones(4)
        (velocity, *_), (height, *_) = design.rebounds(run)
        late = ends["t"][0] / stray.flight - x[3]
        return np.array([*velocity[:2] / stray.speed, height / drum.ball_height - 1, late])

    speed = formulas.of(drum).drum_speed(u=stray.speed)
    force, soonest = design.force_guess(drum, speed, pull), pull / stray.flight
    guess = (force, 1, 1, max(0.98, soonest))
    reach = 1 + force if by == "force" else LATEST
    bounds = ([0, 1 - reach, 1 - reach, soonest], [50 * force, 1 + reach, 1 + reach, 1.2])
    if (found := design.solve(miss, guess, bounds)) is None:
        return None
    strike = float(found[3] * stray.flight)
    return pulling(found, strike), strike


def _outcome(run: Run[Drum]) -> tuple[float, float]:
    """The angle from the vertical and the peak of the first rebound."""
    velocity, heights = design.rebounds(run)
    if not len(heights):
        raise InputError("with this error the ball never rebounds. Use a smaller error.")
    return float(formulas.tilt(k=velocity[0])), float(heights[0])


def _worst(stray: _Stray, drum: Drum, error: str, size: float, together: bool) -> dict[str, Any]:
    """Over both signs: one player's error by the angle, a common one by the height."""
    players = [None] if together else range(0, drum.players, -(-drum.players // MOST_TRIED))
    trials: list[dict[str, Any]] = []
    for player in players:
        for signed in (size, -size):
            shift = signed * (together | (np.arange(drum.players) == player))
            changes = {name: drum.each(name) + shift for name in ("start", "stop")}
            if error == "force":
                changes = {"force": np.maximum(0, drum.each("force") + shift)}
            angle, height = _outcome(stray.fly(drum.with_parameters(**changes)))
            trial = {"error": error, "size": signed, "player": player}
            trials.append(trial | {"angle_after": angle, "height": height})
    if together:
        return max(trials, key=lambda trial: abs(trial["height"] - drum.ball_height))
    return max(trials, key=lambda trial: trial["angle_after"])
