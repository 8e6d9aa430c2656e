"""Searches in numbers for the stable equilibrium that is nearest to a given place."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.models.system import values
from cradle_sym.models.system.code import SystemCode
from cradle_sym.models.system.modes import GROWTH, numeric_modes
from cradle_sym.models.system.statics import Statics
from cradle_sym.quantities import Array

MOST_STEPS = 80
ROUNDING = 1e-12
FARTHEST = 1e8  # times the start: so far out, rounding makes any place look balanced
HOPS = (-3.0, -2.0, -0.7, 0.7, 2.0, 3.0)  # of a coordinate's own size, and of 1


class Rest(NamedTuple):
    """Ordered from the most wanted to the least."""

    unstable: bool
    behind_contact: bool
    distance: float
    q: tuple[float, ...]


class RestSearch:
    """Newton's method from many guesses, since from one it finds a hilltop as soon as a valley.

    Each coordinate is weighted by its inertia, so that the user's units do not matter. Rolling
    allows whole curves of rests, so the move to one must be a move that it allows at the start.
    """

    def __init__(self, code: SystemCode, statics: Statics, p: Array, t: float, start: Array):
        self.code, self.statics, self.p, self.t, self.start = code, statics, p, t, start
        self.n, self.contacts = code.n, len(code.equations.definition.contacts)
        inertias = np.diag(values.mass_matrix(code, t, start, p))
        self.weight = np.sqrt(np.where(inertias > 0, inertias, 1.0))
        self.tracks = np.zeros((len(statics.multipliers), self.n))
        for k in code.equations.definition.rolling:
            self.tracks[k] = values.rows(code, t, start, 0 * start, p)[self.contacts + k, : self.n]

    def nearest(self) -> Rest | None:
        with np.errstate(all="ignore"):
            found = self._from([self.start, 0 * self.start, self._downhill()])
            best = np.array(min(found).q) if found else self.start
            return min(found + self._from(list(self._around(best))), default=None)

    def _from(self, guesses: list[Array]) -> list[Rest]:
        found = []
        for guess in guesses:
            with suppress(ArithmeticError, ValueError):  # a guess where the formulas fail
                if (x := self._solve(guess)) is not None:
                    found.append(self._judged(x))
        return found

    def _around(self, best: Array) -> Iterator[Array]:
        for i, own in enumerate(self.start):
            for hop in {0.0, *HOPS, *(abs(own) * hop for hop in HOPS)}:
                yield np.where(np.arange(self.n) == i, own + hop, best)

    def _downhill(self) -> Array:
        from scipy.optimize import minimize

        def height(q: Array) -> float:
            kinetic, potential, _ = self._at("energies", q)
            return float((potential - kinetic) / self.weight.max() ** 2)

        def misfits(q: Array) -> Array:
            held = self._at("gaps", q)[self.contacts : len(self.code.row_names)]
            return np.asarray(held + self.tracks @ (q - self.start))

        constraints: Any = [{"type": "eq", "fun": misfits}]
        nudged = self.start + 1e-3 * np.abs(self.start).max()
        constraints = constraints if self.statics.multipliers else []
        return minimize(height, nudged, method="SLSQP", constraints=constraints).x

    def _at(self, name: str, q: Array) -> Array:
        return values.evaluate(self.code, name, self.t, q, 0 * q, self.p)

    def _balances(self, x: Array) -> tuple[Array, Array, Array]:
        (residual, size, slopes), n = self.statics.in_numbers(x, self.p), self.n
        tracks = self.tracks * ~slopes[n:, :n].any(axis=1, keepdims=True)  # unless it fixes a place
        residual[n:] += tracks @ (x[:n] - self.start)
        size[n:] += np.abs(tracks) @ (np.abs(x[:n]) + np.abs(self.start))
        slopes[n:, :n] += tracks
        return residual, size, slopes

    def _solve(self, guess: Array) -> Array | None:
        """The coordinates and then the multipliers, if the forces come to balance."""
        n, x = self.n, np.append(guess, np.zeros(len(self.statics.multipliers)))
        residual, _, slopes = self.statics.in_numbers(x, self.p)
        if not np.isfinite(slopes).all() or not np.isfinite(residual).all():
            return None
        x[n:] = np.linalg.lstsq(slopes[:n, n:], -residual[:n])[0]
        noise = ROUNDING * np.abs(self.weight * [guess, self.start]).max() / self.weight
        farthest = FARTHEST * np.maximum(np.abs(self.start), 1)
        for _ in range(MOST_STEPS):
            residual, size, slopes = self._balances(x)
            if not np.isfinite(size).all() or np.any(np.abs(x[:n]) > farthest):
                return None
            step = self._step(slopes, residual)
            if np.all(np.abs(step) <= 1e-14 * np.abs(x)):
                break
            x += step
            x[:n][np.abs(x[:n]) < noise] = 0
        return x if np.all(np.abs(residual) <= ROUNDING * size) else None

    def _step(self, slopes: Array, residual: Array) -> Array:
        """By least squares, so that a coordinate which nothing holds stays where it is."""
        n, unit = self.n, 1 / self.weight
        stiffness = np.abs(slopes[:n, :n] * np.outer(unit, unit)).max() or 1.0
        steepness = np.linalg.norm(slopes[n:, :n] * unit, axis=1)
        unit = np.append(unit, stiffness / np.where(steepness > 0, steepness, 1.0))
        return unit * np.linalg.lstsq(slopes * np.outer(unit, unit), -residual * unit, 1e-13)[0]

    def _judged(self, x: Array) -> Rest:
        n, q = self.n, x[: self.n]
        slopes = self.statics.in_numbers(x, self.p)[2]
        mass = values.mass_matrix(self.code, self.t, q, self.p)
        faint = np.diag(mass) < ROUNDING * self.weight**2
        if faint.any() or values.without_inertia(self.code, mass):  # a pole of the coordinates
            mass = np.diag(self.weight**2)
        turning = self.statics.gyroscopic(self.t, q, self.p)
        frequencies = numeric_modes(mass, turning, -slopes[:n, :n], slopes[:n, n:].T)[0]
        unstable = np.any(np.abs(frequencies.imag) > GROWTH * np.abs(frequencies).max(initial=0))
        behind = self._at("gaps", q)[: self.contacts] < (
            -values.MISFIT * self._at("gap_sizes", q)[: self.contacts]
        )
        distance = float(np.linalg.norm(self.weight * (q - self.start)))
        return Rest(bool(unstable), bool(behind.any()), distance, tuple(q.tolist()))
