"""What every model offers. Nothing outside models/ knows more of a model than this."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np

from cradle_sym import manifest, project
from cradle_sym.checks import Faults, is_list, listed, near, shown
from cradle_sym.errors import InputError
from cradle_sym.quantities import Array, Label
from cradle_sym.schema import REQUIRED, Parameter, added_parameter

if TYPE_CHECKING:
    import typing_extensions

    from cradle_sym.documents.export import Document
    from cradle_sym.formulas.linkage import Linkage
    from cradle_sym.language import Message, Words
    from cradle_sym.problem import Task
    from cradle_sym.shapes import Shape


class Coordinate(NamedTuple):
    """A column of q. `rate` is the velocity that is its derivative; a quaternion has none."""

    name: str
    unit: str = ""
    rate: Label | None = None


class Started(NamedTuple):
    """A model with a start that suits it, and what was changed to make it so."""

    model: Model
    q0: Array
    v0: Array
    warnings: Sequence[Message] = ()


class ModelPair(NamedTuple):
    linear: Started
    nonlinear: Started
    equilibrium: Array | None = None  # None where the model has only one


class Model(ABC):
    """Immutable. `kind` is its name in `kinds.py`, and its table's in a scenario file."""

    kind: ClassVar[str]
    noun: ClassVar[str] = "model"
    rests_at_zero: ClassVar[bool] = False  # its coordinates count from where it rests
    known_load: ClassVar[Words] = ("Friction", "摩擦")  # a place of dry friction with no contact
    schema: Mapping[str, Parameter]

    @property
    @abstractmethod
    def parameters(self) -> dict[str, Any]:
        """The value of each parameter, by name."""

    @property
    def added_parameters(self) -> dict[str, float]:
        """Those of its parameters that are symbols with defaults in derivations/."""
        return {}

    @abstractmethod
    def with_parameters(self, **changes: Any) -> Self:
        """A copy with some parameters changed."""

    @property
    @abstractmethod
    def coordinates(self) -> Sequence[Coordinate]:
        """The columns of q."""

    @property
    def velocities(self) -> Sequence[Label]:
        """The columns of v."""
        return [coordinate.rate for coordinate in self.coordinates if coordinate.rate]

    @property
    def labels(self) -> list[Label]:
        """The columns of q, then those of v."""
        return [*(Label(name, unit) for name, unit, _ in self.coordinates), *self.velocities]

    @abstractmethod
    def problem(self, q0: Any, v0: Any, start_time: float = 0.0) -> Task:
        """What its engine runs. It checks the start, and compiles nothing yet."""

    def derivation(self, lang: str = "en") -> Document:
        """The worked derivations that apply to this model, in English or Chinese ("zh").

        A notebook shows it. It has `latex()`, `markdown()`, `formula(name)` and `save(path)`.
        """
        from cradle_sym.documents.export import Document
        from cradle_sym.symbolic.discovery import load_topic

        return Document(map(load_topic, self.topics()), lang=lang)

    def topics(self) -> Sequence[str]:
        """The files of derivations/ that apply to it, in reading order."""
        raise InputError(f"a {self.noun} has no worked derivation.")

    def linearised(self, q0: Any, v0: Any, start_time: float, at: Any) -> ModelPair:
        """The linear model about the equilibrium `at` and the full one, each with this start."""
        raise InputError(f"a {self.noun} has no linear model to compare with. Run it instead.")

    def shapes(self, t: Array, q: Array) -> list[Shape]:
        """What it looks like at these times, with a row of q for each."""
        raise InputError(f"cannot animate a {self.noun}: it has no shape to draw. Plot it instead.")

    def rates(self, q: Array, v: Array) -> Array:
        """The derivatives of the coordinates, row by row."""
        return v

    def leading_coordinate(self, t: Array, q: Array, v: Array) -> int:
        """The one that best stands for a motion."""
        return leading_index(q[0], v[0])

    def stable_rest(self, t: float, near: Array) -> Array | None:
        """The stable equilibrium nearest to some coordinates, if one is known."""
        return None

    def part_parameter(self, name: str) -> Parameter | None:
        """One of a part, such as `ball.mass`, which `with_parameters` takes beside the schema's."""
        return None

    def start_for(self, changed: Self, q0: Any, v0: Any) -> tuple[Any, Any]:
        """What a start of this model becomes when its parameters change."""
        return q0, v0

    def identity(self) -> dict[str, Any]:
        """All that its runs depend on. A stored sweep is known by it, so keep it stable."""
        return self.parameters


if TYPE_CHECKING:  # a type variable has a default only from Python 3.13 on
    M = typing_extensions.TypeVar("M", bound=Model, default=Model)
    M_co = typing_extensions.TypeVar("M_co", bound=Model, default=Model, covariant=True)
else:
    M, M_co = TypeVar("M", bound=Model), TypeVar("M_co", bound=Model, covariant=True)


class DeclaredModel(Model):
    """A frozen dataclass whose fields are parameters: `mass: float = declare(...)`.

    With a `linkage`, the symbols with defaults in its derivations are parameters too.
    """

    linkage: ClassVar[Linkage | None] = None

    def __init_subclass__(cls) -> None:
        own = {name: one for name, one in vars(cls).items() if isinstance(one, Parameter)}
        if not own and "kind" not in vars(cls):
            return
        for name in own:
            delattr(cls, name)
        named = {name: replace(one, name=name) for name, one in own.items()}
        cls.schema = {**getattr(cls, "schema", {}), **named}
        symbols = manifest.in_use().parameters if cls.linkage else {}
        for name in cls.linkage.added if cls.linkage and "linkage" in vars(cls) else ():
            cls.refuse_taken(name, symbols[name])
            cls.schema = {**cls.schema, name: added_parameter(name, symbols[name])}
            cls.__annotations__ = {**inspect.get_annotations(cls), name: "float"}
        cls.__signature__ = _signature(cls.schema)  # type: ignore[attr-defined]
        dataclass(frozen=True, init=False)(cls)

    @classmethod
    def refuse_taken(cls, name: str, symbol: manifest.Added, others: Collection[str] = ()) -> None:
        """Files ignore case, so the name of an added parameter must differ in more than that."""
        own = [key for key, one in cls.schema.items() if not one.added]
        if name.lower() in (*own, *others) or hasattr(cls, name):
            raise InputError(
                f"derivations/{symbol.topic}.py gives {name} a default, but the model or its "
                "scenario has that name for something else. Give the symbol another, as in "
                f"page.symbol(..., name='added_{name.lower()}'), and regenerate."
            )

    def __init__(self, *positional: Any, **named: Any) -> None:
        project.root()  # refuses a project that was chosen too late
        schema, faults = self.schema, Faults()
        given = self._named(positional, named) if positional else named
        for name in given:
            if name not in schema:
                faults.add(self.unknown(name))
        given = {name: given.get(name, one.default) for name, one in schema.items()}
        values = {name: faults.check(one.checked, given[name]) for name, one in schema.items()}
        self.complete(values, given, faults)
        faults.raise_any()
        vars(self).update(values, _left_out={name for name in given if given[name] is None})

    def _named(self, positional: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
        names = [name for name, one in self.schema.items() if one.positional][: len(positional)]
        if len(positional) > len(names) or named.keys() & names:
            inspect.signature(type(self)).bind(*positional, **named)  # raises Python's own error
        return dict(zip(names, positional, strict=True)) | named

    def unknown(self, name: str) -> str:
        """What to say of a parameter that it does not have."""
        hint = near(name, self.schema) or f" Its parameters are {listed(self.schema)}."
        return f"a {type(self).__name__} has no parameter {name!r}.{hint}"

    def complete(self, values: dict[str, Any], given: dict[str, Any], faults: Faults) -> None:
        """Fill in what was left out, and check the values together. A refused one is None."""

    @property
    def parameters(self) -> dict[str, Any]:
        values = vars(self)
        return {name: values[name] for name in self.schema}

    @property
    def added_parameters(self) -> dict[str, float]:
        return {name: vars(self)[name] for name in self.linkage.added} if self.linkage else {}

    def identity(self) -> dict[str, Any]:
        """Without late parameters at their defaults, so that earlier sweeps resume."""
        return {
            name: value
            for name, value in self.parameters.items()
            if not (self.schema[name].late and value == self.schema[name].default)
        }

    def with_parameters(self, **changes: Any) -> Self:
        """A copy with some parameters changed. A count that was left out follows the lists."""
        values, free = self.parameters | changes, vars(self)["_left_out"] - changes.keys()
        for name, one in self.schema.items():
            if one.per and one.per.counter in free and is_list(values[name]):
                values[one.per.counter] = None
        changed = type(self)(**values)
        vars(changed)["_left_out"] = free
        return changed

    def unchecked(self, **changes: Any) -> Self:
        """A copy with values that the caller answers for."""
        changed = object.__new__(type(self))
        vars(changed).update(self.parameters, _left_out=vars(self)["_left_out"], **changes)
        return changed

    def each(self, name: str) -> Array:
        """A parameter as a new array, with a value for each of its members."""
        members = self.schema[name].per
        assert members is not None
        values = np.empty(getattr(self, members.counter) - members.fewer)
        values[:] = getattr(self, name)
        return values


def _signature(schema: Mapping[str, Parameter]) -> inspect.Signature:
    kind = inspect.Parameter
    arguments = [
        kind(
            name,
            kind.POSITIONAL_OR_KEYWORD if one.positional else kind.KEYWORD_ONLY,
            default=kind.empty if one.default is REQUIRED else one.default,
        )
        for name, one in schema.items()
    ]
    return inspect.Signature([*arguments, kind("unknown", kind.VAR_KEYWORD)])


def checked_model(model: object) -> Model:
    if isinstance(model, Model):
        return model
    if hasattr(model, "compile") and not isinstance(model, type):
        raise InputError("model is a System without numbers. Pass system.compile({m: 1.0, ...}).")
    raise InputError(f"model is {shown(model)}, but must be a model, such as Cradle(balls=5).")


def leading_index(q0: Array, v0: Array) -> int:
    """The coordinate that starts farthest from zero, or else fastest. The first of equals."""
    reach = np.abs(q0 if q0.any() else v0[: len(q0)])
    return int(np.argmax(reach >= reach.max() * (1 - 1e-9)))
