"""Weighted sums of the stages of a Runge–Kutta step, several entries at a time.

Each works on the first n entries, rounded up to whole lanes. A packed state is padded for that.
"""

from typing import Any

from cradle_sym.runtime.lanes import add_scaled, load, store, zeros
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import LANES, Floats, Table


@kernel
def weighted_sum(weights: Table, row: int, terms: int, stages: Table, i: int) -> Any:
    """The first `terms` stages from entry i on, weighted by one row of a constant table."""
    total = zeros()
    for j in range(terms):
        total = add_scaled(total, weights[row, j], load(stages[j], i))
    return total


@kernel
def advance_state(
    y: Floats, h: float, weights: Table, stage: int, stages: Table, n: int, result: Floats
) -> None:
    """result = y + h weights[stage] stages, over the stages before this one."""
    for i in range(0, n, LANES):
        store(result, i, add_scaled(load(y, i), h, weighted_sum(weights, stage, stage, stages, i)))


@kernel
def combine(
    h: float, weights: Table, rows: int, terms: int, stages: Table, n: int, result: Table
) -> None:
    """result[row] = h weights[row] stages, for the first `rows` rows and `terms` stages."""
    for i in range(0, n, LANES):
        for row in range(rows):
            total = weighted_sum(weights, row, terms, stages, i)
            store(result[row], i, add_scaled(zeros(), h, total))
