"""The end of an emitted module whose formulas read tables: how they are read, and their numbers."""

import base64
from collections.abc import Sequence

import numpy as np

from cradle_sym.symbolic.interpolation import Table
from cradle_sym.symbolic.source import WIDTH, table

MOST_WRITTEN_OUT = 1000  # points: Python takes a second to read 100,000 as numbers
HEADING = "# Each table is joined by lines, and keeps its first and last value beyond its ends."

READERS = '''\
def _value(x, table):
    import numpy

    return numpy.interp(x, *table)


def _slope(x, table):
    """At a knot, that of the line after it."""
    knots, values = table
    i = knots.searchsorted(x, "right")
    j = i.clip(1, len(knots) - 1)
    return (values[j] - values[j - 1]) / (knots[j] - knots[j - 1]) * (i == j)'''

UNPACKER = '''\
def _unpacked(text):
    """From little-endian doubles in Base64."""
    import base64

    import numpy

    return numpy.frombuffer(base64.b64decode(text), "<f8").reshape(2, -1)'''


def name_in_code(index: int) -> str:
    return f"_POINTS_{index + 1}"


def table_sections(tables: Sequence[Table]) -> list[str]:
    if not tables:
        return []
    packed = any(len(one.knots) > MOST_WRITTEN_OUT for one in tables)
    return [f"{HEADING}\n{READERS}", *[UNPACKER] * packed, *map(_data, range(len(tables)), tables)]


def _data(index: int, one: Table) -> str:
    name, knots = name_in_code(index), one.knots
    note = f"# {one}: {len(knots):,} points from {knots[0]:g} to {knots[-1]:g}; knots, then values"
    if len(knots) <= MOST_WRITTEN_OUT:
        return f"{note}\n{table(name, [*knots.tolist(), *one.values.tolist()])}.reshape(2, -1)"
    text = base64.b64encode(np.array([knots, one.values], "<f8").tobytes()).decode()
    lines = (text[i : i + WIDTH] for i in range(0, len(text), WIDTH))
    return "\n".join([note, f'{name} = _unpacked("""', *lines, '""")'])


def without_data(source: str) -> str:
    """Just the formulas, for those who read the tables in another way."""
    return source.partition(f"\n{HEADING}\n")[0]
