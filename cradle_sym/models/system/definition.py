"""What a `System` is made of, once `arguments.py` has checked it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import sympy as sp

from cradle_sym.errors import InputError
from cradle_sym.language import Message
from cradle_sym.models.system.algebra.unspecified import open_functions
from cradle_sym.models.system.dalembert import Motion
from cradle_sym.models.system.expressions import Vector
from cradle_sym.models.system.masses import kinetic_energy
from cradle_sym.models.system.nonsmooth import Contact, Event, Friction
from cradle_sym.models.system.parameters import symbols_in


class Definition(NamedTuple):
    """The arguments of `System`, clean."""

    coords: Vector
    kinetic: sp.Expr
    potential: sp.Expr
    dissipation: sp.Expr
    forces: dict[sp.Expr, sp.Expr]
    point_forces: tuple[tuple[Vector, Vector], ...]
    contacts: tuple[Contact, ...]
    constraints: Vector
    points: dict[str, Vector]
    links: tuple[tuple[str, str], ...]
    title: str
    meanings: dict[str, tuple[str, str, str]]  # English, Chinese and unit, by name
    motions: tuple[Motion, ...] = ()  # the part of `kinetic` that needs d'Alembert's principle
    notes: tuple[Message, ...] = ()  # on how it was read; every run repeats them
    masses: tuple[tuple[str, sp.Expr], ...] = ()  # by point; the energies include theirs
    gravity: sp.Expr = sp.S.Zero
    frictions: tuple[Friction, ...] = ()
    events: tuple[Event, ...] = ()

    @property
    def time(self) -> sp.Symbol:
        """The user's own symbol for it."""
        return self.coords[0].args[0]

    @property
    def symbols(self) -> set[sp.Expr]:
        """All but the time."""
        return symbols_in(*(expr for _, expr, _ in self.expressions())) - {self.time}

    @property
    def functions(self) -> list[sp.Expr]:
        """Those that are left unspecified, such as U(r)."""
        return open_functions(sp.Tuple(*(expr for _, expr, _ in self.expressions())), self.coords)

    @property
    def rolling(self) -> tuple[int, ...]:
        """Which of the constraints hold the rates, and not the coordinates."""
        rates = [q.diff(self.time) for q in self.coords]
        return tuple(k for k, constraint in enumerate(self.constraints) if constraint.has(*rates))

    @property
    def given_kinetic(self) -> sp.Expr:
        """Without that of the `masses`."""
        return self.kinetic - kinetic_energy(dict(self.masses), self.points, self.time)

    def mapped(self, change: Callable[[sp.Expr], sp.Expr]) -> "Definition":
        """With each of its `expressions` changed."""

        def each(vector: Vector) -> Vector:
            return tuple(map(change, vector))

        return self._replace(
            kinetic=change(self.kinetic),
            potential=change(self.potential),
            dissipation=change(self.dissipation),
            forces={q: change(force) for q, force in self.forces.items()},
            point_forces=tuple((each(point), each(force)) for point, force in self.point_forces),
            contacts=tuple(contact.mapped(change) for contact in self.contacts),
            frictions=tuple(friction.mapped(change) for friction in self.frictions),
            events=tuple(event.mapped(change) for event in self.events),
            constraints=each(self.constraints),
            points={name: each(point) for name, point in self.points.items()},
            motions=tuple(motion.mapped(change) for motion in self.motions),
            masses=tuple((name, change(mass)) for name, mass in self.masses),
            gravity=change(self.gravity),
        )

    def expressions(self) -> Iterator[tuple[str, sp.Expr, bool]]:
        """Each with its name for messages, and whether it may depend on the rates."""
        for motion in self.motions:
            parts = sp.Tuple(*motion.inertia, *motion.velocity, *motion.spin)
            yield f"the motion of {motion.body}", parts, True
        for name, mass in self.masses:
            yield f"masses[{name!r}]", mass, False
        yield "gravity", self.gravity, False
        for name in ("kinetic", "potential", "dissipation"):
            yield name, getattr(self, name), True
        for q, force in self.forces.items():
            yield f"the force on {q.name}", force, True
        for n, (point, force) in enumerate(self.point_forces, 1):
            yield from ((f"the point of point force {n}", x, False) for x in point)
            yield from ((f"point force {n}", x, True) for x in force)
        for n, contact in enumerate(self.contacts, 1):
            yield from contact.expressions(f"contact {n}")
        for n, friction in enumerate(self.frictions, 1):
            yield from friction.expressions(f"friction {n}")
        for n, event in enumerate(self.events, 1):
            yield from event.expressions(f"event {n}")
        for n, constraint in enumerate(self.constraints, 1):
            yield f"constraint {n}", constraint, True
        for name, point in self.points.items():
            yield from ((f"the point {name!r}", x, False) for x in point)


ARGUMENTS = tuple(name for name in Definition._fields if name not in Definition._field_defaults)


def check_specified(definition: Definition) -> None:
    """Before anything is worked out in numbers."""
    for name, expr, _ in definition.expressions():
        for function in open_functions(expr, definition.coords):
            if function.args == (definition.time,):
                raise InputError(
                    f"{name} holds {function}, which is not among the coordinates and has no "
                    "formula. It can be printed, but not computed: add it to coords, or replace it "
                    "by a formula."
                )
            raise InputError(
                f"{name} holds the unspecified function {function}, which can be printed, but not "
                "computed. Replace it by a formula."
            )
