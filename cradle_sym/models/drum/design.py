"""What the drum's two design questions share: their input, the solver and the ball's flights."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from cradle_sym.checks import listed, number, shown
from cradle_sym.errors import InputError
from cradle_sym.models.drum.formulas import formulas
from cradle_sym.models.drum.model import Drum
from cradle_sym.quantities import Array
from cradle_sym.run import Run

TOLERANCE = 1e-12  # of the simulations: a small error grows with each bounce
SOLVED = 1e-8  # the miss that is left, relative to the ball's speed
USUAL_PULL = 0.1  # s
MOST_TRIALS = 20  # from each first guess
CORRECTION: dict[str, Any] = {"players": 10, "rope": 2.0, "ball_height": 0.6}  # the contest's case


def drum_with_ball(drum: Any) -> Drum:
    """The drum with its ball, and with the players' own pulls taken away."""
    if not isinstance(drum, Drum):
        raise InputError(
            f"drum is {shown(drum)}, but must be a Drum, such as Drum(players=8) or "
            'load("drum.toml").model.'
        )
    number("ball_height", drum.ball_height, at_least=1e-3, at_most=100, unit="m")
    idle = {"force": drum.holding_tension, "start": 0.0, "stop": None, "period": None}
    return drum.with_parameters(players=drum.players, ball=True, **idle)


def pulls_to_try(pull: Any, flight: float, shares: Sequence[float]) -> list[float]:
    """The given length of a pull, or else shares of the usual one."""
    if pull is None:
        return [min(USUAL_PULL, flight / 4) * share for share in shares]
    lasting = number("pull", pull, above=0, at_least=1e-3, unit="s")
    if lasting >= flight:
        raise InputError(
            f"pull is {lasting:g} s, but the ball is back after {flight:.4g} s. "
            "Use a shorter pull, or a greater height."
        )
    return [lasting]


def force_guess(drum: Drum, speed: float, pull: float) -> float:
    """Roughly what gives the resting drum this speed, in holding tensions."""
    return 1 + speed / (drum.gravity * pull)


def solve(miss: Callable[[Array], Array], guess: Sequence[float], bounds: Any) -> Array | None:
    """Where `miss` vanishes, if the guess leads there."""
    from scipy.optimize import least_squares

    found = least_squares(
        miss, guess, bounds=bounds, diff_step=1e-6, xtol=1e-13, gtol=1e-13, max_nfev=MOST_TRIALS
    )
    return found.x if abs(found.fun).max() < SOLVED else None


def no_answer(drum: Drum, pulls: Sequence[float]) -> InputError:
    lengths = listed((f"{pull:.3g}" for pull in sorted(pulls)), "or")
    stiffer = "more stiffness, " * drum.soft
    return InputError(
        f"no pull of {lengths} s was found that returns the ball to {drum.ball_height:g} m at a "
        f"restitution of {drum.restitution:g}. Try another length of pull, {stiffer}more sag, a "
        "higher restitution or a lower height."
    )


def strike_states(run: Run[Drum]) -> tuple[Any, Any]:
    """The rows of `impact_states` at which the strikes begin, and those at which they end."""
    states = run.impact_states
    return (states[::2], states[1::2]) if run.model.soft else (states, states)


def rebounds(run: Run[Drum]) -> tuple[Array, Array]:
    """After each strike: the ball's velocity, and its peak above the head of the resting drum."""
    drum, (_, strikes) = run.model, strike_states(run)
    velocity = strikes["v_after"][:, -3:]
    rise = formulas.of(drum).rise(u=np.maximum(velocity[:, 2], 0))
    return velocity, formulas.of(drum).gap(d=(0.0, 0.0, strikes["q"][:, -1])) + rise
