"""A system in the lab."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp

from cradle_sym.documents.notation import Product
from cradle_sym.documents.steps import Equation
from cradle_sym.figures.letters import symbols
from cradle_sym.lab.dragging import reaching, short
from cradle_sym.lab.equations import COLLISION, MOTION, Card, collision_matrix, ends, with_values
from cradle_sym.lab.exhibit import Exhibit
from cradle_sym.lab.request import Blow, Grip
from cradle_sym.models.system import values
from cradle_sym.models.system.base import SymbolicSystem
from cradle_sym.models.system.limits import deep_recursion
from cradle_sym.models.system.model import CompiledSystem
from cradle_sym.models.system.pages.dalembert import write_dalembert
from cradle_sym.models.system.pages.motion import write_equations
from cradle_sym.models.system.pages.worksheet import Worksheet
from cradle_sym.models.system.rolling import constraint_rows, tied_rates
from cradle_sym.quantities import Array
from cradle_sym.scenario.settings import Setting, Settings, Trail
from cradle_sym.schema import Parameter
from cradle_sym.symbolic.impact import impact_map
from cradle_sym.symbolic.topic import Topic
from cradle_sym.text.units import quantity, unit_of

MATRIX = sp.Symbol(r"\mathbf{C}")
BEFORE, AFTER = sp.Symbol(r"\dot{\mathbf{q}}"), sp.Symbol(r"\dot{\mathbf{q}}^{+}")
WIDEST_MATRIX, WIDEST_IN_SYMBOLS = 12, 2
LONGEST_IN_SYMBOLS = 80  # operations
CLEARANCE = 1e-12  # that a drag leaves at a gap, for the error of its solver
STUBBORN = 1e-7  # how little a free rate gives way, beside a tied one
EXACT_DIGITS = 13
WITH_FRICTION = (
    "With the forces of contact and friction. The derivation has their laws.",
    "其中含接触力与摩擦力，其规律见推导。",
)
TOO_LONG = ("They are too long to show.", "方程过长，此处不予列出。")


class SystemExhibit(Exhibit[CompiledSystem]):
    def described(self, key: Parameter) -> Parameter:
        name, prime, _ = key.name.partition("'")
        if name not in (*self.model.schema, *(one.name for one in self.model.coordinates)):
            return key
        en, zh, unit = self.model.system.definition.meanings.get(name, ("", "", ""))
        symbol = symbols([name])[0] + "′" * bool(prime)
        if prime:
            return replace(key, meaning=(symbol, symbol), unit=unit and f"{unit}/s")
        meaning = (f"{symbol}: {en}", f"{symbol}：{zh or en}") if en else (symbol, symbol)
        return replace(key, meaning=meaning, unit=unit)

    def place(self, grip: Grip, q: Array) -> Array:
        """Without the search for walls."""
        points = self.model.numbers.points(np.array([self.t0]), q[np.newaxis])
        found = grip.name in points and points[grip.name][0].shape == grip.point.shape
        return points[grip.name][0] if found else super().place(grip, q)

    def dragged(self, grip: Grip, near: Array) -> tuple[Array, Array]:
        """It slides along contacts and constraints, and what is light moves first."""
        numbers, contacts = self.model.numbers, len(self.model.system.contacts)
        rest, rolling = np.zeros(len(near)), [contacts + k for k in numbers.definition.rolling]

        def rows(q: Array) -> Array:
            """The gaps, and then the constraints on the coordinates."""
            return np.delete(numbers.rows(self.t0, q, rest)[:, -3], rolling)

        inertias = numbers.inertias(self.t0, near)
        q = reaching(
            lambda q: self.place(grip, q),
            grip.point,
            near,
            weights=np.fmax(inertias, 1e-9 * inertias.max()),
            gaps=lambda q: rows(q)[:contacts] - CLEARANCE,
            held=lambda q: rows(q)[contacts:],
        )
        fits = len(rows(q)) == contacts and np.all(rows(short(q)) >= 0)
        q = short(q) if fits else q
        v = self._rates(q)
        return (q, v) if self.accepts(q, v) else super().dragged(grip, near)

    def _rates(self, q: Array) -> Array:
        """At rest, but for what moving constraints force. What rolls keeps its rates, or it falls.

        Those that the constraints tie to the others give way, as a wheel's follow its heading.
        """
        e = self.model.numbers.code.equations
        v = self.v0 if e.definition.rolling else np.zeros(len(q))
        if not e.definition.constraints:
            return v
        table = self.model.numbers.rows(self.t0, q, v)[len(e.definition.contacts) :]
        gradients, miss = table[:, :-3], table[:, :-3] @ v + table[:, -2]
        if not np.isfinite(table).all():
            return v
        tied = tied_rates(constraint_rows(e), e.v) if e.definition.rolling else e.v
        ease = np.array([1 if rate in tied else STUBBORN for rate in e.v])
        return short(v - ease * np.linalg.lstsq(gradients * ease, miss)[0], EXACT_DIGITS)

    def entries(self, q: Array, v: Array, settings: Settings) -> dict[Trail, Any]:
        """Each coordinate keeps the unit that it is written in."""
        named: dict[str, Any] = {}
        exact = np.any(short(q) != q)  # a contact or a constraint needs its digits
        for (name, _, _), value in zip(self.model.coordinates, q.tolist(), strict=True):
            old = settings.get(("start", f"q.{name}"), Setting(0)).value
            named[name] = value
            if unit := unit_of(old) if isinstance(old, str) else "":
                named[name] = (
                    f"{value / quantity(name, f'1 {unit}', None):.{15 if exact else 5}g} {unit}"
                )
        rates = {name: x for name, x in zip(named, v.tolist(), strict=True) if x}
        return {("start", "q"): named, ("start", "v"): rates or None}

    def equations(self, blow: Blow | None) -> Iterator[Card]:
        sheet, motion = _worksheet(self.model.system)
        known = dict(zip(sheet.parameters, self.model.parameters.values(), strict=True))
        numeric = [with_values(one, known) for one in motion] if known else []
        contacts = self.model.system.contacts
        remark = ("While every contact is open.", "各接触均分离时。") if contacts else ("", "")
        if self.model.system.frictions or any(one.slip is not None for one in contacts):
            remark = WITH_FRICTION
        yield Card(MOTION, motion, numeric, remark if motion else TOO_LONG)
        if contacts and len(self.q0) <= WIDEST_MATRIX:
            struck = blow and blow.contact < len(contacts) and blow.q.shape == self.q0.shape
            yield self._collision(blow if struck else None)

    def _collision(self, blow: Blow | None) -> Card:
        system, (code, p) = self.model.system, self.model.numbers
        k, t, q = blow or Blow(0, self.t0, self.q0)
        rows = self.model.numbers.rows(t, q, 0 * q)
        known = dict(zip(system.parameters, p.tolist(), strict=True))
        e = float(sp.S(system.contacts[k].restitution).xreplace(known))
        mass, held = values.mass_matrix(code, t, q, p), rows[len(system.contacts) :, :-3]
        en, zh = (f"its first impact, at {t:.4g} s", f"首次碰撞（{t:.4g} s）时")
        en, zh = (en, zh) if blow else ("the start", "初始位置")
        remark = (
            f"Contact {k + 1} alone, as if still and smooth. The numbers are those of {en}.",
            f"仅接触 {k + 1}，视其为静止且光滑。数值取自{zh}。",
        )
        symbolic = [Equation("map", (AFTER, Product(MATRIX, BEFORE))), *_in_symbols(system, k)]
        return Card(
            COLLISION, symbolic, [collision_matrix(MATRIX, mass, rows[k, :-3], e, held)], remark
        )


@lru_cache(maxsize=4)
@deep_recursion()
def _worksheet(system: SymbolicSystem) -> tuple[Worksheet, list[Equation]]:
    """Only the section of its page that has the equations of motion: the rest takes seconds."""
    sheet = Worksheet(Topic(""), system.algebra)
    sheet.enter_symbols()
    (write_dalembert if sheet.e.motions else write_equations)(sheet)
    found = (sheet.page.equations.get(f"{q.name}_equation") for q in sheet.coords)
    return sheet, [ends(one) for one in found if one]


@lru_cache(maxsize=4)
@deep_recursion()
def _in_symbols(system: SymbolicSystem, contact: int) -> list[Equation]:
    """The collision matrix, if it is short."""
    sheet = _worksheet(system)[0]
    gradient = sheet.tidy(sheet.e.rows[contact].gradient)
    size = sum(map(sp.count_ops, (*sheet.mass, *gradient)))
    if len(gradient) > WIDEST_IN_SYMBOLS or sheet.held.rows or size > LONGEST_IN_SYMBOLS / 2:
        return []
    e = sheet.e.freeze(sheet.definition.contacts[contact].restitution)
    matrix = impact_map(sheet.mass, gradient, e).matrix.applyfunc(sheet.tidy.ratio)
    if sum(map(sp.count_ops, matrix)) > LONGEST_IN_SYMBOLS:
        return []
    return [Equation("collision_matrix", (MATRIX, sheet.shown(matrix)))]
