"""A system with numbers for its parameters, ready for the engine."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from cradle_sym.checks import choice
from cradle_sym.engine.workspace import SEQUENTIAL, SIMULTANEOUS
from cradle_sym.errors import InputError
from cradle_sym.files import PathLike, write_text
from cradle_sym.models.system import values
from cradle_sym.models.system.equilibrium import Statics
from cradle_sym.models.system.nearest_rest import Rest, RestSearch
from cradle_sym.models.system.typed_start import settled
from cradle_sym.problem import Problem
from cradle_sym.run import Array

if TYPE_CHECKING:
    from cradle_sym.documents.export import Document
    from cradle_sym.models.system.linear_start import ModelPair
    from cradle_sym.models.system.system import System

LAWS = {"sequential": SEQUENTIAL, "simultaneous": SIMULTANEOUS}
CAREFUL_STEPS = 10_000  # a few milliseconds


@dataclass(frozen=True, eq=False, repr=False)
class CompiledSystem:
    """What `System.compile` returns: a model for `simulate`. Immutable."""

    system: System
    contact: str
    _values: dict[str, float]
    _restitutions: Array = field(init=False)  # of the contacts, then 1 for each constraint

    def __post_init__(self) -> None:
        of_contacts = values.check_parameters(self.system._code, self._p)
        vars(self)["_restitutions"] = np.append(of_contacts, np.ones(len(self.system.constraints)))

    @property
    def parameters(self) -> dict[str, float]:
        """The value of each parameter, by name."""
        return dict(self._values)

    def with_parameters(
        self, changes: Mapping[Any, Any] | None = None, /, **named: Any
    ) -> CompiledSystem:
        """A copy with some values changed, by keyword or in a dict. Nothing is compiled again."""
        changed = self.system._checked_values(changes, self._values)
        return replace(self, _values=self.system._checked_values(named, changed))

    @property
    def source(self) -> str:
        """A Python module that needs only NumPy. Its `rates(t, y)` suits `solve_ivp`."""
        return str(self.system._code.standalone(self._values))

    def save_source(self, path: PathLike) -> None:
        write_text(path, self.source)

    def derivation(self, lang: str = "en") -> Document:
        """That of its system, with a table of the parameters' values."""
        from cradle_sym.models.system.pages.page import system_document

        return system_document(self.system, lang, self._values)

    @property
    def _p(self) -> Array:
        return np.array(list(self._values.values()), dtype=float)

    @property
    def _links(self) -> tuple[tuple[str, str], ...]:
        return tuple(self.system._definition.links)

    def _points(self, t: Array, q: Array) -> dict[str, Array]:
        """Where each named point is at these times, shape (len(t), 2)."""
        table, names = self._along("points", t, q), self.system._definition.points
        return {name: table[:, 2 * i : 2 * i + 2] for i, name in enumerate(names)}

    def _gaps(self, t: Array, q: Array) -> Array:
        return self._along("gaps", t, q)[:, : len(self.system.contacts)]

    def _along(self, name: str, t: Array, q: Array) -> Array:
        with np.errstate(all="ignore"):
            columns = self.system._code.evaluate(name, t, *q.T, *(0 * q.T), *self._p)
        return np.column_stack(np.broadcast_arrays(t, *columns))[:, 1:]

    def _inertias(self, t: float, q: Array) -> Array:
        return np.diag(values.mass_matrix(self.system._code, t, q, self._p))

    def _symbol(self, name: str) -> Any:
        return next(symbol for symbol in self.system.parameters if symbol.name == name)

    def _state(self, q0: Any, v0: Any) -> tuple[Array, Array]:
        code = self.system._code
        return values.state_values(code, "q0", q0), values.state_values(code, "v0", v0)

    def _rows(self, t: float, q: Array, v: Array) -> Array:
        return values.rows(self.system._code, t, q, v, self._p)

    def _nearest_rest(self, t: float, near: Array) -> Rest | None:
        statics = Statics(self.system._equations)
        return RestSearch(self.system._code, statics, self._p, t, near).nearest()

    def _stable_rest(self, t: float, near: Array) -> Array | None:
        try:
            rest = self._nearest_rest(t, near)
        except InputError:  # a constraint moves
            return None
        return None if rest is None or rest.unstable else np.array(rest.q)

    def _both_models(self, q0: Any, v0: Any, at: Any) -> ModelPair:
        from cradle_sym.models.system.linear_start import model_pair

        return model_pair(self, q0, v0, at)

    def _problem(self, q0: Any, v0: Any, start_time: float) -> Problem:
        code, p, constraints = self.system._code, self._p, len(self.system.constraints)
        q, v = settled(code, start_time, *self._state(q0, v0), p)
        sizes = values.check_start(code, start_time, q, v, p)
        return Problem(
            kernels=code.kernels,
            parameters=p,
            q0=q,
            v0=v,
            labels=code.labels,
            law=LAWS[self.contact],
            first_body=np.zeros(len(sizes), np.int64),
            restitution=self._restitutions,
            gap_size=sizes,
            constraints=constraints,
            switches=values.evaluate(code, "switches", start_time, q, v, p).tolist(),
            fewest_steps=CAREFUL_STEPS if code.narrow else Problem.fewest_steps,
            rough=code.rough,
            cornered=code.cornered,
            damped=code.damped,
            driven=code.driven,
        )

    def __repr__(self) -> str:
        settings = ", ".join(f"{name} = {value:g}" for name, value in self._values.items())
        coords = ", ".join(q.name for q in self.system.coords)
        return f"<Compiled system of {coords}{'; ' if settings else ''}{settings}>"


def compile_system(system: System, parameters: Any, contact: Any) -> CompiledSystem:
    law = choice("contact", contact, tuple(LAWS))
    model = CompiledSystem(system, law, system._checked_values(parameters))
    system._code.kernels()  # now, so that nothing is left to fail in the middle of a run
    return model
