"""Where a system is linearised for a comparison, and the start of the other model."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.checks import listed
from cradle_sym.errors import InputError
from cradle_sym.language import Message
from cradle_sym.models.system import values
from cradle_sym.models.system.modes import grows
from cradle_sym.models.system.numbers import Numbers
from cradle_sym.models.system.steady_search import steady_motion
from cradle_sym.quantities import Array

ROUNDING = 1e-13
MOST_SHIFTS = 50
EQUATIONS = {"linear": "线性", "nonlinear": "非线性"}


class Given(NamedTuple):
    """The user's own model and start."""

    numbers: Numbers
    t: float
    q0: Array
    v0: Array


def place_of_rest(own: Given, at: Any) -> tuple[Mapping[Any, Any], list[Message]]:
    """`at` by coordinate; without it, the nearest equilibrium and what is amiss with that.

    Where there is none to swing about, it is the steady motion with the start's momenta.
    """
    definition = own.numbers.definition
    if isinstance(at, Mapping):
        return at, []
    if at is not None:
        place = values.state_values(own.numbers.code, "at", at)
        return dict(zip(definition.coords, place.tolist(), strict=True)), []
    rest = own.numbers.nearest_rest(own.t, own.q0)
    if (rest is None or rest.unstable or _is_pole(own, rest.q)) and (
        steady := steady_motion(own.numbers, own.t, own.q0, own.v0)
    ):
        q, v = (dict(zip(definition.coords, x.tolist(), strict=True)) for x in steady)
        state = q | {x.diff(definition.time): rate for x, rate in v.items() if rate}
        note = Message(
            "steady-motion",
            f"The linear model is about the steady motion with the start's momenta: "
            f"{written(state)}.",
            f"线性模型在广义动量与初始状态相同的稳态运动附近展开：{written(state)}。",
        )
        return state, [note]
    if rest is None:
        names = listed(q.name for q in definition.coords)
        resting = " Resting on a contact does not count." if definition.contacts else ""
        raise InputError(
            f"no equilibrium of {names} was found, so there is no linear model to compare with."
            f"{resting} If there is one, give it as `at`; otherwise run the system by itself."
        )
    found = dict(zip(definition.coords, rest.q, strict=True))
    en, zh = (
        f"The linear model is about {written(found)}, which",
        f"线性模型在 {written(found)} 处展开，",
    )
    unstable = Message(
        "rest-unstable",
        f"{en} is unstable: no stable equilibrium was found.",
        f"{zh}该平衡位置不稳定：没有找到稳定的平衡位置。",
    )
    behind = Message(
        "rest-behind-contact",
        f"{en} lies behind a contact, out of the system's reach.",
        f"{zh}该位置在接触面之后，系统无法到达。",
    )
    return found, [unstable] * rest.unstable + [behind] * rest.behind_contact


def growth_notes(roots: list[complex], notes: list[Message]) -> list[Message]:
    """A place that the stiffness holds is unstable all the same where friction feeds the motion."""
    if not grows(np.array(roots)) or any(note.code == "rest-unstable" for note in notes):
        return []
    doubling = f"{np.log(2) / np.real(roots).max():.3g} s"
    return [
        Message(
            "linear-grows",
            f"The linear model is unstable: a small motion doubles every {doubling}. It shows how "
            "the motion sets in, and not what limits it, such as sticking.",
            f"线性模型不稳定：微小运动每 {doubling} 增大一倍。"
            "它只能描述运动如何开始，不能描述黏着等限制运动增长的因素。",
        )
    ]


def _is_pole(own: Given, q: Any) -> bool:
    inertias = (own.numbers.inertias(own.t, np.array(x)) for x in (q, own.q0))
    return bool(np.any(next(inertias) < ROUNDING * next(inertias)))


def written(place: Mapping[Any, Any]) -> str:
    names = (f"{q.expr.name}'" if q.is_Derivative else q.name for q in place)
    return ", ".join(f"{name} = {x:.6g}" for name, x in zip(names, place.values(), strict=True))


def carried_start(own: Given, other: Numbers, word: str) -> tuple[Array, Array, list[Message]]:
    """The least change of the start, weighted by mass, that fits the other model.

    Constraints hold, nothing overlaps, and a contact that touches does so at the same speed.
    """
    if not other.code.row_names:
        return own.q0, own.v0, []
    contacts = len(other.definition.contacts)
    gradients, gaps, wall_rates, slack = _rows(own.numbers, own.t, own.q0)
    touching = (np.arange(len(gaps)) >= contacts) | (gaps <= slack)
    speeds = gradients @ own.v0 + wall_rates
    speeds[contacts:] = 0
    q, held = own.q0, touching & ~other.code.is_rolling
    for _ in range(MOST_SHIFTS):
        gradients, gaps, wall_rates, slack = _rows(other, own.t, q)
        held = held | (gaps < -slack)
        if np.all(np.abs(gaps[held]) <= 1e-4 * slack[held]):
            break
        q = _shifted(own, q, gradients[held], gaps[held])
    misfit = gradients @ own.v0 + wall_rates - speeds
    v = _shifted(own, own.v0, gradients[touching], misfit[touching])
    return q, v, _changes(own, q, v, word)


def _rows(numbers: Numbers, t: float, q: Array) -> tuple[Array, Array, Array, Array]:
    """Of each gap and constraint: its gradient, value, rate at rest, and what counts as zero."""
    rows = numbers.rows(t, q, 0 * q)
    slack = values.MISFIT * values.evaluate(numbers.code, "gap_sizes", t, q, 0 * q, numbers.p)
    return rows[:, :-3], rows[:, -3], rows[:, -2], slack


def _shifted(own: Given, x: Array, gradients: Array, misfit: Array) -> Array:
    unit = 1 / np.sqrt(own.numbers.inertias(own.t, own.q0))
    step = np.linalg.lstsq(gradients * unit, -misfit)[0]
    moved = x + unit * step
    rounding = (step != 0) & (np.abs(moved) < ROUNDING * unit * np.abs(step).max())
    return np.where(rounding, 0.0, moved)


def _changes(own: Given, q: Array, v: Array, word: str) -> list[Message]:
    names = [x.name for x in own.numbers.definition.coords]
    kinds = ((("", ""), own.q0, q), (("the rate of ", "的变化率"), own.v0, v))
    changes = [
        (f"{en}{name} = {new:.6g} instead of {old:.6g}", f"{name} {zh}由 {old:.6g} 改为 {new:.6g}")
        for (en, zh), before, after in kinds
        for name, old, new in zip(names, before, after, strict=True)
        if abs(new - old) > values.MISFIT * np.abs(before).max() and f"{new:.6g}" != f"{old:.6g}"
    ]
    if not changes:
        return []
    english, chinese = zip(*changes, strict=True)
    return [
        Message(
            "start-carried",
            f"The start does not fit the {word} constraints or contacts, so the {word} run starts "
            f"from the nearest state that does: {listed(english)}.",
            f"初始状态不满足{EQUATIONS[word]}模型的约束或接触条件，"
            f"因此该模型从最接近的可行状态出发：{'；'.join(chinese)}。",
        )
    ]
