"""A cradle as the engine sees it: each ball is a body, and each pair of neighbours a contact."""

from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import numpy as np

from cradle_sym.errors import InputError
from cradle_sym.formulas.calls import MissingFormula
from cradle_sym.language import Message
from cradle_sym.laws import COMPLIANT, RIGID_LAWS
from cradle_sym.models.cradle import layout
from cradle_sym.models.cradle.elastic import ElasticContacts
from cradle_sym.models.cradle.formulas import GAP, LINKAGE, SWING, pendulum, period, pivot_friction
from cradle_sym.models.cradle.parameters import ELASTIC_LAWS, Pendulums
from cradle_sym.problem import Coulomb, FastRate, Kernels, Problem
from cradle_sym.runtime.structs import Floats

MOST_SWINGS = 1e8
LAWS = RIGID_LAWS | dict.fromkeys(ELASTIC_LAWS, COMPLIANT)


def cradle_problem(cradle: Pendulums, q: Floats, v: Floats) -> Problem:
    added, swing = LINKAGE.values(cradle), SWING[cradle.equations].of(cradle)
    damped = _has_losses(cradle) or not swing.vanishes("dissipated_power", without="c k")
    return Problem(
        kernels=partial(_kernels, cradle.equations),
        parameters=_parameters(cradle, damped, added),
        q0=q,
        v0=v,
        bodies=cradle.balls,
        reach=1 if cradle.balls == 1 and cradle.has_friction else 2,
        law=LAWS[cradle.contact],
        first_body=np.arange(cradle.balls - 1),
        restitution=cradle.each("restitution"),
        gap_size=np.abs(cradle.each("gap")),
        frictions=_pivots(cradle),
        fast_rates=partial(_fast_rates, cradle, v, damped),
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


def _parameters(cradle: Pendulums, damped: bool, added: list[float]) -> Floats:
    end = layout.HEADER + layout.COLUMNS * cradle.balls
    p = np.zeros(end + len(added))
    p[layout.DAMPED], p[layout.ADDED], p[end:] = damped, end, added
    p[layout.BALLS], p[layout.GRAVITY] = cradle.balls, cradle.gravity
    p[layout.DAMPING], p[layout.DRAG] = cradle.damping, cradle.drag
    columns = p[layout.HEADER : end].reshape(layout.COLUMNS, cradle.balls)
    columns[layout.MASS], columns[layout.LENGTH] = cradle.mass, cradle.length
    columns[layout.INERTIA], columns[layout.RADIUS] = cradle.inertia(), cradle.radius
    columns[layout.GAP, :-1] = cradle.gap
    if cradle.has_friction:
        columns[layout.PIVOT_TORQUE] = pivot_friction.of(cradle).friction_torque()
    if LAWS[cradle.contact] == COMPLIANT:
        contacts = ElasticContacts(cradle)
        p[layout.HERTZ] = cradle.contact == "hertz"
        columns[layout.STIFFNESS, :-1] = contacts.stiffness
        columns[layout.CONTACT_DAMPING, :-1] = contacts.damping()
    return p


@cache
def _kernels(equations: str) -> Kernels:
    from cradle_sym.engine.machine_code import compile_kernels  # imports LLVM

    source, formulas = LINKAGE.linked(equations)
    return compile_kernels("cradle", source, formulas, [Path(layout.__file__).read_bytes()])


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
