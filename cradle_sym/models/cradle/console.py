"""A cradle and its balls as lines of text."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cradle_sym.cli.output import MOST_ROWS, table
from cradle_sym.models.cradle.model import Cradle


def cradle_heading(cradle: Cradle) -> str:
    sizes = f"mass {_span(cradle.mass)} kg, length {_span(cradle.length)} m"
    if cradle.has_friction:
        sizes += f", pivot friction {_span(cradle.pivot_friction)} rad/s^2"
    if cradle.balls == 1:
        return f"One pendulum: {sizes}."
    spacing = f"gap {_span(cradle.gap)} m" if np.any(cradle.gap) else "touching"
    return f"{cradle.balls:,} balls: {sizes}, {spacing}, restitution {_span(cradle.restitution)}."


def _span(values: float | tuple[float, ...]) -> str:
    least, most = np.min(values), np.max(values)
    return f"{least:g}" if least == most else f"{least:g} to {most:g}"


def ball_table(columns: dict[str, Any], *, one_unit: bool = False) -> str:
    """Numbers in a row for each ball. Of a long cradle, only both ends.

    Columns of `one_unit` all get the same decimal places.
    """
    balls = len(next(iter(columns.values())))
    end = MOST_ROWS // 2 - 1
    shown = range(balls) if balls <= MOST_ROWS else [*range(end), *range(balls - end, balls)]
    values = [[column[i] for i in shown] for column in columns.values()]
    sizes = [max(map(abs, column)) for column in values]
    if one_unit:
        sizes = [max(sizes)] * len(sizes)
    cells = list(map(_decimals, values, sizes))
    rows = [[str(i + 1), *row] for i, row in zip(shown, zip(*cells, strict=True), strict=True)]
    if balls > MOST_ROWS:
        rows.insert(end, ["..."] * (len(columns) + 1))
    return table(["ball", *columns], rows)


def _decimals(values: Sequence[float], largest: float) -> list[str]:
    """A column with its points in line, and five digits in `largest`."""
    if largest and not 1e-4 <= largest < 1e6:
        return [f"{value:z.4e}" for value in values]
    places = max(0, 4 - int(f"{largest:.4e}".partition("e")[2]))
    return [f"{value:z.{places}f}" for value in values]
