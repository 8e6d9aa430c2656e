"""A system with numbers for its parameters: a model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from cradle_sym.checks import choice
from cradle_sym.errors import InputError
from cradle_sym.files import PathLike, write_text
from cradle_sym.laws import RIGID_LAWS
from cradle_sym.model import Coordinate, Model, ModelPair, Started, leading_index
from cradle_sym.models.system import geometry, values
from cradle_sym.models.system.base import SymbolicSystem
from cradle_sym.models.system.knots import TabledProblem
from cradle_sym.models.system.limits import deep_recursion
from cradle_sym.models.system.linear_start import (
    Given,
    carried_start,
    growth_notes,
    place_of_rest,
    written,
)
from cradle_sym.models.system.numbers import Numbers
from cradle_sym.models.system.parameters import arrays_of, name_of
from cradle_sym.models.system.pulses import PulsedProblem
from cradle_sym.models.system.tables import packed
from cradle_sym.models.system.typed_start import settled
from cradle_sym.models.typed_start import START_MOVED
from cradle_sym.problem import Problem
from cradle_sym.quantities import Array, Label
from cradle_sym.schema import Parameter
from cradle_sym.shapes import Shape

if TYPE_CHECKING:
    from cradle_sym.documents.export import Document
    from cradle_sym.symbolic.topic import Topic


@dataclass(frozen=True, eq=False, repr=False)
class CompiledSystem(Model):
    """What `System.compile` returns: a model for `simulate`. Immutable."""

    kind = noun = "system"

    system: SymbolicSystem
    contact: str
    _values: dict[str, float]
    numbers: Numbers = field(init=False)
    _restitutions: Array = field(init=False)  # of the contacts, then 1 for each constraint

    def __post_init__(self) -> None:
        numbers = Numbers(self.system.code, np.array(list(self._values.values()), dtype=float))
        held = np.ones(len(self.system.constraints))
        restitutions = np.append(values.check_parameters(*numbers), held)
        vars(self).update(numbers=numbers, _restitutions=restitutions)

    @cached_property
    def schema(self) -> Mapping[str, Parameter]:  # type: ignore[override]
        return schema_of(self.system)

    def __getstate__(self) -> dict[str, Any]:
        """Without the schema, which plain `pickle` cannot take."""
        return {name: value for name, value in vars(self).items() if name != "schema"}

    @property
    def parameters(self) -> dict[str, float]:
        """The value of each parameter, by name."""
        return dict(self._values)

    def with_parameters(self, changes: Mapping[Any, Any] | None = None, /, **named: Any) -> Self:
        """A copy with some values changed, by keyword or in a dict. Nothing is compiled again."""
        changed = self.system.checked_values(changes, self._values)
        return replace(self, _values=self.system.checked_values(named, changed))

    @property
    def source(self) -> str:
        """A Python module that needs only NumPy. Its `rates(t, y)` suits `solve_ivp`."""
        return str(self.system.code.standalone(self._values))

    def save_source(self, path: PathLike) -> None:
        write_text(path, self.source)

    def derivation(self, lang: str = "en") -> Document:
        """That of its system, with a table of the parameters' values."""
        return self.system.document(self._values, lang)

    @property
    def origin(self) -> SymbolicSystem:
        return self.system

    def as_topic(self) -> Topic:
        return self.system.as_topic(self._values)

    @property
    def coordinates(self) -> Sequence[Coordinate]:
        pairs = zip(self.system.algebra.q, self.system.algebra.v, strict=True)
        return [Coordinate(q.name, rate=Label(v.name)) for q, v in pairs]

    def problem(self, q0: Any, v0: Any, start_time: float = 0.0) -> Problem:
        (code, p), constraints = self.numbers, len(self.system.constraints)
        notes = list(self.system.definition.notes)
        q, v = settled(code, start_time, *self.numbers.state(q0, v0), p, notes)
        sizes = values.check_start(code, start_time, q, v, p)
        kind = PulsedProblem if code.features.suspect else Problem
        return (TabledProblem if code.tables else kind)(
            code=code.mechanism,
            parameters=packed(p, code.tables),
            q0=q,
            v0=v,
            law=RIGID_LAWS[self.contact],
            first_body=np.zeros(len(sizes), np.int64),
            restitution=self._restitutions,
            gap_size=sizes[code.row_order],
            constraints=constraints,
            rolling=code.rolling,
            constraint_order=code.constraint_order,
            frictions=code.frictions,
            events=code.triggers,
            switches=values.evaluate(code, "switches", start_time, q, v, p).tolist(),
            rough=code.rough,
            cornered=code.cornered,
            damped=code.damped,
            driven=code.driven,
            notes=notes,
        )

    def linearised(self, q0: Any, v0: Any, start_time: float, at: Any) -> ModelPair:
        """The start is that of this model, which may itself be the linear one."""
        problem = self.problem(q0, v0, start_time)
        given = Given(self.numbers, start_time, problem.q0, problem.v0)
        moved = [note for note in problem.notes if note.code == START_MOVED]
        own = Started(self, problem.q0, problem.v0, moved)
        if self.system.origin:
            if at is not None:
                raise InputError("at was given, but this model is linear already. Leave it out.")
            shared = {
                name: self._values[name] for name in map(name_of, self.system.origin.parameters)
            }
            source = compile_system(self.system.origin, shared, self.contact)
            other = Started(source, *carried_start(given, source.numbers, "nonlinear"))
            return ModelPair(own, other, _equilibrium(self))
        place, notes = place_of_rest(given, at)
        near = dict(zip(self.system.coords, own.q0.tolist(), strict=True))
        try:
            system = self.system.linearize(place, near=near, parameters=self._values)
            linear = compile_system(system, self._values, self.contact)
        except InputError as error:
            where = "" if at is not None else f" about {written(place)}"
            raise InputError(f"with the linear equations{where}: {error}") from error
        # A reset may undo any growth.
        if system.small_motions and not any(event.reset for event in self.system.events):
            with suppress(InputError):  # coefficients that vary in time have no eigenvalues
                roots = system.small_motions.roots(self._values)
                notes += growth_notes([complex(root) for root in roots], notes)
        q, v, changes = carried_start(given, linear.numbers, "linear")
        return ModelPair(Started(linear, q, v, notes + changes), own, _equilibrium(linear))

    def shapes(self, t: Array, q: Array) -> list[Shape]:
        return geometry.shapes(self.numbers, t, q)

    def leading_coordinate(self, t: Array, q: Array, v: Array) -> int:
        """Its coordinates have unlike units and origins: that with the most energy leads."""
        energies = self.numbers.inertias(t[0], q[0]) * np.mean(v**2, axis=0)
        advancing = np.all(v > 0, axis=0) | np.all(v < 0, axis=0)
        if advancing.any() and not advancing.all():  # the angle of an orbit has no swings
            cyclic = np.isin(np.arange(len(energies)), self.system.algebra.cyclic)
            energies = np.where(advancing & cyclic, 0.0, energies)
        return leading_index(energies, energies)

    def stable_rest(self, t: float, near: Array) -> Array | None:
        return self.numbers.stable_rest(t, near)

    @deep_recursion()
    def identity(self) -> dict[str, Any]:
        system = self.system
        energies = (system.kinetic, system.potential, system.dissipation)
        contacts = [(contact.gap, contact.restitution) for contact in system.contacts]
        formulas = (system.coords, *energies, system.forces, contacts, system.constraints)
        motions = "".join(str(motion[-3:]) for motion in system.definition.motions)
        rough = [pair for pair in enumerate(system.contacts) if pair[1].slip is not None]
        nonsmooth = "".join(map(repr, (*rough, *system.frictions, *system.events)))
        nonsmooth += "".join(table.digest for table in system.code.tables)
        return self.parameters | {"": str(formulas) + self.contact + motions + nonsmooth}

    def __repr__(self) -> str:
        settings = ", ".join(f"{name} = {value:g}" for name, value in self._values.items())
        coords = ", ".join(q.name for q in self.system.coords)
        return f"<Compiled system of {coords}{'; ' if settings else ''}{settings}>"


def compile_system(system: SymbolicSystem, parameters: Any, contact: Any) -> CompiledSystem:
    law = choice("contact", contact, tuple(RIGID_LAWS))
    model = CompiledSystem(system, law, system.checked_values(parameters))
    system.code.mechanism.kernels()  # now, so that nothing is left to fail in the middle of a run
    return model


def schema_of(system: SymbolicSystem) -> dict[str, Parameter]:
    """Its symbols give the bounds. A unit in `meanings` is only text, so it is not here."""
    bounces = {contact.restitution for contact in system.contacts}
    grips = {system.algebra.thaw(x) for one in system.algebra.dry_frictions for _, x in one.grips}
    schema = {}
    for symbol in system.parameters:
        name = name_of(symbol)
        en, zh, _ = system.definition.meanings.get(name, (name, "", ""))
        least = 0.0 if symbol.is_nonnegative or symbol in bounces | grips else None
        most = 1.0 if symbol in bounces else 0.0 if symbol.is_nonpositive else None
        schema[name] = Parameter(
            (en, zh or en), name=name, any_unit=True, at_least=least, at_most=most
        )
    # Other keys for the same values: a whole array, and k[0,1] as a command line has it.
    for name, elements in arrays_of(system.parameters).items():
        schema.setdefault(name, Parameter((name, name), name=name, shape="array", any_unit=True))
        schema |= {key.replace(" ", ""): schema[key] for key in map(name_of, elements)}
    return schema


def _equilibrium(linear: CompiledSystem) -> Array:
    assert linear.system.small_motions
    numbers = dict(zip(linear.system.parameters, linear.numbers.p.tolist(), strict=True))
    places = linear.system.small_motions.equilibrium.values()
    return np.array([float(x.subs(numbers)) for x in places])
