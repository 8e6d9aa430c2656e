"""Fits both pendulums to one swing, and works out what follows from the nonlinear one."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from cradle_sym.errors import InputError
from cradle_sym.fits.estimate import Estimate
from cradle_sym.fits.least_squares import slopes
from cradle_sym.fits.uncertainty import covariance, influence
from cradle_sym.models.cradle.formulas import measured_swing
from cradle_sym.models.cradle.swing_fit import verdicts
from cradle_sym.models.cradle.swing_fit.curve import (
    ANGLE,
    DAMPING,
    DRAG,
    OFFSET,
    PERIOD,
    RATE,
    SwingCurve,
)
from cradle_sym.models.cradle.swing_fit.results import Linear, PendulumFit
from cradle_sym.models.cradle.swing_fit.search import follow
from cradle_sym.models.cradle.swing_fit.waves import periodogram, rows_in
from cradle_sym.quantities import Array
from cradle_sym.recordings.sentence import Notes
from cradle_sym.recordings.swing import Swing

UNKNOWNS = ("period", "damping", "drag", "angle", "rate", "offset")
FADED = 1e-4  # of the first energy: the mean decay is taken no further
SIGNIFICANT = 2.0  # errors
MOST_GRAVITY = 25.0  # m/s²: a length that gives more is in a smaller unit than the metre


def fit_swing(
    swing: Swing, notes: Notes, trim: tuple[bool, bool], length: Estimate | None, gravity: float
) -> PendulumFit:
    curve, rows, kept = follow(swing.t, swing.values, swing.rate, trim)
    warned = len(notes.warnings)
    verdicts.note_rows_left_out(swing.t, rows, kept, notes)
    cut = len(notes.warnings) > warned
    t, y = swing.t[rows][kept], swing.values[rows][kept]
    if not np.ptp(y):
        raise InputError("the values change only in a few stray rows. Check --columns.")
    curve = curve.starting_at(t[0])
    length = length and _in_metres(length, swing.length_unit, curve.period, notes)
    nonlinear, decay = _Measured(curve, t, y, swing.scale_error), _Decay(curve, t)
    shares = nonlinear.gradient(decay.rate)
    mean_rate = Estimate(decay.rate(curve), nonlinear.error_along(shares))
    linear = _Measured(_linear_curve(curve, t, y, mean_rate.value), t, y, swing.scale_error)
    values: dict[str, Any] = nonlinear.unknowns()
    values["damping"] = _within_loss(values["damping"], shares[DAMPING], mean_rate)
    values["drag"] = _within_loss(values["drag"], shares[DRAG], mean_rate)
    values |= _length_or_gravity(nonlinear, length, gravity)
    values |= _decay(nonlinear, "", values["damping"], _small_decay_time)
    values |= _decay(nonlinear, "mean_", mean_rate, decay.time)
    without_drag = {name: value for name, value in linear.unknowns().items() if name != "drag"}
    fit = PendulumFit(
        t=t,
        measured=y,
        fitted=nonlinear.fitted,
        notes=notes,
        **values,
        linear=Linear(**without_drag, fitted=linear.fitted),
        gyroscope=swing.rate,
        model=curve.model(values["gravity"].value if length else gravity),
        curves=(curve, linear.curve),
        given_length=length,
    )
    verdicts.judge_swing(fit, mean_rate, nonlinear.jacobian, swing.doubts, cut, notes)
    return fit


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


class _Measured:
    """A fitted curve, with the covariance of its unknowns."""

    def __init__(self, curve: SwingCurve, t: Array, y: Array, scale_error: float) -> None:
        self.curve, self.space = curve, curve.space(t[-1])
        self.fitted = fitted = curve(t)
        self.jacobian = jacobian = slopes(lambda x: curve.with_unknowns(x)(t), curve.x, self.space)
        if curve.equations == "linear":
            jacobian[:, DRAG] = 0.0
        rows_per_swing = rows_in(curve.period, t)
        columns = jacobian[:, None], (y - fitted)[:, None], fitted[:, None]
        # An error in the circle's radius stretches every angle alike, and leaves no residual.
        stretch = scale_error * influence(jacobian) @ (fitted - curve.x[OFFSET])
        self.covariance = covariance(*columns, t, rows_per_swing) + np.outer(stretch, stretch)

    def unknowns(self) -> dict[str, Estimate]:
        errors = np.sqrt(np.abs(self.covariance.diagonal()))
        return dict(
            zip(UNKNOWNS, map(Estimate, self.curve.x.tolist(), errors.tolist()), strict=True)
        )

    def gradient(self, quantity: Callable[[SwingCurve], float]) -> Array:
        def of(x: Array) -> Array:
            return np.array([quantity(self.curve.with_unknowns(x))])

        return slopes(of, self.curve.x, self.space)[0]

    def error_along(self, gradient: Array) -> float:
        return float(np.sqrt(abs(gradient @ self.covariance @ gradient)))

    def estimate(self, quantity: Callable[[SwingCurve], float]) -> Estimate:
        return Estimate(float(quantity(self.curve)), self.error_along(self.gradient(quantity)))


class _Decay:
    """The mean decay, from the start until the recording ends or the swing has faded."""

    def __init__(self, curve: SwingCurve, t: Array) -> None:
        energies = curve.energies(t)
        rows = int(np.count_nonzero(energies >= FADED * energies[0]))
        self.ends = t[[0, max(1, rows - 1)]]

    def time(self, curve: SwingCurve) -> float:
        first, last = curve.energies(self.ends)
        with np.errstate(all="ignore"):  # it is infinite without losses
            return measured_swing.mean_decay_time(E1=first, E2=last, t_r=np.ptp(self.ends))

    def rate(self, curve: SwingCurve) -> float:
        """The damping that alone would give this decay."""
        return float(np.nan_to_num(measured_swing.decay_time(c=1.0) / self.time(curve)))


def _within_loss(part: Estimate, share: float, loss: Estimate) -> Estimate:
    """Neither loss is negative, so neither can be in more doubt than the whole of the decay."""
    widest = (abs(loss.value) / SIGNIFICANT + loss.error) / share if share > 0 else np.inf
    return replace(part, error=float(min(part.error, widest)))


def _small_decay_time(curve: SwingCurve) -> float:
    return measured_swing.decay_time(c=curve.x[DAMPING])


def _decay(
    measured: _Measured, prefix: str, loss: Estimate, time: Callable[[SwingCurve], float]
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
    measured: _Measured, length: Estimate | None, gravity: float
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
    start[[DAMPING, DRAG]] = max(0.0, damping), 0.0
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
            return replace(nonlinear, x=x, equations="linear")

        return curve(np.linalg.lstsq(np.column_stack([curve(e)(t) for e in np.eye(3)]), y)[0])

    curves = map(with_best_start, periods)
    return min(curves, key=lambda curve: np.sum((curve(t) - y) ** 2)).fitted(t, y)
