"""A cradle as the engine sees it: each ball is a body, and each pair of neighbours a contact."""

from functools import cache, partial
from pathlib import Path

import numpy as np

from cradle_sym.generated import gap, hertz, linear_gap, linear_pendulum, pendulum, period, spring
from cradle_sym.language import Message
from cradle_sym.laws import COMPLIANT, RIGID_LAWS
from cradle_sym.models.cradle import layout
from cradle_sym.models.cradle.elastic import ElasticContacts
from cradle_sym.models.cradle.parameters import ELASTIC_LAWS, Pendulums
from cradle_sym.problem import FastRate, Kernels, Problem
from cradle_sym.runtime.structs import Floats

MOST_SWINGS = 1e8
LAWS = RIGID_LAWS | dict.fromkeys(ELASTIC_LAWS, COMPLIANT)
FORMULAS = {
    "nonlinear": {"pendulum": pendulum, "gap": gap},
    "linear": {"pendulum": linear_pendulum, "gap": linear_gap},
}


def cradle_problem(cradle: Pendulums, q: Floats, v: Floats) -> Problem:
    return Problem(
        kernels=partial(_kernels, cradle.equations),
        parameters=_parameters(cradle),
        q0=q,
        v0=v,
        bodies=cradle.balls,
        reach=2,
        law=LAWS[cradle.contact],
        first_body=np.arange(cradle.balls - 1),
        restitution=cradle.each("restitution"),
        gap_size=np.abs(cradle.each("gap")),
        fewest_steps=1,  # its forces and gaps have no narrow features
        longest_run=_longest_run(cradle),
        fast_rates=partial(_fast_rates, cradle, v),
        watches=(_slack_string, _balls_pass),
        rough=bool(cradle.drag) and cradle.equations == "nonlinear",
        damped=bool(cradle.damping or cradle.drag),
    )


def _longest_run(cradle: Pendulums) -> float:
    if not cradle.gravity:
        return np.inf
    shortest = min(cradle.length) if isinstance(cradle.length, tuple) else cradle.length
    inertia = pendulum.inertia_point(1.0, shortest)
    return MOST_SWINGS * period.small_angle_period(1.0, cradle.gravity, shortest, inertia)


def _fast_rates(cradle: Pendulums, v: Floats) -> list[FastRate]:
    damping, drag, fastest = cradle.damping, cradle.drag, v[np.abs(v).argmax()]
    # Balls that go over the top meet head on, and soon lose their spin unless they are elastic.
    kept = not cradle.gravity or (cradle.each("restitution") == 1).all()
    lasting = bool(kept) and not (damping or drag)
    braking = np.sqrt(drag * cradle.gravity / cradle.each("length").min())  # at terminal speed
    spin = f"rates (v0) has {fastest:g} rad/s, or {np.degrees(fastest):g} deg/s,"
    return [
        FastRate(damping, f"damping is {damping:g} 1/s", "less damping"),
        FastRate(braking, f"drag is {drag:g} 1/rad", "less drag"),
        FastRate(abs(fastest), spin, "lower rates", lasting),
    ]


def _parameters(cradle: Pendulums) -> Floats:
    p = np.zeros(layout.HEADER + layout.COLUMNS * cradle.balls)
    p[layout.BALLS], p[layout.GRAVITY] = cradle.balls, cradle.gravity
    p[layout.DAMPING], p[layout.DRAG] = cradle.damping, cradle.drag
    columns = p[layout.HEADER :].reshape(layout.COLUMNS, cradle.balls)
    columns[layout.MASS], columns[layout.LENGTH] = cradle.mass, cradle.length
    columns[layout.INERTIA], columns[layout.RADIUS] = cradle.inertia(), cradle.radius
    columns[layout.GAP, :-1] = cradle.gap
    if LAWS[cradle.contact] == COMPLIANT:
        contacts = ElasticContacts(cradle)
        p[layout.HERTZ] = cradle.contact == "hertz"
        columns[layout.STIFFNESS, :-1] = contacts.stiffness
        columns[layout.CONTACT_DAMPING, :-1] = contacts.damping()
    return p


@cache
def _kernels(equations: str) -> Kernels:
    from cradle_sym.engine.machine_code import compile_kernels  # imports Numba

    source = Path(__file__).with_name("kernels.py").read_text(encoding="utf-8")
    formulas = FORMULAS[equations] | {"string": pendulum, "hertz": hertz, "spring": spring}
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
