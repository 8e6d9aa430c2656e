"""The derivations of collisions, with the numbers of the first pair that meets."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from cradle_sym.documents.notation import rounded, with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.models.cradle import formulas
from cradle_sym.models.cradle.analysis.pulse import first_blow
from cradle_sym.models.cradle.elastic import ElasticContacts
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.parameters import ELASTIC_LAWS
from cradle_sym.models.damping import damping_ratio
from cradle_sym.reporting.worked_example import Worked, with_numbers
from cradle_sym.run import Run
from cradle_sym.symbolic.discovery import load_topic

WIDEST_MATRIX = 12


def colliding_pages(run: Run[Cradle]) -> Iterator[Derivation]:
    cradle = run.model
    if cradle.balls == 1:
        return
    blow = first_blow(run)
    pair = 0 if blow is None else int(run.impacts["contact"][blow])
    masses = cradle.effective_mass()
    values = {"m1": masses[pair], "m2": masses[pair + 1], "e": cradle.each("restitution")[pair]}
    if blow is not None:
        values["v_rel"] = run.impacts["speed"][blow]
    two_balls = Worked("collision", cradle, **values)
    yield with_numbers("collision", lambda: _two_balls(two_balls, run, pair))
    if cradle.contact == "sequential" and cradle.balls > 2:
        equal = np.ptp(masses) == 0 and np.ptp(cradle.restitution) == 0
        row = Worked("row", cradle, **values, N=cradle.balls)
        yield with_numbers("row", lambda: _row(row, pair, equal))
    if cradle.contact == "hertz":
        yield load_topic("spring")  # where the damping of Hertz's contact comes from
    if cradle.contact in ELASTIC_LAWS:
        yield with_numbers(cradle.contact, lambda: _elastic(run, pair, two_balls.values))


def _two_balls(worked: Worked, run: Run[Cradle], pair: int) -> Derivation:
    page, left, right = worked.page, pair + 1, pair + 2
    met = "v_rel" in worked.values
    if run.model.bob == "sphere":
        page.say(
            "A sphere on a string must turn as it moves, so the mass that an impact feels is "
            "its moment of inertia over the square of its length.",
            "摆线上的球在平动的同时还要转动，因此碰撞中的等效质量是转动惯量除以摆长的平方。",
        )
    page.say(
        f"Balls {left} and {right}{', the first to meet,' * met} have {{given_m1}}, {{given_m2}} "
        "and {given_e}. So",
        f"{'最先相碰的' * met}第 {left}、{right} 个球有 "
        "{given_m1}、{given_m2}、{given_e}，因此",
        **worked.given("m1", "m2", "e"),
    )
    worked.specialise("collision_matrix")
    page.say("Their reduced mass and their ratio of masses are", "它们的约化质量和质量比为")
    worked.values["mu"] = worked.evaluate("reduced_mass", "kg")
    worked.values["r"] = worked.evaluate("r")
    page.say("A ball at rest gets this share of the striker's energy:", "静止的球获得的能量比例为")
    worked.evaluate("transfer_ratio")
    if met:
        page.say(
            "In the run they meet at {given_v_rel}. Head on and by themselves they would lose",
            "模拟中两球以 {given_v_rel} 相遇。若两球单独正碰，损失的动能为",
            **worked.given("v_rel"),
        )
        worked.evaluate("energy_loss", "J")
    if met and run.model.contact == "sequential":
        page.say(
            "The simulation finds {lost} for that impulse.",
            "模拟得到的这次碰撞的损失为 {lost}。",
            lost=with_unit(float(run.impacts["energy_lost"][0]), "J"),
        )
    return page


def _row(worked: Worked, pair: int, equal: bool) -> Derivation:
    page, balls = worked.page, int(worked.values["N"])
    size = min(balls, WIDEST_MATRIX)
    first = min(max(pair + 2 - size, 0), balls - size) + 1
    last, law = first + size - 1, {name: worked.values[name] for name in ("m1", "m2", "e")}
    page.say(
        f"When balls {pair + 1} and {pair + 2} collide, the velocities of balls {first} to {last} "
        "are multiplied by",
        f"第 {pair + 1}、{pair + 2} 个球碰撞时，第 {first} 至 {last} 个球的速度要乘以矩阵",
    )
    numbers = range(first, last + 1)
    entry_at = formulas.row.of(None, k=pair + 1, **law).pair_matrix_entry
    entries = [[entry_at(i=i, j=j) for j in numbers] for i in numbers]
    matrix = sp.Matrix([[rounded(float(entry), 4) for entry in row] for row in entries])
    page.show("pair_matrix_value", sp.Symbol(f"C_{pair + 1}"), matrix)
    if equal:
        page.say(
            "If one ball strikes the others at rest, the first pass hands the last ball the share",
            "若一个球撞向其余静止的球，第一轮传递后末球获得的能量比例为",
        )
        worked.evaluate("last_share")
    return page


def _elastic(run: Run[Cradle], pair: int, values: dict[str, float]) -> Derivation:
    cradle, contacts = run.model, ElasticContacts(run.model)
    zeta = float(damping_ratio(contacts.restitution)[pair]) if values["e"] < 1 else 0.0
    worked = Worked(cradle.contact, cradle, **values, k=contacts.stiffness[pair], zeta=zeta)
    page = worked.page
    if cradle.contact == "hertz":
        for letter, name in (("R", "radius"), ("E", "youngs_modulus"), ("nu", "poisson")):
            left, right = cradle.each(name)[pair : pair + 2]
            worked.values |= {f"{letter}1": left, f"{letter}2": right}
        page.say("For the same pair of balls,", "对同一对球，有")
        worked.values["R_eff"] = worked.evaluate("R_eff", "m")
        worked.values["E_eff"] = worked.evaluate("E_eff", "Pa")
        worked.evaluate("stiffness", "N/m^(3/2)")
    page.say(
        "The restitution asks for {given_zeta}. With {given_k}, the damping constant is",
        "由恢复系数得 {given_zeta}。取 {given_k}，阻尼系数为",
        **worked.given("zeta", "k"),
    )
    worked.evaluate("damping_constant", page.quantities[worked.symbol("c")].unit)
    if "v_rel" in values:
        page.say(
            "By themselves and without damping, the two would reach this overlap and touch for "
            "this long:",
            "若两球单独碰撞且没有阻尼，最大压缩量和接触时间为",
        )
        worked.values["delta_max"] = worked.evaluate("greatest_overlap", "m")
        worked.evaluate("time_in_depth" if cradle.contact == "hertz" else "contact_time", "s")
    return page
