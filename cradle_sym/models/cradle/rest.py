"""Where a cradle's balls rest: hanging, leaning on each other, or held together."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np

from cradle_sym.errors import InputError
from cradle_sym.formulas.calls import Formulas
from cradle_sym.models.cradle.elastic import ElasticContacts
from cradle_sym.models.cradle.formulas import GAP, SWING, pendulum
from cradle_sym.models.cradle.parameters import ELASTIC_LAWS, Pendulums
from cradle_sym.quantities import Array

ROUNDING = 1e-13  # of a length
START_OVERLAP = 1e-9  # of a length: a run may end this deep, and the next may start from there
MAX_STEPS = 500


class Row:
    """The geometry and weight of the run of neighbours `balls` of a cradle."""

    def __init__(self, cradle: Pendulums, balls: slice = slice(None)) -> None:
        first, end, _ = balls.indices(cradle.balls)
        self.linear = cradle.equations == "linear"
        self.cradle, self.balls = cradle, balls
        self.pair_numbers = slice(first, max(first, end - 1))
        self.mass, self.length = cradle.each("mass")[balls], cradle.each("length")[balls]
        self.hanging_gap = cradle.each("gap")[self.pair_numbers]
        self.radius = cradle.each("radius")[balls]
        length, radius = self.length, self.radius
        self.pairs = (length[:-1], length[1:], radius[:-1], radius[1:], self.hanging_gap)
        self.geometry = GAP[cradle.equations].of(cradle, pair=self.pairs)
        self.rounding = ROUNDING * np.maximum(length[:-1], length[1:])

    def gaps(self, q: Array) -> Array:
        return np.asarray(self.geometry.gap(angles=(q[:-1], q[1:])))

    def horizontal_distances(self, q: Array) -> Array:
        return np.asarray(self.geometry.horizontal_distance(angles=(q[:-1], q[1:])))

    def torques(self, gravity: float, equations: str = "") -> Callable[[Any], Array]:
        """On each ball at rest, as a function of the angles."""
        cradle, balls = self.cradle, self.balls
        sizes = {"m": self.mass, "L": self.length, "R": self.radius}
        swing = SWING[equations or cradle.equations].of(cradle, **sizes, g=gravity, c=0.0, k=0.0)
        if self.by_weight_alone():
            return swing.in_terms_of("theta", "angular_acceleration", omega=0.0, I=1.0)
        return partial(_torque, swing.of(cradle, I=cradle.inertia()[balls]))

    def stiffness(self, gravity: float) -> Array:
        """Of each ball as it hangs, in N m/rad."""
        torque = self.torques(gravity, "linear")
        return torque(0.0) - torque(1.0)

    def by_weight_alone(self) -> bool:
        """Whether the torque is in proportion to gravity and free of the inertia, as unedited."""
        return _by_weight_alone(type(self.cradle), tuple(self.cradle.added_parameters.items()))


@lru_cache(maxsize=16)
def _by_weight_alone(kind: Any, added: tuple[tuple[str, float], ...]) -> bool:
    swing = pendulum.of(kind(1, **dict(added)), c=0.0, k=0.0, theta=0.3, omega=0.0)
    simple = swing.angular_acceleration(g=1.0, I=1.0)
    return bool(np.allclose(_torque(swing.of(swing.model, g=2.0), 0.3), 2 * simple, 1e-12, 0))


def _torque(swing: Formulas, q: Any) -> Array:
    inertia = 2 * swing.kinetic_energy(theta=q, omega=1.0)
    return np.asarray(inertia * swing.angular_acceleration(theta=q, omega=0.0))


def resting_angles(cradle: Pendulums, balls: slice) -> Array:
    """The equilibrium of some neighbours among themselves, as if the others were not there."""
    if isinstance(cradle.gap, float) and cradle.gap >= 0:
        return np.zeros(cradle.balls)[balls]
    row = Row(cradle, balls)
    if np.all(row.hanging_gap >= 0):
        return np.zeros(len(row.length))
    rigid = _rigid_equilibrium(row)
    if cradle.contact not in ELASTIC_LAWS or cradle.gravity == 0:
        return rigid
    return _elastic_equilibrium(row, ElasticContacts(cradle), cradle.gravity, rigid)


def allowed_overlap(cradle: Pendulums, row: Row) -> Array:
    """How far each pair may overlap at the start: elastic balls press into those they lean on."""
    allowed = row.rounding * (START_OVERLAP / ROUNDING)
    if cradle.contact in ELASTIC_LAWS and np.any(row.hanging_gap < 0):
        allowed -= 2 * min(0.0, row.gaps(resting_angles(cradle, slice(None))).min())
    return allowed


def _elastic_equilibrium(row: Row, contacts: ElasticContacts, g: float, rigid: Array) -> Array:
    """Newton's method on the balance of torques, from the balls hanging straight."""
    from scipy.linalg import solve_banded

    law, k = contacts.law, contacts.stiffness[row.pair_numbers]
    torques, restoring = row.torques(g), row.stiffness(g)
    if np.all(law.elastic_force(delta=10 * row.rounding, k=k) > g * row.mass.sum()):
        return rigid  # so hard that the overlap would be lost in rounding
    q, previous = np.zeros(len(rigid)), np.inf
    for _ in range(MAX_STEPS):
        overlap = np.maximum(-row.gaps(q), 0.0)
        force = law.elastic_force(delta=overlap, k=k)
        stiffness = law.tangent_stiffness(delta=overlap, k=k) * (overlap > 0)
        left, right = row.geometry.gap_gradient(angles=(q[:-1], q[1:]))
        torque = torques(q)
        torque += np.append(force * left, 0.0) + np.append(0.0, force * right)
        own = np.append(stiffness * left**2, 0.0) + np.append(0.0, stiffness * right**2)
        shared = stiffness * left * right
        bands = [np.append(0.0, shared), restoring + own, np.append(shared, 0.0)]
        step = solve_banded((1, 1), bands, torque)
        q += step
        size = np.max(np.abs(step))
        if previous <= size < 1e-11:
            return q
        previous = size
    raise _no_rest(row)


def _rigid_equilibrium(row: Row) -> Array:
    """The least potential energy without overlap, by repeating a linearised step."""
    # Under their weight alone they rest in the same place at any gravity: 1 serves also for 0.
    g = 1.0 if row.by_weight_alone() else row.cradle.gravity
    torques, stiffness = row.torques(g), row.stiffness(g)
    q, previous = np.zeros(len(row.length)), np.inf
    with np.errstate(all="ignore"):
        for _ in range(MAX_STEPS):
            step = _leaning_step(row, q, torques(q), stiffness)
            if step is None:
                break
            q += step
            size = np.max(np.abs(step))
            only_rounding_is_left = previous <= size < 1e-11
            if only_rounding_is_left and np.all(row.gaps(q) >= -row.rounding):
                return q
            previous = size
    raise _no_rest(row)


def _no_rest(row: Row) -> InputError:
    return InputError(
        f"gap is {row.hanging_gap.min():g} m, at which the leaning balls find no place to rest. "
        "Give a gap nearer 0, fewer balls or a greater length."
    )


def _leaning_step(row: Row, q: Array, torque: Array, stiffness: Array) -> Array | None:
    """The step nearest to torque/stiffness that leaves no linearised gap negative.

    In scaled and shifted steps the gaps only demand an ascending order: an isotonic regression.
    """
    from scipy.optimize import isotonic_regression

    left, right = row.geometry.gap_gradient(angles=(q[:-1], q[1:]))
    if not (np.all(left < 0) and np.all(right > 0)):
        return None  # a pair no longer pushes its balls apart
    scale = np.concatenate([[1.0], np.cumprod(right / -left)])
    slack = np.minimum(row.gaps(q), 4 * row.length.max()) * scale[:-1] / -left
    wanted, weights = scale * torque / stiffness, stiffness / scale**2
    if not np.all(np.isfinite(weights) & (weights > 0)):
        return None
    shift = np.concatenate([[0.0], np.cumsum(slack)])
    blocks = isotonic_regression(wanted + shift, weights=weights).blocks
    # Take each block's mean again without the open gaps, whose size would round it.
    slack[blocks[1:-1] - 1] = 0.0
    shift = np.concatenate([[0.0], np.cumsum(slack)])
    starts, sizes = blocks[:-1], np.diff(blocks)
    shift -= np.repeat(shift[starts], sizes)
    means = np.add.reduceat(weights * (wanted + shift), starts) / np.add.reduceat(weights, starts)
    return np.asarray((np.repeat(means, sizes) - shift) / scale)


def held_angle(row: Row, pair: int, angle: float, side: str) -> float | None:
    """The angle that keeps a ball at its hanging distance from a neighbour lifted to `angle`.

    The lifted neighbour is on the given side of the pair. None means that it is out of reach.
    """
    sizes = tuple(values[pair] for values in row.pairs)
    if row.hanging_gap[pair] >= 0 and sizes[0] == sizes[1]:
        return angle  # the strings are two sides of a parallelogram
    from scipy.optimize import brentq

    away, own = (1, 1) if side == "left" else (-1, 0)

    def both(held: Any) -> tuple[Any, Any]:
        return (angle, held) if side == "left" else (held, angle)

    def excess(held: Any) -> Any:
        return row.geometry.gap(angles=both(held), pair=sizes) - max(row.hanging_gap[pair], 0.0)

    def slope(held: float) -> float:
        return float(np.nan_to_num(row.geometry.gap_gradient(angles=both(held), pair=sizes)[own]))

    if row.linear:
        return float(-excess(0.0) / slope(0.0))
    # Round the held ball's circle, the distance rises for half a turn from its least value.
    turn, spacing = np.linspace(angle - np.pi, angle + np.pi, 36, endpoint=False, retstep=True)
    with np.errstate(all="ignore"):
        nearest = turn[np.argmin(excess(turn))]
        if slope(nearest - spacing) < 0 < slope(nearest + spacing):
            nearest = brentq(slope, nearest - spacing, nearest + spacing, xtol=1e-15, disp=False)
    if not excess(nearest) <= 0 <= excess(nearest + np.pi):
        return None
    below, above = (
        float(brentq(excess, nearest, nearest + way * np.pi, xtol=1e-17, disp=False))
        for way in (away, -away)
    )
    # High over the pivots, the place below the neighbour is on its wrong side.
    crossed = row.geometry.horizontal_distance(angles=both(below), pair=sizes) < 0
    return above if crossed and abs(angle) > np.pi / 2 else below
