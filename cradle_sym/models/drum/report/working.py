"""The drum's derivations with its numbers in them."""

from collections.abc import Iterator

import numpy as np

from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.models.drum.formulas import formulas
from cradle_sym.models.drum.model import Drum
from cradle_sym.models.drum.pulse import Pulse, first_pulse
from cradle_sym.models.pose import rigid
from cradle_sym.reporting.motion import drawing
from cradle_sym.reporting.tables import numbered_rows
from cradle_sym.reporting.worked_example import Worked, with_numbers
from cradle_sym.run import Run

HEADER = [("Quantity", "物理量"), ("Value", "取值"), ("Unit", "单位")]


def pull_table(page: Derivation, drum: Drum) -> None:
    columns = {"force": ("Force (N)", "拉力 (N)"), "start": ("Start (s)", "开始时刻 (s)")}
    if drum.stop is not None:
        columns["stop"] = ("Stop (s)", "结束时刻 (s)")
    rows = numbered_rows([drum.each(name) for name in columns])
    page.table([("Player", "队员"), *columns.values()], rows, "The pulls.", "各队员的发力。")


def drum_working(drum: Drum) -> Worked:
    shell = {"M": drum.mass, "r": drum.radius, "h": drum.height, "g": drum.gravity}
    ball = {"m": drum.ball_mass, "H": drum.ball_height, "e": drum.restitution}
    worked = Worked("drum", drum, **shell, **ball, n=drum.players, L=drum.rope, s=drum.sag)
    page = worked.page
    page.say("The moments of inertia are", "转动惯量为")
    worked.values["I_1"] = worked.evaluate("inertia_across", "kg m²")
    worked.evaluate("inertia_along", "kg m²")
    page.say(
        "The players' circle, spacing and holding tension are", "队员的圆半径、间距和托鼓张力为"
    )
    worked.values["R"] = worked.evaluate("R", "m")
    worked.evaluate("spacing", "m")
    worked.values["T_0"] = worked.evaluate("holding_tension", "N")
    if drum.ball:
        page.say(
            "With sudden strikes, steady play at the ball's height takes",
            "若碰撞瞬间完成，按此高度稳定颠球需要",
        )
        worked.values["u"] = worked.evaluate("ball_speed", "m/s")
        for name, unit in (("flight_time", "s"), ("drum_speed", "m/s"), ("work_per_player", "J")):
            worked.evaluate(name, unit)
    return worked


def soft_strike(run: Run[Drum]) -> Iterator[Derivation]:
    """Nothing, unless the run has a soft strike."""
    pulse, stiffness = first_pulse(run), run.model.stiffness
    if pulse is not None and stiffness is not None:
        yield with_numbers("drum_contact", lambda: _strike(run, pulse, stiffness))


def _strike(run: Run[Drum], pulse: Pulse, stiffness: float) -> Derivation:
    drum = run.model
    zeta, lift = drum.strike_constants()[1], _lift(run, pulse)
    pair = {"M": drum.mass, "m": drum.ball_mass, "k": stiffness}
    worked = Worked("drum_contact", drum, **pair, zeta=zeta, v=pulse.speed, F_r=lift)
    page = worked.page
    page.say(
        "The first strike begins with {given_v} and {given_F_r}, and the restitution asks for "
        "{given_zeta}. Then",
        "第一次碰撞开始时 {given_v}，{given_F_r}；由恢复系数得 {given_zeta}。于是",
        **worked.given("v", "F_r", "zeta"),
    )
    worked.values["mu"] = worked.evaluate("strike_mass", "kg")
    for name, unit in (("a", "m/s²"), ("omega_c", "rad/s"), ("c", "N s/m")):
        worked.values[name] = worked.evaluate(name, unit)
    if pulse.speed > 0:
        page.say("Without damping, the pulse would have", "若没有阻尼，力的脉冲应有")
        worked.values["t_c"] = worked.evaluate("contact_time", "s")
        worked.evaluate("peak_force", "N")
        worked.evaluate("pulse_impulse", "N s")
    page.say(
        "The simulation has the damping, and lets the ropes' force change. Its peak is {peak}.",
        "模拟中计入了阻尼和绳的拉力的变化，得到的峰值为 {peak}。",
        peak=with_unit(float(pulse.force.max()), "N"),
    )
    if pulse.duration is None:
        page.say("The ball then stays on the head.", "此后球留在鼓面上。")
    else:
        page.say(
            "The force lasts {time}, and its impulse is {impulse}.",
            "接触力持续 {time}，其冲量为 {impulse}。",
            time=with_unit(pulse.duration, "s"),
            impulse=with_unit(pulse.impulse, "N s"),
        )
    page.figure(
        drawing(run, "forces"),
        "The ropes' tensions, and the force of the first strike.",
        "绳的张力，以及第一次碰撞的接触力。",
    )
    return page


def _lift(run: Run[Drum], pulse: Pulse) -> float:
    """The upward force of the ropes at the first touch."""
    drum, (place, turn) = run.model, np.split(run.impact_states["q"][0, :7], [3])
    bearings, tensions = drum.bearings(), drum.tensions(np.array([pulse.start]))[0]
    hands = np.array(formulas.of(drum).hand(phi=bearings))
    toward = rigid.to_body(q=turn, c=hands - place[:, None])
    forces = formulas.of(drum).rope_force(p=toward, phi=bearings, T=tensions)
    return float(rigid.to_world(q=turn, c=np.sum(forces, axis=1))[2])
