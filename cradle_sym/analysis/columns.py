"""A run's coordinates and velocities, numbered side by side: first those of q, then those of v."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cradle_sym.checks import listed, near, shown, whole_number
from cradle_sym.errors import InputError
from cradle_sym.model import Model
from cradle_sym.quantities import Array
from cradle_sym.run import Run

MOST_LISTED = 9
ROUNDING = 1e-13


def column_of(model: Model, given: Any, field: str = "coordinate") -> int:
    """From a coordinate's number, a name, or a system's own coordinate or its derivative."""
    coordinates = model.coordinates
    name = getattr(given, "name", given)
    if getattr(given, "derivative_count", 0) == 1:
        name = f"{getattr(given.expr, 'name', given.expr)}'"
    if not isinstance(name, str):
        return whole_number(field, given, at_least=0, at_most=len(coordinates) - 1)
    names = [one.name for one in model.labels]
    if name in names:
        return names.index(name)
    if name.endswith("'") and name[:-1] in names[: len(coordinates)]:
        return velocity_column(model, names.index(name[:-1]))
    hint = near(name, names) or f" Give its number, or a name: {listed(names[:MOST_LISTED], 'or')}."
    raise InputError(f"{field} is {shown(name)}, but the run has none so named.{hint}")


def velocity_column(model: Model, column: int) -> int:
    """That of a coordinate's rate. A velocity stays as it is."""
    coordinates, velocities = model.coordinates, model.velocities
    if column >= len(coordinates):
        return column
    name, _, rate = coordinates[column]
    if rate is None:
        others = listed([one.name for one in velocities[:MOST_LISTED]], "or")
        raise InputError(f"no velocity is the rate of {name}. Name one of them: {others}.")
    return len(coordinates) + velocities.index(rate)


def coordinate_of(model: Model, column: int) -> int | None:
    """The coordinate itself, or that whose rate a velocity is, if there is one."""
    coordinates = model.coordinates
    if column < len(coordinates):
        return column
    velocity = model.velocities[column - len(coordinates)]
    return next((i for i, one in enumerate(coordinates) if one.rate == velocity), None)


def coordinate_column(model: Model, column: int) -> int:
    """As `coordinate_of`, where a coordinate is needed."""
    if (found := coordinate_of(model, column)) is None:
        name = model.velocities[column - len(model.coordinates)].name
        others = listed([one.name for one in model.coordinates[:MOST_LISTED]], "or")
        raise InputError(f"{name} is no coordinate, nor the rate of one. Name one: {others}.")
    return found


def values_of(run: Run, columns: Sequence[int]) -> Array:
    """Columns that are all coordinates, or all velocities."""
    count = run.q.shape[1]
    return run.q[:, columns] if columns[0] < count else run.v[:, [i - count for i in columns]]


def ledger_of(run: Run) -> dict[str, float]:
    """The energies of its summary, with zero for a loss or a work that is only rounding."""
    noise = ROUNDING * max(run.energy.kinetic.max(), np.abs(run.energy.potential).max())
    kept, entries = ("initial", "final", "residual"), run.summary()["energy"].items()
    return {key: x if key in kept or abs(x) > noise else 0.0 for key, x in entries}


def ends_of(rows: Array) -> Array:
    """The first and the last row, with zero for what in the last is only rounding."""
    last = np.where(np.abs(rows[-1]) > ROUNDING * np.abs(rows).max(), rows[-1], 0.0)
    return np.array([rows[0], last])
