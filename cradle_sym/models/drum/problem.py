"""A drum as the engine sees it: one body, with one contact if it has a ball."""

from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike

from cradle_sym.checks import numbers, shown
from cradle_sym.errors import InputError
from cradle_sym.language import Message
from cradle_sym.laws import COMPLIANT, SEQUENTIAL
from cradle_sym.models.damping import require_law
from cradle_sym.models.drum import layout as at
from cradle_sym.models.drum.formulas import LINKAGE, formulas, spring
from cradle_sym.models.drum.parameters import Team
from cradle_sym.models.pose import rigid
from cradle_sym.models.typed_start import settled
from cradle_sym.problem import Problem
from cradle_sym.runtime.structs import Floats
from cradle_sym.tapes.layout import Layout, pack
from cradle_sym.tapes.mechanism import Mechanism

FEWEST_PLAYERS, LEAST_SPACING = 8, 0.6  # the contest's rules
MOST_SWITCHES = 4_000  # of pulls that repeat; later ones are left to step control
UNIT_ENOUGH, ROUNDING = 1e-3, 1e-12


def drum_problem(drum: Team, q0: ArrayLike, v0: ArrayLike | None, start_time: float) -> Problem:
    notes: list[Message] = []
    q, v = _checked_start(drum, q0, v0, notes)
    contacts = int(drum.ball)
    scale = np.full(len(q), drum.sag)
    scale[3 : at.BALL_Q] = 1.0
    earliest = float(drum.each("start").min())
    resting = np.array_equal(q[: at.BALL_Q], drum.rest()[: at.BALL_Q]) and not v[: at.BALL_V].any()
    too_late = resting and drum.period is None and earliest < start_time
    parameters, layout = _values(drum, too_late)
    late = partial(_begins_late, earliest) if too_late else None
    rules = partial(_too_few, drum.players), partial(_too_close, drum)
    return Problem(
        code=_mechanism(layout, len(q)),
        parameters=parameters,
        q0=q,
        v0=v,
        law=COMPLIANT if drum.soft else SEQUENTIAL,
        first_body=np.zeros(contacts, np.int64),
        restitution=np.full(contacts, drum.restitution),
        gap_size=np.full(contacts, drum.height),
        switches=_switches(drum, start_time),
        q_scale=scale,
        watches=(*rules, _past_the_hands, _ball_misses, late, _sinks_through),
        rough=any(LINKAGE.values(drum)),  # nothing is known of an added force
        driven=True,
        notes=notes + LINKAGE.notes("drum"),
    )


def spacing(drum: Team) -> float:
    """The distance between the hands of neighbours."""
    return float(formulas.of(drum).spacing())


def _checked_start(
    drum: Team, q0: ArrayLike, v0: ArrayLike | None, notes: list[Message]
) -> tuple[Floats, Floats]:
    size = len(drum.rest())
    q, v = numbers("q0", q0), np.zeros(size - 1) if v0 is None else numbers("v0", v0)
    ball = ", then the ball's" * drum.ball
    for name, values, wanted, meaning in (
        ("q0", q, size, f"the position and the quaternion{ball}. See drum.rest()"),
        ("v0", v, size - 1, f"the velocity and the angular velocity{ball}"),
    ):
        if len(values) != wanted:
            raise InputError(f"{name} has {len(values)} values, but needs {wanted}: {meaning}.")
    turn = q[3 : at.BALL_Q]
    if abs(np.linalg.norm(turn) - 1) > UNIT_ENOUGH:
        raise InputError(f"q0 has the quaternion {shown(turn)}, but its length must be 1.")
    if drum.ball and not drum.soft:
        q = settled(q, partial(_gaps, drum), ROUNDING * drum.height, notes)
        if (gap := _gaps(drum, q)[0]) < -ROUNDING * drum.height:
            raise InputError(f"q0 puts the ball {-gap:.3g} m below the drum's head. Raise it.")
    q[3 : at.BALL_Q] /= np.linalg.norm(q[3 : at.BALL_Q])
    return q, v


def _gaps(drum: Team, q: Floats) -> Floats:
    turn = q[3 : at.BALL_Q] / np.linalg.norm(q[3 : at.BALL_Q])
    apart = rigid.to_body(q=turn, c=q[at.BALL_Q :] - q[:3])
    return np.array([formulas.of(drum).gap(d=apart)])


def _values(drum: Team, too_late: bool) -> tuple[Floats, Layout]:
    own, bearings = formulas.of(drum), drum.bearings()
    shared = {
        name: getattr(drum, name) for name in ["mass", "radius", "height", "sag", "rope", "gravity"]
    }
    shared |= {
        "across": own.inertia_across(),
        "along": own.inertia_along(),
        "holding": drum.holding_tension,
        "period": drum.period or 0.0,
        "ball_mass": drum.ball_mass * drum.ball,
        "too_few": drum.players < FEWEST_PLAYERS,
        "too_close": spacing(drum) < LEAST_SPACING * (1 - ROUNDING),
        "too_late": too_late,
        "added": LINKAGE.values(drum),
    }
    if drum.soft:
        mu, zeta = drum.strike_constants()
        require_law(spring)
        damping = spring.of(drum).damping_constant(zeta=zeta, mu=mu, k=drum.stiffness)
        shared |= {"stiffness": drum.stiffness, "damping": damping}
    players = {
        "bearing": bearings,
        "hand": np.column_stack(np.broadcast_arrays(*own.hand(phi=bearings))),
        "force": drum.force,
        "start": drum.start,
        "lasting": drum.each("stop") - drum.each("start"),
    }
    return pack(
        shared,
        items=(drum.players, players),
        players=drum.players,
        has_ball=bool(drum.ball),
        soft=bool(drum.soft),
        repeats=bool(drum.period),
    )


def _switches(drum: Team, start_time: float) -> list[float]:
    times = np.unique([drum.each("start"), drum.each("stop")])
    if drum.period is None:
        return times.tolist()
    passed = np.maximum(0, (start_time - times) // drum.period)
    repeats = passed + np.arange(MOST_SWITCHES // len(times))[:, None]
    return (times + drum.period * repeats).ravel().tolist()


@cache
def _mechanism(layout: Layout, nq: int) -> Mechanism:
    return Mechanism("drum", LINKAGE.linked, layout, nq, nq - 1)


def _too_few(players: int, t: float, body: int) -> Message:
    return Message(
        "too-few-players",
        f"There are {players} players, but the contest's rule asks for at least {FEWEST_PLAYERS}.",
        f"只有 {players} 名队员，而比赛规则要求不少于 {FEWEST_PLAYERS} 人。",
    )


def _too_close(drum: Team, t: float, body: int) -> Message:
    return Message(
        "players-too-close",
        f"The players stand {spacing(drum):.4g} m apart, but the contest's rule asks for at "
        f"least {LEAST_SPACING} m. Use longer ropes or fewer players.",
        f"队员间距为 {spacing(drum):.4g} m，而比赛规则要求不小于 {LEAST_SPACING} m。"
        "请加长绳子或减少人数。",
    )


def _begins_late(earliest: float, t: float, body: int) -> Message:
    return Message(
        "begins-late",
        f"A player starts at {earliest:g} s, but the run begins from rest at {t:g} s and lacks the "
        f"pull until then. Give simulate start_time={earliest:g}, and count duration from there.",
        f"有队员在 {earliest:g} s 时发力，而模拟从 {t:g} s 时的静止状态开始，缺少此前的拉力。"
        f"请把起始时刻设为 {earliest:g} s，并从该时刻起计算时长。",
    )


def _past_the_hands(t: float, body: int) -> Message:
    return Message(
        "past-the-hands",
        f"The drum rises past the hands at t = {t:.6g} s, and the ropes then pull it down. "
        "Use less force, a shorter pull or more sag.",
        f"鼓在 t = {t:.6g} s 时升过手的高度，此后绳把它向下拉。"
        "请减小拉力、缩短发力时间或让鼓垂得更低。",
    )


def _ball_misses(t: float, body: int) -> Message:
    return Message(
        "ball-misses",
        f"The ball misses the drum's head at t = {t:.6g} s. The model bounces it on the head's "
        "plane all the same, so real play differs from there on.",
        f"球在 t = {t:.6g} s 时落在鼓面之外。"
        "模型仍让它在鼓面所在的平面上反弹，此后与真实情况不同。",
    )


def _sinks_through(t: float, body: int) -> Message:
    return Message(
        "ball-sinks-through",
        f"The ball is deeper in the head than the drum is high at t = {t:.6g} s, which no real "
        "drum allows. Use a greater stiffness.",
        f"球在 t = {t:.6g} s 时压入鼓面的深度超过了鼓身高度，真实的鼓不可能如此。请增大接触刚度。",
    )
