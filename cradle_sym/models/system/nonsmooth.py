"""What makes a system's motion nonsmooth: contacts, dry friction and events."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from cradle_sym.checks import listed, near, shown
from cradle_sym.errors import InputError
from cradle_sym.models.system.expressions import Vector, expression, several, zero_of
from cradle_sym.symbolic.calculus import TIME

Change = Callable[[sp.Expr], sp.Expr]
Named = Iterator[tuple[str, sp.Expr, bool]]  # as `Definition.expressions`


@dataclass(frozen=True, repr=False)
class Contact:
    """A gap that cannot go below zero, and the restitution, from 0 to 1, of impacts on it.

    Args:
        friction, static_friction: Coulomb's coefficients. The second defaults to the first.
        slip: The sliding velocity, linear in the rates: one expression, or a pair for a plane.
    """

    gap: Any
    restitution: Any = 1
    _: KW_ONLY
    friction: Any = 0
    static_friction: Any = None
    slip: Any = None

    def __post_init__(self) -> None:
        gap, e = expression("gap", self.gap), expression("restitution", self.restitution)
        if e.has(TIME, AppliedUndef):
            raise InputError(f"restitution is {e}, but may hold only numbers and parameters.")
        if e.is_number and not (e.is_real and 0 <= e <= 1):
            raise InputError(f"restitution is {shown(self.restitution)}, but must be from 0 to 1.")
        sliding, static = _grips(friction=self.friction, static_friction=self.static_friction)
        for name, value in (("friction", sliding), ("static_friction", static)):
            if self.slip is None and value is not None and not value.is_zero:
                raise InputError(
                    f"{name} is {_short(value)}, but slip is missing. Give the velocity at which "
                    "the contact slides, as in slip=x.diff()."
                )
        slip = None if self.slip is None else _slip(self.slip)
        vars(self).update(gap=gap, restitution=e)
        vars(self).update(friction=sliding, static_friction=static, slip=slip)

    def mapped(self, change: Change) -> "Contact":
        return Contact(
            change(self.gap),
            change(self.restitution),
            friction=change(self.friction),
            static_friction=_changed(self.static_friction, change),
            slip=_changed(self.slip, change),
        )

    def expressions(self, name: str) -> Named:
        yield f"the gap of {name}", self.gap, False
        yield f"the restitution of {name}", self.restitution, False
        if self.slip is not None:
            yield from _named(self, name, "slip", "friction", "static_friction")

    def __repr__(self) -> str:
        shown = list(vars(self).items())[: 2 if self.slip is None else None]
        return f"Contact({', '.join(f'{name}={value!r}' for name, value in shown)})"


@dataclass(frozen=True)
class Friction:
    """Dry friction under a known load, as in a bearing or on a belt.

    Args:
        slip: The sliding velocity, linear in the rates: one expression, or a pair for a plane.
        force: Its size while sliding, which may depend on the state.
        static: The most that it holds while it sticks, by default `force` at no slip.
    """

    slip: Any
    force: Any
    _: KW_ONLY
    static: Any = None

    def __post_init__(self) -> None:
        force, static = _grips(force=self.force, static=self.static)
        vars(self).update(slip=_slip(self.slip), force=force, static=static)

    def mapped(self, change: Change) -> "Friction":
        slip, static = _changed(self.slip, change), _changed(self.static, change)
        return Friction(slip, change(self.force), static=static)

    def expressions(self, name: str) -> Named:
        return _named(self, name, "slip", "force", "static")


@dataclass(frozen=True)
class Event:
    """It happens where `when` crosses zero, and is then logged in `run.events`.

    Args:
        direction: 1 for upward crossings alone, -1 for downward ones, 0 for both.
        only_if: A condition that must hold too, such as x > 0. Join several with & and |.
        reset: New values of coordinates and rates, in terms of the state before.
        stop: Whether the run ends there.
    """

    when: Any
    _: KW_ONLY
    direction: int = 0
    only_if: Any = None
    reset: Any = field(default=None, hash=False)
    stop: bool = False

    def __post_init__(self) -> None:
        if hasattr(self.when, "gts"):
            raise InputError(
                f"when is {self.when}, but must be an expression that crosses zero. Write "
                f"{self.when.gts - self.when.lts}, with direction=1 for where it becomes true."
            )
        is_number = isinstance(self.direction, Real) and not isinstance(self.direction, bool)
        if not is_number or self.direction not in (-1, 0, 1):
            raise InputError(
                f"direction is {shown(self.direction)}, but must be 1 (upward), -1 (downward) "
                "or 0 (both)."
            )
        if not isinstance(self.stop, bool | np.bool_):
            raise InputError(f"stop is {shown(self.stop)}, but must be True or False.")
        if not isinstance(self.reset, Mapping | None):
            raise InputError(
                f"reset is {shown(self.reset)}, but must be a dict such as "
                "{x: 0, x.diff(): -x.diff()}."
            )
        given = (self.reset or {}).items()
        reset = {key: expression(f"reset[{state_name(key)}]", value) for key, value in given}
        vars(self).update(when=zero_of("when", self.when), only_if=_condition(self.only_if))
        vars(self).update(direction=int(self.direction), reset=reset or None, stop=bool(self.stop))

    def mapped(self, change: Change) -> "Event":
        only_if = self.only_if
        if only_if is not None:
            only_if = _with_sides(only_if, change)
        reset = {key: change(value) for key, value in (self.reset or {}).items()}
        when = change(self.when)
        return Event(when, direction=self.direction, only_if=only_if, reset=reset, stop=self.stop)

    def expressions(self, name: str) -> Named:
        yield f"the when of {name}", self.when, True
        for test in sorted(() if self.only_if is None else self.only_if.atoms(sp.Rel), key=str):
            yield from ((f"the only_if of {name}", side, True) for side in test.args)
        for key, value in (self.reset or {}).items():
            yield f"the reset of {state_name(key)} in {name}", value, True


def slips_of(part: Contact | Friction) -> Vector:
    """None, one or two."""
    return () if part.slip is None else tuple(several(part.slip))


def state_name(key: Any) -> str:
    """As a file writes it: x, or x' for its rate."""
    if isinstance(key, sp.Derivative):
        return state_name(key.expr) + "'" * int(key.derivative_count)
    return str(key.name if isinstance(key, AppliedUndef) else key)


def reset_of(name: str, event: Event, coords: Vector) -> dict[sp.Expr, sp.Expr]:
    """By the coordinates and rates themselves, where the user may have given their names."""
    state = [*coords, *(q.diff(*q.args) for q in coords)]
    names = {f"{q.name}_dot": q.diff(*q.args) for q in coords} | {state_name(x): x for x in state}
    reset = {}
    for key, value in (event.reset or {}).items():
        target = names.get(key) if isinstance(key, str) else key
        if target not in state:
            known = list(map(state_name, state))
            twin = state_name(key) in known
            hint = " Use the very object that is in coords." if twin else near(str(key), known)
            raise InputError(
                f"the reset of {name} names {state_name(key)}, which is no coordinate and no rate "
                f"of one.{hint or f' They are {listed(known)}.'}"
            )
        if target in reset:
            raise InputError(f"the reset of {name} names {state_name(target)} twice. Give it once.")
        reset[target] = value
    return reset


def _short(value: sp.Expr) -> str:
    return f"{float(value):g}" if value.is_Float else str(value)


def _grips(**given: Any) -> tuple[sp.Expr, sp.Expr | None]:
    """The sliding value and the static one, by their names."""
    (first, sliding), (second, static) = given.items()
    sliding = expression(first, sliding)
    static = None if static is None else expression(second, static)
    for name, value in ((first, sliding), (second, static)):
        if value is not None and value.is_negative:
            raise InputError(
                f"{name} is {_short(value)}, but must be 0 or more. Friction opposes the slip by "
                "itself: give only its size."
            )
    if static is not None and static.is_number and (static - sliding).is_negative:
        raise InputError(
            f"{second} is {_short(static)}, which is below {first}, {_short(sliding)}. Make it at "
            "least that, or leave it out."
        )
    return sliding, static


def _slip(given: Any) -> Any:
    slips = tuple(expression("slip", part) for part in several(given))
    if len(slips) not in (1, 2):
        raise InputError(
            f"slip has {len(slips)} parts, but must be one expression, or a pair for a plane. Give "
            "the sliding velocity along two perpendicular directions within the surface."
        )
    return slips if len(slips) == 2 else slips[0]


def _changed(value: Any, change: Change) -> Any:
    if isinstance(value, tuple):
        return tuple(map(change, value))
    return None if value is None else change(value)


def _named(part: Contact | Friction, name: str, *fields: str) -> Named:
    for one in fields:
        if (value := getattr(part, one)) is not None:
            yield from ((f"the {one} of {name}", x, True) for x in several(value))


def _condition(given: Any) -> Any:
    if given is None or given is True or given is sp.true:
        return None
    if given is False or given is sp.false:
        raise InputError(
            "only_if is False, so the event could never happen. Write an inequality such as x > 0; "
            "Python's == and != compare formulas, not their values."
        )
    return _with_sides(given, lambda side: expression("only_if", side))


def _with_sides(condition: Any, change: Change) -> Any:
    if isinstance(condition, sp.Rel):
        return condition.func(*map(change, condition.args))
    if isinstance(condition, sp.And | sp.Or | sp.Not):
        return condition.func(*(_with_sides(part, change) for part in condition.args))
    raise InputError(
        f"only_if is {shown(condition)}, but must be a condition such as x > 0. Join several with "
        "& and |, each in brackets."
    )
