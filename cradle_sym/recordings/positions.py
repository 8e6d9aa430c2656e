"""The angle of a bob, from where it is."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cradle_sym.checks import counted
from cradle_sym.errors import InputError
from cradle_sym.recordings.angles import recentred
from cradle_sym.recordings.circle import Points, fit_circle, on_circle, wild_points
from cradle_sym.recordings.sentence import Notes
from cradle_sym.recordings.table import Array, Column
from cradle_sym.recordings.units import METRE, Unit

WEAK_RADIUS, USELESS_RADIUS = 0.02, 0.2  # relative errors
ROUGH_CIRCLE = 0.05  # scatter, as a share of the radius


class Angles(NamedTuple):
    values: Array
    kept: NDArray[np.bool_]  # the points that `values` belong to
    scale_error: float
    by_length: bool = False  # --length gave their size


def from_points(
    columns: list[Column],
    xy: Array,
    pivot: complex | None,
    length: float | None,
    guessed: bool,
    notes: Notes,
) -> Angles:
    x, y = (column.label for column in columns)
    units = [column.heading.unit for column in columns]
    unit = units[0] or units[1]
    stretch = units[1].factor / unit.factor if unit and units[1] else 1.0
    points: Points = (xy[:, 0] + 1j * stretch * xy[:, 1]).astype(np.complex128)
    tracked = ~wild_points(points)
    points = points[tracked]
    size = float(np.quantile(np.abs(points - points.mean()), 0.99))
    notes.say(f"The bob's x and y are {x.en} and {y.en}.", f"摆球的 x、y 坐标取自{x.zh}和{y.zh}。")
    if pivot is not None:
        centre, kept, error = pivot, on_circle(points, pivot, size), 0.0
        distances = np.abs(points[kept] - centre)
        radius, scatter = float(distances.mean()), float(distances.std())
    elif (circle := fit_circle(points)) and circle.radius_error < USELESS_RADIUS:
        centre, radius, error, scatter, kept = circle
    elif length and (unit or not guessed) and _is_straight(points):
        along = points * np.exp(-0.5j * np.angle(np.sum((points - points.mean()) ** 2)))
        notes.say("The arc is too flat to show the pivot.", "圆弧过于平直，无法确定悬点。")
        return _among(tracked, _from_offsets(along.real, unit, length, notes), notes)
    else:
        flags = ["--measured position"] * guessed + ["--length"] * (not length)
        by_length = f", or give {' and '.join(flags)}" * bool(flags and _is_straight(points))
        raise InputError(
            f"{x.en} and {y.en} do not curve enough, as x and y, to show where the pivot is. Give "
            f"it with --pivot X,Y{by_length}. If they are not x and y, name the time and the angle "
            "with --columns."
        )
    angles = _from_hanging(points[kept] - centre) if radius else np.zeros(0)
    # An angle beside its rate goes round and round, which x and y of a swing do not.
    if scatter >= min(ROUGH_CIRCLE * radius, size / 5) or (guessed and np.ptp(angles) > 6):
        raise InputError(
            f"{x.en} and {y.en} do not follow an arc{' about --pivot' * (pivot is not None)}, as "
            f"the x and y of a swinging bob do. {'Check --pivot. ' * (pivot is not None)}Name the "
            "time and the angle, or the time, x and y, with --columns."
        )
    _describe(centre, radius, error, f" {unit.symbol}" if unit else "", pivot is None, notes)
    return _among(tracked, Angles(angles, kept, error), notes)


def _among(tracked: NDArray[np.bool_], angles: Angles, notes: Notes) -> Angles:
    """The angles of the `tracked` points, with `kept` widened to all points."""
    kept = tracked.copy()
    kept[tracked] = angles.kept
    if stray := int(np.sum(~kept)):
        (notes.warn if stray > len(kept) / 20 else notes.say)(
            f"Left out {counted(stray, 'point')} far from the bob's path.",
            f"略去了 {stray} 个远离摆球轨迹的点。",
        )
    return angles._replace(kept=kept)


def from_one_position(column: Column, x: Array, length: float | None, notes: Notes) -> Angles:
    label, unit = column.label, column.heading.unit
    if column.heading.axis == "y" and unit:
        raise InputError(
            f"{label.en} is a height, which does not show the side that the bob is on. Export x "
            "too. If it does run along the swing, rename it x."
        )
    if not length:
        same = "" if unit and unit.kind == "length" else ", in the same unit"
        raise InputError(
            f"{label.en} is one position, which gives no angle by itself. Export both x and y, or "
            f"give --length, from the pivot to the bob{same}. If it is an angle, give --measured "
            "angle."
        )
    unit = unit if unit and unit.kind in ("length", "pixels") else None
    notes.say(f"The bob's sideways position is {label.en}.", f"摆球的水平位置取自{label.zh}。")
    tracked = ~wild_points(x.astype(np.complex128))
    return _among(tracked, _from_offsets(x[tracked], unit, length, notes), notes)


def _from_offsets(x: Array, unit: Unit | None, length: float, notes: Notes) -> Angles:
    # The window spares the mean the bias of an unfinished swing at either end.
    rest = np.average(x, weights=np.hanning(len(x)))
    sines = (x - rest) * (unit or METRE).factor / length
    kept, metres = np.abs(sines) < 1, " m" * bool(unit and unit.kind == "length")
    if kept.mean() < 0.98:
        remedy = "Check it" if metres else "Give it in the unit of the positions"
        remedy += ", or head the column with its unit, as in x (cm)" * (not unit)
        raise InputError(
            f"the bob moves {np.abs(sines).max() * length:.3g}{metres} from rest, but --length is "
            f"{length:g}{metres}. {remedy}."
        )
    notes.warn(
        f"The angles rest on --length, {length:g}{metres}, as the distance from the pivot to the "
        f"point measured{'' if metres else ', in the unit of the positions'}.",
        f"角度由 --length（{length:g}{metres}，视为悬点到被测点的距离）换算"
        f"{'' if metres else '，其单位与位置相同'}。",
    )
    return Angles(np.arcsin(sines[kept]), kept, 0.0, True)


def _is_straight(points: Points) -> bool:
    across, along = np.linalg.eigvalsh(np.cov(points.real, points.imag))
    return bool(across < 0.1 * along)


def _from_hanging(arms: Points) -> Array:
    """Angles from the direction in which the bob hangs, positive towards +x."""
    bearings = recentred(np.angle(arms))
    slow = np.angle(arms.mean())  # a bob that goes over the top lingers there, or else hangs
    middle = float(np.mean(bearings)) if np.ptp(bearings) < math.tau else float(slow)
    axis = round(middle / (math.pi / 2)) * math.pi / 2
    hanging = axis if abs(middle - axis) < math.radians(20) else middle
    return (bearings - hanging) * (1 if math.sin(hanging) < 1e-9 else -1)


def _describe(
    centre: complex, radius: float, error: float, unit: str, fitted: bool, notes: Notes
) -> None:
    digits = max(0, 3 - math.floor(math.log10(radius)))
    x, y = (f"{round(part, digits) + 0:.{digits}f}" for part in (centre.real, centre.imag))
    doubt = f" ± {radius * error:.{digits}f}" if round(radius * error, digits) else ""
    size = f"{radius:.{digits}f}{doubt * fitted}{unit}"
    notes.say(
        f"{'A fitted circle' if fitted else '--pivot'} puts the pivot at ({x}, {y}), with a radius "
        f"of {size}.",
        f"{'由圆拟合得' if fitted else '按 --pivot，'}悬点位于 ({x}, {y})，半径为 {size}。",
    )
    if error > WEAK_RADIUS:
        notes.warn(
            f"The arc is so flat or so rough that its radius, and so the size of the angles, is "
            f"uncertain by {error:.0%}. Give the pivot with --pivot X,Y.",
            f"圆弧过于平直或轨迹过于分散，半径及角度大小的不确定度达 {error:.0%}。"
            "请用 --pivot X,Y 给出悬点。",
        )
