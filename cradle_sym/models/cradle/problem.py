"""A cradle as the engine sees it: each ball is a body, and each pair of neighbours a contact."""

from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from cradle_sym.errors import InputError
from cradle_sym.formulas.calls import MissingFormula
from cradle_sym.language import Message
from cradle_sym.laws import COMPLIANT, RIGID_LAWS
from cradle_sym.models.cradle.elastic import ElasticContacts
from cradle_sym.models.cradle.formulas import GAP, LINKAGE, SWING, pendulum, period, pivot_friction
from cradle_sym.models.cradle.parameters import ELASTIC_LAWS, Pendulums
from cradle_sym.problem import Coulomb, FastRate, Problem
from cradle_sym.records import changed
from cradle_sym.runtime.structs import Floats
from cradle_sym.tapes.layout import Layout, pack
from cradle_sym.tapes.mechanism import Mechanism

MOST_SWINGS = 1e8
LAWS = RIGID_LAWS | dict.fromkeys(ELASTIC_LAWS, COMPLIANT)


def cradle_problem(cradle: Pendulums, q: Floats, v: Floats) -> Problem:
    at_rest = _at_rest(cradle)
    fast_rates = partial(_fast_rates, cradle, v, at_rest.damped)
    return changed(at_rest, q0=q, v0=v, fast_rates=fast_rates)


@lru_cache(maxsize=4)  # this takes as long as a short run, and most runs reuse their cradle
def _at_rest(cradle: Pendulums) -> Problem:
    added, swing = LINKAGE.values(cradle), SWING[cradle.equations].of(cradle)
    damped = _has_losses(cradle) or not swing.vanishes("dissipated_power", without="c k")
    parameters, layout = _values(cradle, added)
    reach = 1 if cradle.balls == 1 and cradle.has_friction else 2
    return Problem(
        code=_mechanism(cradle.equations, layout, reach),
        parameters=parameters,
        q0=np.zeros(cradle.balls),
        v0=np.zeros(cradle.balls),
        bodies=cradle.balls,
        reach=reach,
        law=LAWS[cradle.contact],
        first_body=np.arange(cradle.balls - 1),
        restitution=cradle.each("restitution"),
        gap_size=np.abs(cradle.each("gap")),
        frictions=_pivots(cradle),
        # Its own forces and gaps have no narrow features, but nothing is known of added ones.
        fewest_steps=Problem.fewest_steps if any(added) else 1,
        longest_run=_longest_run(cradle, added),
        watches=(_slack_string, _balls_pass),
        rough=any(added) or (bool(cradle.drag) and cradle.equations == "nonlinear"),
        damped=damped,
        notes=LINKAGE.notes(swing.topic, GAP[cradle.equations].topic, cradle.contact),
    )


def _pivots(cradle: Pendulums) -> list[Coulomb]:
    """One for every ball or none, so that a run numbers them as it does the balls."""
    last_pair = max(0, cradle.balls - 2)
    balls = range(cradle.balls if cradle.has_friction else 0)
    return [Coulomb(None, first_body=min(ball, last_pair)) for ball in balls]


def _has_losses(cradle: Pendulums) -> bool:
    """Damping or drag. One that an edit has taken out of the equation must not be ignored."""
    for name, symbol in (("damping", "c"), ("drag", "k")):
        if getattr(cradle, name) and symbol not in pendulum.arguments("angular_acceleration"):
            raise InputError(
                f"{name} is {getattr(cradle, name):g}, but derivations/pendulum.py no longer has "
                f"its symbol {symbol} in the equation of motion. Leave {name} at 0."
            )
    return bool(cradle.damping or cradle.drag)


def _longest_run(cradle: Pendulums, added: list[float]) -> float:
    if any(added) or not cradle.gravity:
        return MOST_SWINGS * float(cradle.swing_times().min())
    shortest = min(cradle.length) if isinstance(cradle.length, tuple) else cradle.length
    ball = {"m": 1.0, "L": shortest, "R": 0.0, "g": cradle.gravity}
    with suppress(MissingFormula):
        inertia = pendulum.of(cradle).inertia_point(**ball)
        return MOST_SWINGS * float(period.of(cradle).small_angle_period(I=inertia, **ball))
    return np.inf


def _fast_rates(cradle: Pendulums, v: Floats, damped: bool) -> list[FastRate]:
    damping, drag, fastest = cradle.damping, cradle.drag, v[np.abs(v).argmax()]
    # Balls that go over the top meet head on, and soon lose their spin unless they are elastic.
    kept = not cradle.gravity or (cradle.each("restitution") == 1).all()
    lasting = bool(kept) and not damped and not cradle.has_friction
    braking = np.sqrt(drag * cradle.gravity / cradle.each("length").min())  # at terminal speed
    spin = f"rates (v0) has {fastest:g} rad/s, or {np.degrees(fastest):g} deg/s,"
    return [
        FastRate(damping, f"damping is {damping:g} 1/s", "less damping"),
        FastRate(braking, f"drag is {drag:g} 1/rad", "less drag"),
        FastRate(abs(fastest), spin, "lower rates", lasting),
    ]


def _values(cradle: Pendulums, added: list[float]) -> tuple[Floats, Layout]:
    pairs, elastic = cradle.balls - 1, LAWS[cradle.contact] == COMPLIANT
    shared = {"gravity": cradle.gravity, "damping": cradle.damping, "drag": cradle.drag}
    balls: dict[str, Any] = {"mass": cradle.mass, "length": cradle.length, "radius": cradle.radius}
    balls["inertia"] = cradle.inertia()
    contacts: dict[str, Any] = {"gap": cradle.gap}
    if elastic:
        law = ElasticContacts(cradle)
        contacts |= {"stiffness": law.stiffness, "damping": law.damping()}
    count = cradle.balls + pairs * cradle.has_friction
    items = {name: np.zeros(count) for name in contacts}
    for name, values in contacts.items():
        items[name][:pairs] = values
    if cradle.has_friction:  # the last ball is the second of its pair
        balls["torque"] = pivot_friction.of(cradle).friction_torque()
        items["shape"] = np.repeat([0, 1, 2], [pairs, pairs, 1]) * (pairs > 0)
    return pack(
        shared | {"added": added},
        (cradle.balls, balls),
        (count, items),
        has_damping=bool(cradle.damping),
        has_drag=bool(cradle.drag),
        has_friction=cradle.has_friction,
        elastic_law=cradle.contact if elastic else "",
    )


@cache
def _mechanism(equations: str, layout: Layout, reach: int) -> Mechanism:
    return Mechanism("cradle", partial(LINKAGE.linked, equations), layout, 1, 1, reach)


def _slack_string(t: float, ball: int) -> Message:
    return Message(
        "string-slack",
        f"The string of ball {ball + 1} would go slack at t = {t:.6g} s. "
        "The model treats it as a rod, so a real cradle differs from there on.",
        f"第 {ball + 1} 个球的摆线在 t = {t:.6g} s 时将会松弛。"
        "模型把摆线当作刚性杆，此后真实的运动与模拟不同。",
    )


def _balls_pass(t: float, ball: int) -> Message:
    return Message(
        "balls-pass",
        f"Balls {ball + 1} and {ball + 2} pass each other at t = {t:.6g} s. Only neighbours "
        "collide in the model, and strings never tangle, so a real cradle differs from there on.",
        f"第 {ball + 1}、{ball + 2} 个球在 t = {t:.6g} s 时相互越过。模型中只有相邻的球碰撞，"
        "摆线也不会缠绕，此后真实的运动与模拟不同。",
    )
