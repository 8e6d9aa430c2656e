"""A system's parameters and start as the unknowns of a fit."""

from typing import Any

import numpy as np
from scipy.linalg import null_space

from cradle_sym.errors import InputError
from cradle_sym.fits.starts import DOUBT, Fitter, Glimpse, Start, glimpse
from cradle_sym.fits.unknowns import Unknown, items_of
from cradle_sym.models.system.model import CompiledSystem
from cradle_sym.models.system.numbers import Numbers
from cradle_sym.models.system.parameters import arrays_of, name_of
from cradle_sym.quantities import Array
from cradle_sym.recordings.series import Series


class SystemFitter(Fitter[CompiledSystem]):
    def unknowns(self, free: Any) -> list[Unknown]:
        unknowns = super().unknowns(None if free is None else self._single(free))
        whole = {name_of(symbol) for symbol in self.model.system.parameters if symbol.is_integer}
        for name in (one.name for one in unknowns if one.name in whole):
            raise InputError(
                f"free names {name}, but its symbol is an integer. Try its values in turn."
            )
        return unknowns

    def _single(self, free: Any) -> list[Any]:
        """By name, with an array standing for all its elements."""
        arrays = arrays_of(self.model.system.parameters)
        names: list[Any] = []
        for name in map(name_of, items_of(free)):
            is_array = isinstance(name, str) and name not in self.model.parameters
            names += map(name_of, arrays.get(name, [name])) if is_array else [name]
        return names

    def state(self, q0: Any, v0: Any) -> tuple[Array, Array]:
        return self.model.numbers.state(q0, v0)

    def start(self, series: Series, recorded: list[int], q0: Any, v0: Any) -> Start:
        seen = glimpse(series, recorded, *self.given_start(series, recorded, q0, v0))
        return _start(self.model.numbers, series.t[0], seen)


def _start(numbers: Numbers, t: float, seen: Glimpse) -> Start:
    """It moves freely along the constraints, and along the contacts that seem to touch."""
    table = numbers.rows(t, seen.q, seen.v)
    gradients, gaps, wall_rates = table[:, :-3], table[:, -3], table[:, -2]
    bound = np.arange(len(table)) >= len(numbers.definition.contacts)
    touching = bound | (gaps <= DOUBT * np.abs(gradients) @ seen.q_error)
    speeds = np.abs(gradients @ seen.v + wall_rates)
    resting = bound | (touching & (speeds <= DOUBT * np.abs(gradients) @ seen.v_error))
    # A gap that is merely near may be a bob on its way: the start keeps out of it, and no more.
    recorded = seen.q_error > 0
    loose = recorded | (np.abs(gradients[resting]).sum(axis=0) > 0)
    placed = resting & ~numbers.code.is_rolling  # rolling holds the rates alone
    free = np.eye(len(seen.q))[:, loose]
    shifts, pushes = (
        free @ null_space(gradients[held][:, loose]) if held.any() else free
        for held in (placed, resting)
    )

    def state(x: Array) -> tuple[Array, Array]:
        shift, push = np.split(x, [shifts.shape[1]])
        q, v, held = seen.q + shifts @ shift, seen.v + pushes @ push, placed
        for _ in range(8):
            table = numbers.rows(t, q, v)
            held = held | (table[:, -3] < 0)
            if not (held | resting).any() or not np.isfinite(table).all():
                return q, v
            q[loose] -= np.linalg.lstsq(table[held, :-3][:, loose], table[held, -3])[0]
        table = numbers.rows(t, q, v)[resting]
        v[loose] -= np.linalg.lstsq(table[:, :-3][:, loose], table[:, :-3] @ v + table[:, -2])[0]
        return q, v

    places, rates = shifts.shape[1], pushes.shape[1]
    return Start(np.zeros(places + rates), state, places - rates)
