"""What a tape cannot hold, since it loops: reading a table, and solving a large system.

A table is its count of knots, the knots, and the values. Numba compiles these once, on first need.
"""

from cradle_sym.runtime.ldl import factorise, substitute
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats


@kernel
def line_at(x: float, table: Floats) -> int:
    low, count = 1, int(table[0]) - 1
    while count > 1:
        half = count // 2
        low += half if table[low + half] <= x else 0
        count -= half
    return low


def table_value(x: float, table: Floats) -> float:
    n = int(table[0])
    if x <= table[1]:
        return table[n + 1]
    if x >= table[n]:
        return table[2 * n]
    i = line_at(x, table)
    slope = (table[n + i + 1] - table[n + i]) / (table[i + 1] - table[i])
    return table[n + i] + slope * (x - table[i])


def table_slope(x: float, table: Floats) -> float:
    n = int(table[0])
    if x < table[1] or x >= table[n]:
        return 0.0
    i = line_at(x, table)
    return (table[n + i + 1] - table[n + i]) / (table[i + 1] - table[i])


def solve_symmetric(matrix: Floats, n: int, x: Floats) -> None:
    factorise(matrix, n)
    substitute(matrix, n, x)
