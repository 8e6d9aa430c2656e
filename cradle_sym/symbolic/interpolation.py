"""A table of numbers, joined by lines, as a SymPy function.

Each table gets function classes of its own, so that a formula holds none of its numbers and
SymPy sees a plain function of one argument.
"""

import hashlib
from collections.abc import Sized
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar
from weakref import WeakValueDictionary

import numpy as np
import sympy as sp

from cradle_sym.checks import Faults, is_list, numbers, shown
from cradle_sym.documents.text import symbol_latex
from cradle_sym.errors import InputError
from cradle_sym.quantities import Array

MOST_POINTS = 100_000
ROUNDING = 8 * np.finfo(float).eps


@dataclass(frozen=True)
class Table:
    """Before its first knot and after its last, it keeps the value that it has there."""

    name: str
    digest: str
    knots: Array = field(compare=False, repr=False)
    values: Array = field(compare=False, repr=False)

    def __str__(self) -> str:
        return self.name or f"table_{self.digest[:6]}"

    def __call__(self, x: sp.Expr) -> sp.Expr:
        return _function(self, Value)(x)

    @cached_property
    def slopes(self) -> Array:
        """Before each knot, and last after them all."""
        return np.pad(np.diff(self.values) / np.diff(self.knots), 1)

    @cached_property
    def bends(self) -> Array:
        """The change of slope at each knot. It is zero where only rounding makes one."""
        x, y = np.abs(self.knots), np.abs(self.values)
        sizes = y[1:] + y[:-1] + np.abs(self.slopes[1:-1]) * (x[1:] + x[:-1])
        noise, bends = np.pad(ROUNDING * sizes / np.diff(self.knots), 1), np.diff(self.slopes)
        return np.where(np.abs(bends) > noise[1:] + noise[:-1], bends, 0.0)

    def nearest(self, x: float) -> int:
        return int(np.abs(self.knots - x).argmin())


class Tabulated(sp.Function):
    """One thing that a table gives at its argument."""

    nargs = 1
    is_real = True
    table: ClassVar[Table]
    kind: ClassVar[type["Tabulated"]]
    mark: ClassVar[str] = ""  # after the table's name

    @classmethod
    def at(cls, x: float) -> float:
        raise NotImplementedError

    @classmethod
    def eval(cls, x: sp.Expr) -> sp.Expr | None:
        if x.is_number and x.is_extended_real:
            return sp.Float(value) if (value := float(cls.at(float(x)))) else sp.S.Zero
        return sp.nan if x is sp.nan else None

    def sibling(self, kind: type["Tabulated"]) -> sp.Expr:
        return _function(self.table, kind)(*self.args)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return _applied, (self.table, self.kind, *self.args)

    def _sympystr(self, printer: Any) -> str:
        return f"{self.table}{self.mark}({printer.doprint(self.args[0])})"

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        name = symbol_latex(self.table.name) if self.table.name else r"\operatorname{table}"
        mark = self.mark if self.kind in (Value, Slope) else rf"_{{\mathrm{{{self.mark[1:]}}}}}"
        text = rf"{{{name}}}{mark}\left({printer.doprint(self.args[0])}\right)"
        return text if exp is None else f"{text}^{{{exp}}}"


class Value(Tabulated):
    @classmethod
    def at(cls, x: float) -> float:
        return float(np.interp(x, cls.table.knots, cls.table.values))

    @classmethod
    def _imp_(cls, x: Any) -> Any:
        """For `lambdify`."""
        return np.interp(x, cls.table.knots, cls.table.values)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return self.sibling(Slope)

    def lines_at(self, x: float) -> list[sp.Expr]:
        """The two that meet there, if it is a corner."""
        table, i = self.table, self.table.nearest(x)
        knot, near = table.knots[i], 1e-9 * np.diff(table.knots[max(0, i - 1) : i + 2]).min()
        if not table.bends[i] or abs(x - knot) > near:
            return []
        return [
            table.values[i] + s * (self.args[0] - knot) for s in table.slopes[i : i + 2].tolist()
        ]


class Slope(Tabulated):
    """At a knot, that of the line after it."""

    mark = "'"

    @classmethod
    def at(cls, x: float) -> float:
        return float(cls._imp_(x))

    @classmethod
    def _imp_(cls, x: Any) -> Any:
        return cls.table.slopes[cls.table.knots.searchsorted(x, "right")]

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        """A spike at each corner, which is dropped or refused wherever that of `Abs` would be."""
        return self.sibling(Bend) * sp.DiracDelta(self.sibling(Offset))


class Bend(Tabulated):
    """The change of slope at the nearest knot."""

    mark = "_bend"

    @classmethod
    def at(cls, x: float) -> float:
        return float(cls.table.bends[cls.table.nearest(x)])

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.S.Zero


class Offset(Tabulated):
    """From the nearest knot."""

    mark = "_offset"

    @classmethod
    def at(cls, x: float) -> float:
        return float(x - cls.table.knots[cls.table.nearest(x)])

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.S.One


_functions: WeakValueDictionary[tuple[Table, type], Any] = WeakValueDictionary()


def _function(table: Table, kind: type[Tabulated]) -> Any:
    """SymPy compares and orders functions by their classes, and those by their names."""
    if (known := _functions.get((table, kind))) is None:
        label = hashlib.sha256(f"{table.digest} {table.name}".encode()).hexdigest()[:24]
        members = {"table": table, "kind": kind, "__module__": __name__}
        known = sp.FunctionClass(f"Table{kind.__name__}_{label}", (kind,), members)
        known = _functions.setdefault((table, kind), known)
    return known


def _applied(table: Table, kind: type[Tabulated], x: sp.Expr) -> sp.Expr:
    return _function(table, kind)(x)


def tables_in(*exprs: Any) -> list[Table]:
    """In the order in which they occur."""
    whole = sp.Tuple(*exprs)
    parts = sp.preorder_traversal(whole) if whole.has(Tabulated) else ()
    return list(dict.fromkeys(part.table for part in parts if isinstance(part, Tabulated)))


def interpolate(t: Any, times: Any, values: Any, *, name: str = "") -> sp.Expr:
    """A table, joined by straight lines, for use in any formula of a `System`.

    Before the first of `times` and after the last, it keeps its first and its last value.

    Args:
        t: What it is read at: the time, a coordinate, a rate, or any formula.
        times: Two to 100,000 rising values of that, in SI units and radians.
        values: The table's value at each.
        name: What pages and messages call it.
    """
    try:
        x = None if isinstance(t, bool) else sp.sympify(t, strict=True)
    except sp.SympifyError:
        x = None
    if not isinstance(x, sp.Expr) or x.is_Matrix or x.has(sp.I, sp.nan):
        raise InputError(
            f"t is {shown(t)}, but must be what the table is read at: the time's symbol, a "
            "coordinate or a formula, as in interpolate(t, [0, 1, 2], [0, 5, 0])."
        )
    return checked_table(times, values, name)(x)


def checked_table(times: Any, values: Any, name: str = "") -> Table:
    if not isinstance(name, str) or name and not name.isidentifier():
        raise InputError(f"name is {shown(name)}, but must be letters, digits and _, as in 'road'.")
    faults = Faults()
    x, y = faults.check(_column, "times", times), faults.check(_column, "values", values)
    if x is None or y is None:
        raise faults.error()
    if len(x) != len(y):
        raise InputError(
            f"values has {len(y):,} numbers, but times has {len(x):,}. Give one for each."
        )
    with np.errstate(all="ignore"):
        steps = np.diff(x)
        slopes = np.diff(y) / steps
    for i in np.flatnonzero(steps <= 0)[:1]:
        remedy = "For a jump, part the two by a short span" if not steps[i] else "Sort the table"
        raise InputError(
            f"times must rise, but its value {i + 2}, {shown(x[i + 1])}, follows {shown(x[i])}. "
            f"{remedy}."
        )
    for i in np.flatnonzero(~np.isfinite(slopes + steps))[:1]:
        raise InputError(
            f"values has no finite slope between times {shown(x[i])} and {shown(x[i + 1])}. "
            "Scale the table."
        )
    return Table(name, hashlib.sha256(np.array([x, y], "<f8").tobytes()).hexdigest(), x, y)


def _column(name: str, given: Any) -> Array:
    if isinstance(given, sp.MatrixBase) and 1 in given.shape:
        given = list(given)
    if not is_list(given) or getattr(given, "ndim", 1) > 1:
        what = f"has the shape {given.shape}" if is_list(given) else f"is {shown(given)}"
        raise InputError(f"{name} {what}, but must be one list of numbers.")
    count = f"{len(given):,}" if isinstance(given, Sized) else "too many"
    given = given if isinstance(given, Sized) else list(islice(given, MOST_POINTS + 1))
    if len(given) > MOST_POINTS:
        raise InputError(
            f"{name} has {count} points, but the limit for a table is {MOST_POINTS:,}. Thin it "
            "out, or keep only the part that the run needs."
        )
    if len(given) < 2:
        raise InputError(f"{name} is {shown(given)}, but a table needs two points or more.")
    column = numbers(name, given) + 0.0  # a zero of either sign is one table
    column.flags.writeable = False
    return column
