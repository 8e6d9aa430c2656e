"""Writes generalised speeds in the coordinates and their rates, which are a system's state."""

from collections.abc import Iterator
from itertools import combinations, islice
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.utilities.iterables import connected_components

from cradle_sym.checks import listed
from cradle_sym.errors import InputError
from cradle_sym.models.system.algebra.trials import Trial, cancels, trials
from cradle_sym.models.system.equations import Equations
from cradle_sym.models.system.expressions import without_units
from cradle_sym.models.system.mechanics.sources import Mechanism
from cradle_sym.models.system.parameters import symbols_in
from cradle_sym.models.system.variables import Variables

MOST_ITERATIONS = 50
MOST_CHOICES = 60  # of the rows that give the speeds


class Kinematics(Variables):
    """`plain` takes any expression of a mechanism to the plain symbols of its state."""

    def __init__(self, mechanism: Mechanism) -> None:
        super().__init__(mechanism.coords)
        self.coords, (self.time,) = mechanism.coords, mechanism.coords[0].args
        self.in_rates: dict[Any, Any] = dict.fromkeys(mechanism.auxiliary, sp.S.Zero)
        self.constraints = sp.Matrix([self.plain(c) for c in mechanism.constraints])
        speeds = (u for u in mechanism.speeds if isinstance(u, AppliedUndef))
        unknowns = {u: sp.Dummy(u.name, real=True) for u in speeds if u not in self.in_rates}
        given = (*mechanism.kinematics, *mechanism.velocity_constraints)
        rows = [self.plain(row.xreplace(self.in_rates | unknowns)) for row in given]
        count, wanted = len(mechanism.kinematics), list(unknowns.values())
        solved = self._speeds(rows[:count], rows, wanted)
        if missing := [u.name for u in unknowns.values() if u not in solved]:
            raise InputError(
                f"the kinematic differential equations do not fix {listed(missing)}, but the state "
                "is the coordinates and their rates. Add a coordinate, such as a distance or an "
                f"angle turned, whose rate is {missing[0]}."
            )
        if self._unmet(rows[:count], solved):  # there are more coordinates than speeds
            defining, ties = self._defining(rows[:count], wanted)
            solved, rows = self._speeds(defining, rows, wanted), ties + rows
        self.in_rates |= {u: self.thaw(solved[x]) for u, x in unknowns.items()}
        self.nonholonomic = [self.thaw(row) for row in self._independent(self._unmet(rows, solved))]

    def plain(self, expr: Any) -> Any:
        """Whatever else it depends on stands as a symbol, so that it can be tried in numbers."""
        expr = self.freeze(without_units("the mechanism", sp.sympify(expr).xreplace(self.in_rates)))
        others = {x for x in symbols_in(expr) if not x.is_Symbol or not x.is_real}
        for other in sorted(others | expr.atoms(AppliedUndef, sp.Derivative), key=str):
            if other not in self._frozen:
                self._frozen[other] = sp.Dummy(str(other), real=True)
                self._thawed[self._frozen[other]] = self.thaw(other)
        return self.freeze(expr)

    def cancel(self, exprs: Any) -> bool:
        """Whether these, in plain symbols, are all zero in every state."""
        return cancels(exprs, trials([*self.q, *self.v, self.t]))

    def _speeds(
        self, first: list[sp.Expr], rows: list[sp.Expr], unknowns: list[sp.Symbol]
    ) -> dict[Any, Any]:
        """From the `first` rows, and from all of them where those do not do."""
        solved = self._solved(first, unknowns)
        later = [row.xreplace(solved) for row in rows]
        return solved | self._solved(later, [u for u in unknowns if u not in solved])

    def _unmet(self, rows: list[sp.Expr], solved: dict[Any, Any]) -> list[sp.Expr]:
        """Those that tie the rates as no holonomic constraint does."""
        ties = (row.xreplace(solved) for row in rows)
        return [tie for tie in ties if not cancels([tie], self.within_constraints())]

    def _defining(
        self, rows: list[sp.Expr], unknowns: list[sp.Symbol]
    ) -> tuple[list[sp.Expr], list[sp.Expr]]:
        """The rows to take the speeds from, so that the others are constraints in every position.

        Where that takes one row more than there are speeds, as for a skate, it is a constraint too
        that they agree. A determinant says so without ever losing its slope.
        """
        defining, ties = [row for row in rows if not row.has(*unknowns)], []
        links = [pair for row in rows for pair in _pairs(row, unknowns)]
        for block in connected_components((unknowns, links)):
            own = [row for row in rows if row.has(*block)]
            own = self._sufficient(own, block) if len(own) > len(block) else own
            if len(own) == len(block) + 1:
                rest = sp.Matrix(own).xreplace(dict.fromkeys(block, 0))
                ties.append(sp.Matrix(own).jacobian(block).row_join(rest).det("laplace"))
            defining += own
        return defining, ties

    def _sufficient(self, rows: list[sp.Expr], block: list[sp.Symbol]) -> list[sp.Expr]:
        """As few rows as fix these speeds wherever all of them do."""
        for some in islice(combinations(rows, len(block)), MOST_CHOICES):
            determinant = sp.Matrix(some).jacobian(block).det("laplace")
            if self.cancel([determinant]):
                continue
            if not sp.numer(Equations.tidy(determinant)).has(self.t, *self.q):
                return list(some)
        # No three rows of a quaternion's four do, but those of the place where a ball is may go.
        slopes = sp.Matrix(rows).jacobian(block)
        idle = [v for q, v in zip(self.q, self.v, strict=True) if not slopes.has(q)]
        kept = [row for row in rows if not row.has(*idle)]
        rank = _rank(Trial(self.q), sp.Matrix(kept).jacobian(block)) if kept else 0
        return kept if rank == len(block) < len(kept) else rows

    def _independent(self, ties: list[sp.Expr]) -> list[sp.Expr]:
        """Without those that follow from earlier ones and the holonomic constraints."""
        if not ties:
            return []
        trial = next(self.within_constraints(), Trial(self.q))
        slopes = self.jacobian(self.constraints, self.q)
        kept: list[sp.Expr] = []
        for tie in ties:
            more = slopes.col_join(self.gradient(tie, self.v).T)
            if _rank(trial, more) > _rank(trial, slopes) or more.has(*self.v):
                slopes, kept = more, [*kept, tie]
        return kept

    def _solved(self, rows: list[sp.Expr], unknowns: list[sp.Symbol]) -> dict[Any, Any]:
        """Those that the linear equations fix. One that has a row to itself is taken from there."""
        solved: dict[Any, Any] = {}
        while left := [u for u in unknowns if u not in solved]:
            rows = [row.xreplace(solved) for row in rows]
            found = _outright(rows, left) or self._together(rows, left)
            if not found:
                break
            solved |= found
        return solved

    def _together(self, rows: list[sp.Expr], unknowns: list[sp.Symbol]) -> dict[Any, Any]:
        """By Cramer's rule, which unlike elimination divides only by what must not vanish."""
        links = [(u, other) for row in rows for u, other in _pairs(row, unknowns)]
        solved: dict[Any, Any] = {}
        for block in connected_components((unknowns, links)):
            if not (equations := sp.Matrix([row for row in rows if row.has(*block)])):
                continue
            slopes, rest = equations.jacobian(block), equations.xreplace(dict.fromkeys(block, 0))
            if slopes.rows > slopes.cols:  # as for a quaternion: no choice of rows always serves
                slopes, rest = Equations.tidy(slopes.T * slopes), slopes.T * rest
            if slopes.is_square and not self.cancel([determinant := slopes.det("laplace")]):
                above = -slopes.adjugate("laplace") * rest
                values = Equations.tidy(Equations.tidy(above) / Equations.tidy(determinant))
                solved |= dict(zip(block, values, strict=True))
        return solved

    def within_constraints(self) -> Iterator[Trial]:
        """States that keep the holonomic constraints. Parameters move too, so that some do."""
        for trial in trials([*self.q, *self.v, self.t]):
            if not self.constraints:
                yield trial
                continue
            places = sorted(self.constraints.free_symbols, key=str)
            rates = self.constraints.applyfunc(self.drift)
            if _meet(trial, self.constraints, places) and _meet(trial, rates, list(self.v)):
                yield trial


def _outright(rows: list[sp.Expr], unknowns: list[sp.Symbol]) -> dict[Any, Any]:
    """From rows that hold one unknown alone, times a number."""
    solved: dict[Any, Any] = {}
    for row in rows:
        held = [u for u in unknowns if row.has(u)]
        if len(held) == 1 and (slope := row.diff(held[0])).is_number and slope != 0:
            solved.setdefault(held[0], -row.xreplace({held[0]: sp.S.Zero}) / slope)
    return solved


def _rank(trial: Trial, matrix: sp.Matrix) -> int:
    table = np.nan_to_num(trial.array(matrix))
    return int(np.linalg.matrix_rank(table, 1e-9 * np.abs(table).max())) if table.size else 0


def _pairs(row: sp.Expr, unknowns: list[sp.Symbol]) -> list[tuple[Any, Any]]:
    held = [u for u in unknowns if row.has(u)]
    return [(held[0], other) for other in held[1:]]


def _meet(trial: Trial, zeros: sp.Matrix, moved: list[sp.Symbol]) -> bool:
    """Move the trial by Newton's method until these are zero. Returns whether it got there."""
    slopes = zeros.jacobian(moved)
    for _ in range(MOST_ITERATIONS):
        met = all(map(trial.is_zero, zeros))
        table = trial.array(slopes.row_join(zeros)).real
        if not np.isfinite(table).all():
            return False
        step = np.linalg.lstsq(table[:, :-1], -table[:, -1])[0]
        trial.move(dict(zip(moved, step.tolist(), strict=True)))
        if met:  # and the step after that has used up the digits
            return True
    return False
