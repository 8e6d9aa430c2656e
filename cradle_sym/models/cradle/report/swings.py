"""The derivations of one swinging ball, with the numbers of the lifted one."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import sympy as sp

from cradle_sym.analysis.motion import leading_coordinate
from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.models.cradle.analysis.periods import WIDEST_AMPLITUDE
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.reporting.worked_example import Worked, with_numbers
from cradle_sym.run import Run


def swinging_pages(run: Run[Cradle]) -> Iterator[Derivation]:
    cradle, ball = run.model, leading_coordinate(run)
    sizes = {"m": "mass", "L": "length", "R": "radius"}
    values = {symbol: float(cradle.each(name)[ball]) for symbol, name in sizes.items()}
    values |= {"g": cradle.gravity, "c": cradle.damping, "k": cradle.drag}
    values["I"] = float(cradle.inertia()[ball])
    angle = float(run.q[0, ball])

    def page(topic: str, fill: Callable[..., Derivation], *more: Any) -> Derivation:
        return with_numbers(topic, lambda: fill(Worked(topic, cradle, **values), *more))

    yield page("pendulum", _pendulum, cradle.bob, ball, angle)
    yield page("linear_pendulum", _linearised)
    if cradle.has_friction:
        values["f"] = float(cradle.each("pivot_friction")[ball])
        values["omega_0"] = math.tau / float(cradle.swing_times()[ball])
        yield page("pivot_friction", _friction)
        del values["f"], values["omega_0"]
    if cradle.gravity:
        values["theta0"] = abs(angle)
        yield page("period", _period, bool(run.v[0, ball]))


def _pendulum(worked: Worked, bob: str, ball: int, angle: float) -> Derivation:
    page = worked.page
    page.say(
        f"Ball {ball + 1} has {{given_m}}, {{given_L}} and {{given_R}}, under {{given_g}}. "
        f"As a {'uniform sphere' if bob == 'sphere' else 'point bob'} it has the moment of inertia",
        f"第 {ball + 1} 个球的参数为 {{given_m}}、{{given_L}}、{{given_R}}，且 {{given_g}}。"
        f"把它看作{'均匀球体' if bob == 'sphere' else '质点'}，其转动惯量为",
        **worked.given("m", "L", "R", "g"),
    )
    worked.evaluate(f"inertia_{bob}", "kg m²", left=worked.symbol("I"))
    page.say(
        "With {given_c} and {given_k}, its equation of motion in SI units is",
        "取 {given_c}、{given_k}，在国际单位制下其运动方程为",
        **worked.given("c", "k"),
    )
    worked.specialise("angular_acceleration")
    worked.values["theta"] = angle
    page.say(
        "It starts from {given_theta}, or {degrees}, with the potential energy",
        "它从 {given_theta}（即 {degrees}）处开始运动，初始势能为",
        degrees=with_unit(math.degrees(angle), "°"),
        **worked.given("theta"),
    )
    worked.evaluate("potential_energy", "J")
    return page


def _linearised(worked: Worked) -> Derivation:
    worked.page.say("For the same ball, in SI units,", "对同一个球，在国际单位制下有")
    worked.specialise("angular_acceleration")
    worked.page.say("and the natural frequency is", "固有角频率为")
    worked.evaluate("natural_frequency", "rad/s")
    return worked.page


def _friction(worked: Worked) -> Derivation:
    page = worked.page
    page.say(
        "With {given_f}, the pivot of the same ball resists with",
        "取 {given_f}，同一个球的悬点的摩擦力矩为",
        **worked.given("f"),
    )
    worked.evaluate("friction_torque", "N m")
    page.say("While it moves, in SI units,", "运动时，在国际单位制下有")
    worked.specialise("angular_acceleration")
    if worked.values["omega_0"]:
        page.say(
            "In the linear model it can rest as far out as", "在线性模型中，它能停住的最大角度为"
        )
        worked.evaluate("dead_angle", "rad")
    return page


def _period(worked: Worked, pushed: bool) -> Derivation:
    page, amplitude = worked.page, worked.values["theta0"]
    page.say("At small amplitude the same ball has the period", "同一个球的小振幅周期为")
    small = worked.evaluate("small_angle_period", "s")
    if not 0 < amplitude <= WIDEST_AMPLITUDE:
        return page
    page.say(
        f"{'If it were let' if pushed else 'Let'} go from rest at {{given_theta0}}, alone and "
        "without losses, it would swing with the period",
        "若它从 {given_theta0} 处由静止释放，单独摆动且没有损耗，则周期为",
        **worked.given("theta0"),
    )
    exact = worked.evaluate("exact_period", "s")
    page.say(
        "That is longer by {excess}. The series gives {series}.",
        "它比小振幅周期长 {excess}。级数给出 {series}。",
        excess=with_unit(100 * (exact / small - 1), "%", 3),
        series=with_unit(float(sp.N(worked.numeric(page["series_period"]))), "s"),
    )
    return page
