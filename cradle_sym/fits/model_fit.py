"""Fits chosen parameters of a model, and its start, to recorded coordinates."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from cradle_sym.checks import listed
from cradle_sym.errors import CradleError
from cradle_sym.fits.estimate import Estimate
from cradle_sym.fits.least_squares import STEP, Function, Space, motion_at, refined, slopes
from cradle_sym.fits.misfit import poor_share
from cradle_sym.fits.results import ModelFit
from cradle_sym.fits.starts import Fitter, Start
from cradle_sym.fits.uncertainty import covariance
from cradle_sym.fits.unknowns import Unknown, named_columns, recorded_coordinates, with_values
from cradle_sym.model import Model
from cradle_sym.quantities import Array
from cradle_sym.recordings.sentence import Notes
from cradle_sym.recordings.series import Series

FIRST_WINDOW, GROWTH = 10, 1.5  # rows
TETHER, LAST_TETHER = 0.03, 1e-5
UNSEEN = 1e-5  # a change of the unknowns that moves the curve by this little is only rounding


def fit_model(
    series: Series,
    notes: Notes,
    fitter: Fitter,
    unknowns: list[Unknown],
    coordinates: Any,
    given: tuple[Any, Any],
) -> ModelFit:
    model = fitter.model
    names = [coordinate.name for coordinate in model.coordinates]
    series = named_columns(series, names) if coordinates is None else series
    t, y = series.t, series.values
    recorded = recorded_coordinates(names, series.names, coordinates)
    pairs = [(column, names[i]) for column, i in zip(series.names, recorded, strict=True)]
    notes.say(
        f"Took {listed(map(' as '.join, pairs))}.", f"{'，'.join(map(' 对应 '.join, pairs))}。"
    )
    curve = _Curve(model, unknowns, t, y, recorded, fitter.start(series, recorded, *given))
    x = curve.followed()
    if poor_share(y, fitted := curve(x, len(t)), _rows_per_swing(fitted)):
        x = curve.retried(x)
        fitted = curve(x, len(t))
    errors = _errors(curve, x, fitted)
    parameters = {u.name: Estimate(float(x[i]), float(errors[i])) for i, u in enumerate(unknowns)}
    _judge(y, fitted, parameters, notes)
    model, q0, v0 = curve.case(x)
    shown = tuple(model.labels[i] for i in recorded)
    return ModelFit(t, y, fitted, notes, parameters, model, q0, v0, shown, recorded)


class _Curve:
    """The recorded coordinates, from the free parameters followed by the unknowns of the start."""

    def __init__(
        self,
        model: Model,
        unknowns: list[Unknown],
        t: Array,
        y: Array,
        recorded: list[int],
        start: Start,
    ) -> None:
        self.model, self.unknowns, self.start = model, unknowns, start
        self.t, self.y, self.recorded = t, y, recorded
        self.size = float(np.nanmax(np.nanstd(y, axis=0)))
        speed = float(np.nanmax(np.abs(np.diff(y, axis=0)) / np.diff(t)[:, None], initial=0))
        rates = (len(start.x) - start.more) // 2
        state = np.repeat([self.size, speed or self.size / np.ptp(t)], [rates + start.more, rates])
        self.guess = np.append([u.guess for u in unknowns], start.x)
        self.space = Space(
            np.append([u.size for u in unknowns], state),
            np.append([u.low for u in unknowns], -np.inf * state),
            np.append([u.high for u in unknowns], np.inf * state),
        )

    def case(self, x: Array) -> tuple[Model, Array, Array]:
        values, state = np.split(x, [len(self.unknowns)])
        return with_values(self.model, self.unknowns, values), *self.start.state(state)

    def __call__(self, x: Array, rows: int) -> Array:
        return motion_at(*self.case(x), self.t[0], self.t[:rows])[0][:, self.recorded]

    def misfit(self, x: Array, rows: int) -> Array:
        return np.asarray((self(x, rows) - self.y[:rows])[np.isfinite(self.y[:rows])])

    def followed(self) -> Array:
        """The fit lengthens by stages, so that no swing or bounce is mistaken for its neighbour."""
        x, rows = self.guess, FIRST_WINDOW
        while rows < len(self.t):
            x = refined(self._tethered(rows, TETHER), x, self.space, tolerant=self.size)
            rows = int(GROWTH * rows)
        misfit = self._tethered(len(self.t), LAST_TETHER)
        x = refined(misfit, x, self.space)
        return refined(misfit, x, self.coarse(x))

    def retried(self, x: Array) -> Array:
        """The better of x and a fit from the middle of each range.

        At the end of its range an unknown may have no slope, as a restitution of 0 has none.
        """
        low, high = self.space.low, self.space.high
        if not (ranged := np.isfinite(high - low)).any():
            return x
        self.guess = self.guess.copy()
        self.guess[ranged] = (low[ranged] + high[ranged]) / 2
        with suppress(CradleError):  # the model may refuse that start
            return min(x, self.followed(), key=lambda z: np.sum(self.misfit(z, len(self.t)) ** 2))
        return x

    def coarse(self, x: Array) -> Space:
        """With differences so wide that they move the curve by its noise.

        Impacts that change their order leave tiny steps in the curve, which a narrow difference
        would take for a steep slope, and so for a small error.
        """
        misfit = partial(self.misfit, rows=len(self.t))
        miss = misfit(x)
        gains = np.linalg.norm(slopes(misfit, x, self.space, miss), axis=0) * self.space.scale
        widths = np.linalg.norm(miss) / np.maximum(gains, 1e-100)
        return self.space._replace(scale=self.space.scale * np.clip(widths, STEP, 0.01) / STEP)

    def _tethered(self, rows: int, strength: float) -> Function:
        """A weak pull to the guess holds the unknowns of which these rows say nothing."""
        pull = strength * self.size / self.space.scale
        return lambda x: np.append(self.misfit(x, rows), pull * (x - self.guess))


def _errors(curve: _Curve, x: Array, fitted: Array) -> Array:
    """Infinite for an unknown that changes nothing, alone or together with others."""
    known, space = np.isfinite(curve.y), curve.space
    fine, jacobian = (
        slopes(lambda x: curve(x, len(curve.t)).ravel(), x, steps) * space.scale
        for steps in (space, curve.coarse(x))
    )
    _, strengths, ways = np.linalg.svd(fine[known.ravel()], full_matrices=False)
    seen = strengths > max(1e-7 * strengths[0], UNSEEN * curve.size * np.sqrt(known.sum()))
    if not seen.any():
        return np.full(len(x), np.inf)
    reduced = (jacobian @ ways[seen].T).reshape(*curve.y.shape, -1)
    spread = covariance(reduced, curve.y - fitted, fitted, curve.t, _rows_per_swing(fitted))
    errors = space.scale * np.sqrt(np.abs((ways[seen].T @ spread @ ways[seen]).diagonal()))
    return np.where(np.linalg.norm(ways[~seen], axis=0) > 0.01, np.inf, errors)


def _rows_per_swing(fitted: Array) -> float:
    crossings = np.diff(fitted > fitted.mean(axis=0), axis=0).sum(axis=0).max()
    return float(2 * len(fitted) / max(8, crossings))


def _judge(y: Array, fitted: Array, parameters: dict[str, Estimate], notes: Notes) -> None:
    if share := poor_share(y, fitted, _rows_per_swing(fitted)):
        notes.warn(
            f"The fit is poor: its residuals are {share:.0%} of the motion, so do not rely on the "
            "values. Check the columns, their units and their zeros, free more parameters, or give "
            "the model values nearer the truth. start and end choose a part.",
            f"拟合效果差：残差达到运动幅度的 {share:.0%}，所得数值不可靠。"
            "请检查各列及其单位和零点，放开更多参数，或给模型更接近真值的初值；"
            "可用 start、end 选取其中一段。",
        )
    if unseen := [name for name, estimate in parameters.items() if estimate.error == np.inf]:
        notes.warn(
            f"The data do not determine {listed(unseen)}: other values give the same motion. "
            "Free fewer parameters.",
            f"数据无法确定 {'、'.join(unseen)}：取别的值也会得到同样的运动。请减少待拟合的参数。",
        )
