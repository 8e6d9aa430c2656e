"""The equations of motion of a system, in plain symbols: Lagrange's, or else d'Alembert's.

Nothing here is simplified, so that a chain of many links stays quick.
"""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from cradle_sym.errors import InputError
from cradle_sym.models.system.algebra.tidier import Tidier
from cradle_sym.models.system.algebra.trials import ROUNDING, Trial, cancels, trials
from cradle_sym.models.system.definition import Definition
from cradle_sym.models.system.nonsmooth import Contact, Event, Friction, slips_of
from cradle_sym.models.system.variables import Variables
from cradle_sym.symbolic.branches import Selection
from cradle_sym.symbolic.calculus import derivative
from cradle_sym.symbolic.renamings import Shapes, renamed, symbols_in

MOST_TO_SIMPLIFY = 400  # operations
MOST_BRANCHES = 12


class Row(NamedTuple):
    """A gap or a constraint. Its rate is gradient v + wall_rate; its next, gradient v' + bias.

    A slip or a rolling constraint is such a rate, of no value at all: its `value` is zero.
    """

    value: sp.Expr
    gradient: sp.Matrix
    wall_rate: sp.Expr
    rate: sp.Expr
    bias: sp.Expr


class DryFriction(NamedTuple):
    """One place of it. `sliding` and `static` are coefficients, or forces if it has no contact."""

    name: str  # "contact 2" or "friction 1"
    contact: int | None
    slips: tuple[Row, ...]
    sliding: sp.Expr
    static: sp.Expr

    @property
    def grips(self) -> list[tuple[str, sp.Expr]]:
        """`sliding` and `static`, each with its name for messages."""
        fields = ("force", "static") if self.contact is None else ("friction", "static_friction")
        values = zip(fields, (self.sliding, self.static), strict=True)
        return [(f"the {field} of {self.name}", value) for field, value in values]

    def sliding_force(self, least: float = 0) -> sp.Matrix:
        """On each coordinate, for a load of 1 if it has a contact. `least` averts 0 / 0."""
        slip = sp.Matrix([row.rate for row in self.slips])
        way = slip.applyfunc(sp.sign) if len(slip) == 1 else slip / sp.sqrt(slip.dot(slip) + least)
        return -self.sliding * sp.Matrix([row.gradient for row in self.slips]).T * way


class EventRow(NamedTuple):
    """The rate of `when` is gradient v' + bias. `after` is the whole q and v after the reset."""

    when: sp.Expr
    gradient: sp.Matrix
    bias: sp.Expr
    only_if: Any
    after: tuple[sp.Expr, ...]


class Equations(Variables):
    """`inherited` are parameters that it takes without using them.

    `written` is the user's own definition, if this one was made from that.
    """

    def __init__(
        self,
        definition: Definition,
        inherited: Iterable[sp.Symbol] = (),
        written: Definition | None = None,
    ) -> None:
        self.written = written or definition
        self.definition, self.used = definition, definition.symbols
        super().__init__(definition.coords, self.used.union(inherited), self.written.functions)
        self.kinetic = self.freeze(definition.kinetic)
        self.potential = self.freeze(definition.potential)
        self.dissipation = self.freeze(definition.dissipation)
        self.lagrangian = self.kinetic - self.potential
        self.motions = [motion.mapped(self.freeze) for motion in definition.motions]

    @staticmethod
    def tidy(expr: Any) -> Any:
        """Simplify for a reader, where that is quick."""
        if isinstance(expr, sp.MatrixBase):
            return expr.applyfunc(Equations.tidy)
        return sp.factor(sp.trigsimp(expr)) if sp.count_ops(expr) < MOST_TO_SIMPLIFY else expr

    def tidier(self, *rates: sp.Expr) -> Tidier:
        """One that keeps the user's groupings. It collects by the velocities and these `rates`."""
        written = self.written._replace(kinetic=self.written.given_kinetic)
        formulas = [expr for _, expr, _ in written.expressions()]
        decimals = any(expr.has(sp.Float) for _, expr, _ in self.definition.expressions())
        return Tidier(self.q, (*self.v, *rates), map(self.freeze, formulas), decimals, self.t)

    @cached_property
    def momenta(self) -> sp.Matrix:
        return self.gradient(self.lagrangian, self.v)

    @cached_property
    def mass(self) -> sp.Matrix:
        n = len(self.q)
        lower = {
            (i, j): derivative(self.momenta[i], self.v[j]) for i in range(n) for j in range(i + 1)
        }
        return sp.Matrix(n, n, lambda i, j: lower[max(i, j), min(i, j)])

    @cached_property
    def applied(self) -> sp.Matrix:
        """The generalised forces. A force at a point does virtual work as the point moves."""
        given = self.definition.forces
        total = self.freeze(sp.Matrix([given.get(q, 0) for q in self.definition.coords]))
        for point, force in self.definition.point_forces:
            total += self.freeze(sp.Matrix(point)).jacobian(self.q).T * self.freeze(
                sp.Matrix(force)
            )
        return total

    @cached_property
    def friction(self) -> sp.Matrix:
        return self.gradient(self.dissipation, self.v)

    @cached_property
    def bodiless_lagrangian(self) -> sp.Expr:
        """What is left to Lagrange's equations: all but the energy of the `motions`."""
        return self.lagrangian - sp.Add(*(motion.energy for motion in self.motions))

    @cached_property
    def forcing(self) -> sp.Matrix:
        lagrangian = self.bodiless_lagrangian
        momenta = self.gradient(lagrangian, self.v) if self.motions else self.momenta
        forces = self.gradient(lagrangian, self.q) - momenta.applyfunc(self.drift)
        forces = sum((motion.inertial_forces(self) for motion in self.motions), forces)
        return forces - self.friction + self.applied

    @cached_property
    def departure(self) -> sp.Matrix:
        """The forces that Lagrange's equations of the whole Lagrangian would lack."""
        forces = sum((motion.departure(self) for motion in self.motions), sp.zeros(len(self.q), 1))
        return forces.applyfunc(self._unless_nil)

    def _unless_nil(self, expr: sp.Expr) -> sp.Expr:
        return sp.S.Zero if cancels([expr], trials([*self.q, *self.v, self.t])) else expr

    @cached_property
    def regular(self) -> tuple[sp.Matrix, sp.Matrix]:
        """A mass matrix that can be inverted, and its forcing.

        A motion that the constraints forbid needs no inertia: a quaternion's growth has none.
        Then each equation gains a multiple of the constraints' second derivatives, which are zero.
        """
        mass, forcing, held = self.mass, self.forcing, self.rows[len(self.definition.contacts) :]
        if held and _is_singular(Trial(self.q).array(mass)):
            for row in held:
                push = self.mass.trace() / row.gradient.dot(row.gradient) * row.gradient.T
                mass, forcing = mass + push * row.gradient, forcing - push * row.bias
        return mass, forcing

    @cached_property
    def rows(self) -> list[Row]:
        """The contacts, then the constraints, each in the user's order."""
        values = [
            *(contact.gap for contact in self.definition.contacts),
            *self.definition.constraints,
        ]
        return self._rows((x, x.has(*self.v)) for x in map(self.freeze, values))

    def _rows(self, formulas: Iterable[tuple[sp.Expr, bool]]) -> list[Row]:
        """Each comes with whether it is a rate. Of one shape, only the first is differentiated."""
        shapes, rows = Shapes(), []
        firsts: dict[Hashable, tuple[list[sp.Expr], list[sp.Symbol]]] = {}
        for formula, is_rate in formulas:
            held = symbols_in([formula])
            own = [i for i, q in enumerate(self.q) if q in held or self.v[i] in held]
            symbols = [self.t, *(self.q[i] for i in own), *(self.v[i] for i in own)]
            symbols += [p for p in self.p if p in held]
            key = is_rate, len(own), shapes.key([formula], symbols)
            if key in firsts:
                value, wall_rate, rate, bias, *slopes = renamed(*firsts[key], symbols)
                row = Row(value, sp.zeros(1, len(self.q)), wall_rate, rate, bias)
                for i, slope in zip(own, slopes, strict=True):
                    row.gradient[i] = slope
            else:
                row = self._rate_row(formula) if is_rate else self._row(formula)
                terms = [row.value, row.wall_rate, row.rate, row.bias]
                firsts[key] = [*terms, *(row.gradient[i] for i in own)], symbols
            rows.append(row)
        return rows

    def _row(self, value: sp.Expr) -> Row:
        speed = self.drift(value)
        gradient = self.gradient(value, self.q).T
        return Row(value, gradient, derivative(value, self.t), speed, self._bias(speed))

    def _rate_row(self, rate: sp.Expr) -> Row:
        gradient = self.gradient(rate, self.v).T
        if gradient.has(*self.v):  # it may only be written so; if not, `check` refuses it
            gradient = gradient.expand()
        return Row(sp.S.Zero, gradient, rate.xreplace(self.at_rest), rate, self._bias(rate))

    def _bias(self, rate: sp.Expr) -> sp.Expr:
        # At a corner of a gap the impulse comes from the engine, not from a formula.
        return self.drift(rate).replace(sp.DiracDelta, lambda *_: sp.S.Zero)

    @cached_property
    def dry_frictions(self) -> list[DryFriction]:
        """At the contacts that have a slip, then under the known loads."""
        contacts = [(k, c) for k, c in enumerate(self.definition.contacts) if c.slip is not None]
        parts: list[Contact | Friction] = [*(c for _, c in contacts), *self.definition.frictions]
        rows = iter(self._rows((self.freeze(x), True) for part in parts for x in slips_of(part)))

        def place(name: str, k: int | None, part: Contact | Friction, *grips: Any) -> DryFriction:
            slips = tuple(next(rows) for _ in slips_of(part))
            sliding, static = (self.freeze(grips[0] if x is None else x) for x in grips)
            return DryFriction(name, k, slips, sliding, static)

        loads = enumerate(self.definition.frictions, 1)
        return [
            *(place(f"contact {k + 1}", k, c, c.friction, c.static_friction) for k, c in contacts),
            *(place(f"friction {n}", None, one, one.force, one.static) for n, one in loads),
        ]

    @property
    def known_loads(self) -> list[DryFriction]:
        return [place for place in self.dry_frictions if place.contact is None]

    @cached_property
    def slip_rows(self) -> list[Row]:
        return [row for place in self.dry_frictions for row in place.slips]

    @cached_property
    def sliding_forces(self) -> sp.Matrix:
        """The generalised forces of friction under the known loads, while all of them slide."""
        return sum((place.sliding_force() for place in self.known_loads), sp.zeros(len(self.q), 1))

    @cached_property
    def event_rows(self) -> list[EventRow]:
        return [self._event_row(event) for event in self.definition.events]

    def _event_row(self, event: Event) -> EventRow:
        when = self.freeze(event.when)
        gradient = self.gradient(when, self.v).T.replace(sp.DiracDelta, lambda *_: sp.S.Zero)
        only_if = sp.true if event.only_if is None else self.freeze(event.only_if)
        reset = {self.freeze(x): self.freeze(value) for x, value in (event.reset or {}).items()}
        after = tuple(reset.get(x, x) for x in (*self.q, *self.v))
        return EventRow(when, gradient, self._bias(when), only_if, after)

    @cached_property
    def constraint_jacobian(self) -> sp.Matrix:
        rows = self.rows[len(self.definition.contacts) :]
        return sp.Matrix.vstack(sp.zeros(0, len(self.q)), *(row.gradient for row in rows))

    @cached_property
    def multipliers(self) -> tuple[sp.Expr, ...]:
        count = len(self.definition.constraints)
        taken = {x.name for x in self.arguments}
        for stem in ("lambda", "Lambda", "multiplier"):
            names = [stem] if count == 1 else [f"{stem}{n + 1}" for n in range(count)]
            if taken.isdisjoint(names):
                break
        return tuple(sp.Function(name, real=True)(self.definition.time) for name in names)

    @cached_property
    def dissipated_power(self) -> sp.Expr:
        return self.friction.dot(self.v)

    @cached_property
    def supplied_power(self) -> sp.Expr:
        """The rate of the Jacobi integral p·v − L, apart from friction and contacts."""
        driven = self._unless_nil(self.departure.dot(self.v))  # by a floor that moves, say
        return self.applied.dot(self.v) + driven - derivative(self.lagrangian, self.t)

    @cached_property
    def energies(self) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
        """Kinetic, potential, and by how much their sum exceeds the Jacobi integral.

        That excess changes only by the work of whatever moves the frame. The part of a potential
        that is linear in the rates, as of a magnetic field, stores no energy.
        """
        still = self.kinetic.xreplace(self.at_rest)
        linear = self.gradient(self.kinetic, self.v).xreplace(self.at_rest).dot(self.v)
        return self.kinetic, self.potential.xreplace(self.at_rest), linear + 2 * still

    @cached_property
    def cyclic(self) -> tuple[int, ...]:
        forces = self.gradient(self.lagrangian, self.q)
        return tuple(i for i, force in enumerate(forces) if self.vanishes(force))

    @cached_property
    def conserved(self) -> tuple[int, ...]:
        acting = [self.applied, self.friction]
        acting += [row.gradient for row in (*self.rows, *self.slip_rows)]
        for event in self.event_rows:
            reset = dict(zip((*self.q, *self.v), event.after, strict=True))
            acting.append(self.momenta.xreplace(reset) - self.momenta)
        lagrangian = (i for i in self.cyclic if self.departure[i] == 0)
        return tuple(i for i in lagrangian if all(self.vanishes(force[i]) for force in acting))

    @staticmethod
    def trial_values(symbols: Iterable[sp.Symbol]) -> dict[sp.Symbol, sp.Expr]:
        """Exact numbers near 1 with no relation among them."""
        ordered = sorted(symbols, key=lambda symbol: symbol.name)
        return {x: sp.Rational(131 + 37 * n * n % 151, 197) for n, x in enumerate(ordered)}

    def vanishes(self, expr: sp.Expr) -> bool:
        """Whether it is zero everywhere. A trial in numbers spares most of the algebra."""
        if expr == 0:
            return True
        if self.functions:
            return cancels([expr], trials([*self.q, *self.v, self.t]))
        trial = self.trial_values(expr.free_symbols)
        terms = [term.xreplace(trial).evalf(30) for term in sp.Add.make_args(sp.expand_mul(expr))]
        if all(term.is_finite for term in terms) and abs(sum(terms)) > 1e-12 * sum(map(abs, terms)):
            return False
        # A table may be zero at the trial, and simplifying it would never end.
        branches = len(expr.atoms(sp.Rel, sp.Heaviside)) + MOST_BRANCHES * expr.has(Selection)
        return branches < MOST_BRANCHES and bool(sp.simplify(expr) == 0)

    def check(self) -> None:
        """Refuse energies that Lagrange's equations cannot turn into accelerations."""
        if any(slope.has(*self.v) for slope in self.gradient(self.potential, self.v)):
            raise InputError(
                "potential is not linear in the velocities. Move that part to kinetic, "
                "or to dissipation if it is friction."
            )
        if self.dissipation.has(*self.q) and not self.dissipation.has(*self.v):
            raise InputError(
                f"dissipation is {self.definition.dissipation}, which holds no velocity and so "
                "has no effect. Write it in the rates, such as c * x.diff()**2 / 2."
            )
        for k in self.definition.rolling:
            self._check_linear(f"constraint {k + 1}", self.rows[len(self.definition.contacts) + k])
        for place in self.dry_frictions:
            self._check_slips(f"the slip of {place.name}", place.slips)
        for i, q in enumerate(self.definition.coords):
            if self.mass[i, i] == 0 and not any(self.constraint_jacobian.col(i)):
                raise InputError(
                    f"the mass matrix is singular: kinetic gives {q.name} no inertia. Add a term "
                    f"in {q.name}.diff()**2, or remove the coordinate."
                )
            if self.mass.row(i).has(*self.v):
                raise InputError(
                    f"kinetic is not quadratic in the velocity of {q.name}. Write it as a "
                    "polynomial of the second degree in the velocities."
                )

    def _check_linear(self, name: str, row: Row) -> None:
        if row.gradient.has(*self.v):
            raise InputError(
                f"{name} is {self.thaw(row.rate)}, which is not linear in the rates. Write it as a "
                "sum of rates, each times a factor in the coordinates and the time, with its sign."
            )

    def _check_slips(self, name: str, slips: tuple[Row, ...]) -> None:
        for row in slips:
            self._check_linear(name, row)
        written = ", ".join(str(self.thaw(row.rate)) for row in slips)
        if not any(x != 0 for row in slips for x in row.gradient):
            raise InputError(
                f"{name} is {written}, which holds no rate. Give the sliding velocity, such as "
                f"{self.q[0].name}.diff(), and not a place."
            )
        if len(slips) == 2:
            pair = sp.Matrix([[*row.gradient, row.wall_rate] for row in slips])
            if all(_are_parallel(trial.array(pair)) for trial in trials([*self.q, self.t])):
                raise InputError(
                    f"{name} is ({written}), but one part is a multiple of the other, so it slides "
                    "along a line. Give the velocity along that line as one expression."
                )


def _are_parallel(pair: Any) -> bool:
    first, second = np.outer(*pair), np.outer(*pair[::-1])
    return bool(np.all(np.abs(first - second) <= ROUNDING * np.abs(first)))


def _is_singular(matrix: Any) -> bool:
    if not np.isfinite(matrix).all():
        return False
    sizes = np.sqrt(np.abs(np.diag(matrix)))
    return not sizes.all() or bool(np.linalg.cond(matrix / np.outer(sizes, sizes)) > 1 / ROUNDING)
