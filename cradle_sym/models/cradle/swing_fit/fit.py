"""Fits both pendulums to one swing, and works out what follows from the nonlinear one."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from cradle_sym.fits.estimate import Estimate
from cradle_sym.formulas.calls import MissingFormula
from cradle_sym.models.cradle.formulas import measured_swing, pivot_friction
from cradle_sym.models.cradle.swing_fit import verdicts
from cradle_sym.models.cradle.swing_fit.curve import (
    ANGLE,
    DAMPING,
    DRAG,
    FRICTION,
    OFFSET,
    PERIOD,
    RATE,
    SwingCurve,
)
from cradle_sym.models.cradle.swing_fit.measurement import UNKNOWNS, Measured
from cradle_sym.models.cradle.swing_fit.results import Linear, PendulumFit
from cradle_sym.models.cradle.swing_fit.search import Followed, follow
from cradle_sym.models.cradle.swing_fit.waves import periodogram
from cradle_sym.quantities import Array
from cradle_sym.recordings.sentence import Notes
from cradle_sym.recordings.swing import Swing

LOSSES = [DAMPING, DRAG, FRICTION]
FADED = 1e-4  # of the first energy: the mean decay is taken no further
SIGNIFICANT = 2.0  # errors
MOST_GRAVITY = 25.0  # m/s²: a length that gives more is in a smaller unit than the metre


def fit_swing(
    swing: Swing,
    notes: Notes,
    trim: tuple[bool, bool],
    length: Estimate | None,
    gravity: float,
    friction: float | None,
) -> PendulumFit:
    """The pivot's `friction` is None unless it is known."""
    friction = _friction_to_use(friction, notes)
    nonlinear = _best_match(swing, trim, friction)
    curve, t, y = nonlinear.curve, nonlinear.t, nonlinear.y
    warned = len(notes.warnings)
    verdicts.note_rows_left_out(swing.t, nonlinear.rows, nonlinear.kept, notes)
    cut = len(notes.warnings) > warned
    length = length and _in_metres(length, swing.length_unit, curve.period, notes)
    decay = _Decay(curve, t)
    shares = nonlinear.gradient(decay.rate)
    mean_rate = Estimate(decay.rate(curve), nonlinear.error_along(shares))
    straight = _linear_curve(curve, t, y, mean_rate.value)
    linear = Measured(swing, Followed(straight, nonlinear.rows, nonlinear.kept))
    values: dict[str, Any] = nonlinear.unknowns()
    for i in LOSSES:
        share = _share(i, shares, curve, mean_rate)
        values[UNKNOWNS[i]] = _within_loss(values[UNKNOWNS[i]], share, mean_rate)
    as_fitted = nonlinear.unknowns(hidden=False)["damping"]
    as_fitted = replace(as_fitted, error=min(as_fitted.error, values["damping"].error))
    values |= _length_or_gravity(nonlinear, length, gravity)
    values |= _decay(nonlinear, "", as_fitted, _small_decay_time)
    values |= _decay(nonlinear, "mean_", mean_rate, decay.time)
    own = {
        name: x for name, x in linear.unknowns().items() if name not in ("drag", "pivot_friction")
    }
    fit = PendulumFit(
        t=t,
        measured=y,
        fitted=nonlinear.fitted,
        notes=notes,
        **values,
        linear=Linear(**own, fitted=linear.fitted),
        gyroscope=swing.rate,
        model=curve.model(values["gravity"].value if length else gravity),
        curves=(curve, linear.curve),
        given_length=length,
    )
    losses = verdicts.Losses(mean_rate, as_fitted.error, friction is not None)
    verdicts.judge_swing(fit, losses, nonlinear.jacobian, swing.doubts, cut, notes)
    return fit


def _friction_to_use(given: float | None, notes: Notes) -> float | None:
    try:
        for name in ("friction_torque", "braking") if given is None else ():
            pivot_friction.arguments(name)
    except MissingFormula as missing:
        notes.warn(
            f"The fit takes the pivot to have no dry friction, since {missing}",
            "项目的推导中缺少悬点干摩擦的公式，因此拟合时假定没有干摩擦。",
        )
        return 0.0
    return given


def _best_match(swing: Swing, trim: tuple[bool, bool], friction: float | None) -> Measured:
    """With dry friction only where the data call for it. Else the errors allow for some."""

    def found(friction: float | None) -> Measured:
        return Measured(swing, follow(swing.t, swing.values, swing.rate, trim, friction))

    smooth = found(friction or 0.0)
    if friction is not None:
        return smooth
    profile = smooth.friction_profile()
    # A swing that sticks leaves a smooth curve, and the rows that show why may have been cut.
    if profile.is_called_for or smooth.rows.stop < len(swing.t) or smooth.fades_poorly():
        dry = found(None)
        if dry.friction_profile().is_called_for:
            return dry
    smooth.hidden = profile.hidden()
    return smooth


def _in_metres(length: Estimate, unit: str, period: float, notes: Notes) -> Estimate | None:
    """None for a length that shares its unit with positions that are not in metres."""
    if unit == "m" or (
        not unit and measured_swing.gravity(T0=period, L=length.value) < MOST_GRAVITY
    ):
        return length
    notes.say(
        "--length is in the unit of the positions, which is not the metre, so it gives no g.",
        "--length 与位置的单位相同，并非以米计，故不能据此求 g。",
    )
    return None


class _Decay:
    """The mean decay, from the start until the recording ends or the swing fades or stops."""

    def __init__(self, curve: SwingCurve, t: Array) -> None:
        energies = curve.energies(t)
        rows = min(int(np.count_nonzero(energies >= FADED * energies[0])), curve.moving(t))
        self.ends = t[[0, max(1, rows - 1)]]

    def time(self, curve: SwingCurve) -> float:
        first, last = curve.energies(self.ends)
        with np.errstate(all="ignore"):  # it is infinite without losses
            return measured_swing.mean_decay_time(E1=first, E2=last, t_r=np.ptp(self.ends))

    def rate(self, curve: SwingCurve) -> float:
        """The damping that alone would give this decay."""
        return float(np.nan_to_num(measured_swing.decay_time(c=1.0) / self.time(curve)))


def _share(loss: int, gradient: Array, curve: SwingCurve, whole: Estimate) -> float:
    """The decay that a unit of one loss gives. Near rest, the gradient far overstates it."""
    summed = gradient[LOSSES] @ curve.x[LOSSES] if curve.x[FRICTION] else 0.0
    return float(gradient[loss] * (whole.value / summed if summed > whole.value else 1.0))


def _within_loss(part: Estimate, share: float, loss: Estimate) -> Estimate:
    """No loss is negative, so none can be in more doubt than the whole of the decay."""
    widest = (abs(loss.value) / SIGNIFICANT + loss.error) / share if share > 0 else np.inf
    return replace(part, error=float(min(part.error, widest)))


def _small_decay_time(curve: SwingCurve) -> float:
    return measured_swing.decay_time(c=curve.x[DAMPING])


def _decay(
    measured: Measured, prefix: str, loss: Estimate, time: Callable[[SwingCurve], float]
) -> dict[str, Estimate | None]:
    """A loss that may be zero sets no upper limit to the decay time or to Q."""

    def quality(curve: SwingCurve) -> float:
        return measured_swing.quality_factor(tau=time(curve), T0=curve.period)

    seen = loss.value > max(SIGNIFICANT * loss.error, 1e-7 / measured.curve.period)
    return {
        f"{prefix}decay_time": measured.estimate(time) if seen else None,
        f"{prefix}quality": measured.estimate(quality) if seen else None,
    }


def _length_or_gravity(
    measured: Measured, length: Estimate | None, gravity: float
) -> dict[str, Estimate | None]:
    if length is None:
        found = measured.estimate(lambda c: measured_swing.effective_length(T0=c.period, g=gravity))
        return {"gravity": None, "effective_length": found}
    found = measured.estimate(lambda c: measured_swing.gravity(T0=c.period, L=length.value))
    from_length = measured_swing.gravity(T0=measured.curve.period, L=length.value + length.error)
    error = float(np.hypot(found.error, from_length - found.value))
    return {"gravity": Estimate(found.value, error), "effective_length": None}


def _linear_curve(nonlinear: SwingCurve, t: Array, y: Array, damping: float) -> SwingCurve:
    """The best of its many minima, so that the comparison is fair to it."""
    start = nonlinear.x.copy()
    start[LOSSES] = max(0.0, damping), 0.0, 0.0
    fading = np.exp(-(t - t[0]) * start[DAMPING] / measured_swing.decay_time(c=1.0))
    frequency, amplitude = periodogram(t, (y - start[OFFSET]) * fading)
    near = np.abs(frequency * nonlinear.period - 0.7) < 0.5
    periods = [nonlinear.period]
    if near.any():
        periods.append(1 / frequency[near][np.argmax(amplitude[near])])

    def with_best_start(period: float) -> SwingCurve:
        def curve(state: Any) -> SwingCurve:
            x = start.copy()
            x[[PERIOD, ANGLE, RATE, OFFSET]] = period, *state
            return replace(nonlinear, x=x, equations="linear", dry=False)

        return curve(np.linalg.lstsq(np.column_stack([curve(e)(t) for e in np.eye(3)]), y)[0])

    curves = map(with_best_start, periods)
    return min(curves, key=lambda curve: np.sum((curve(t) - y) ** 2)).fitted(t, y)
