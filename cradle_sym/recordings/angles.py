"""Angles and rates of turning, in radians."""

import math

import numpy as np

from cradle_sym.checks import listed, refuse_given
from cradle_sym.errors import InputError
from cradle_sym.recordings import encoders
from cradle_sym.recordings.sentence import Notes, Sentence
from cradle_sym.recordings.table import Array, Column
from cradle_sym.recordings.units import DEGREE, RADIAN, Unit, flag_unit, rare_unit

HALF_TURN = 3.142  # π, as a file may round it
STRETCHES, FEWEST_IN_STRETCH = 30, 20
MOST_TWIST = 0.3  # of the rate about the swing's axis
NAMES = {"rad": Sentence("radians", "弧度"), "deg": Sentence("degrees", "度")}


def given_unit(angle_unit: str | None, counts: float | None) -> Unit | None:
    if counts is not None:
        refuse_given("and --counts both give the unit. Keep one", **{"--angle-unit": angle_unit})
        return encoders.count_unit(counts)
    return flag_unit("--angle-unit", angle_unit, ("angle", "rate"), "deg, rad, deg/s or rad/s")


def stated_unit(column: Column, given: Unit | None, notes: Notes) -> Unit | None:
    """The unit from --angle-unit or else from the heading."""
    head, label = column.heading, column.label
    if given:
        if head.unit and (
            not math.isclose(head.unit.factor, given.factor)
            or head.unit.kind not in (given.kind, "rate")  # a plain "deg" may stand for deg/s
        ):
            flag = "--counts" if encoders.is_count(given) else "--angle-unit"
            notes.warn(
                f"{label.en} is read in {given.symbol}, as {flag} says, against its heading.",
                f"{label.zh}按 {flag} 以 {given.symbol} 为单位读取，与表头不符。",
            )
        return given
    if not head.unit and encoders.COUNTS.search(head.text):
        return None
    if head.kind == "rate" and head.unknown_unit in ("1/s", "s^-1", "s-1"):
        return Unit("rate", "rad/s", 1.0)
    unit = head.unit or (rare_unit(head.unknown_unit) if head.unknown_unit else None)
    if (unit and unit.kind not in ("angle", "rate")) or (
        not unit and head.unknown_unit and head.kind not in ("angle", "rate")
    ):
        raise InputError(
            f"{label.en} is not in a unit of angle. Choose another column with --columns, or give "
            "its true unit with --angle-unit."
        )
    if not unit and head.unknown_unit:
        notes.warn(
            f'"{head.unknown_unit}" in {label.en} is not a known unit of angle. Give --angle-unit.',
            f"{label.zh}中的“{head.unknown_unit}”不是已知的角度单位，请用 --angle-unit 指定。",
        )
    return unit


def unit_by_size(values: Array, notes: Notes) -> Unit:
    """Radians if the angles stay within ±π, and else degrees."""
    first = values.reshape(len(values), -1)[:, 0]
    values, first = values[np.isfinite(values)], first[np.isfinite(first)]
    beyond = np.abs(values) > HALF_TURN
    if not beyond.any():
        if np.ptp(recentred(values)) > math.pi:
            notes.warn(
                "As radians, the swing rises above the pivot. If it is a swing of a few degrees, "
                "give --angle-unit deg.",
                "按弧度计，摆动高过了悬点。若实际摆角只有几度，请用 --angle-unit deg 指定。",
            )
        return RADIAN
    if np.ptp(values) < math.tau + 0.01 and _wraps_in_radians(first):
        return RADIAN
    if beyond.mean() < 0.01 or (np.abs(values).max() < 6.284 and values.min() * values.max() >= 0):
        notes.warn(
            f"The angles are taken for degrees only since they reach {np.abs(values).max():g}. If "
            "they are radians, give --angle-unit rad.",
            f"仅因角度达到 {np.abs(values).max():g} 才按度读取。"
            "若实为弧度，请用 --angle-unit rad 指定。",
        )
    return DEGREE


def _wraps_in_radians(values: Array) -> bool:
    """Whether they jump by 2π, as an encoder's do that counts from 0 to 2π."""
    rough, smooth = (
        np.abs(np.diff(each, 2)).max(initial=0) for each in (values, recentred(values))
    )
    return bool(smooth < rough / 4)


def why(unit: Unit, by_size: bool) -> Sentence:
    """The end of a sentence that gives a unit and the reason for it."""
    name = NAMES.get(unit.symbol, Sentence(unit.symbol, f" {unit.symbol}"))
    if not by_size:
        return Sentence(f"in {name.en}", f"单位为{name.zh}")
    en, zh = ("span no more than 2π", "变化不超过 2π") if unit is RADIAN else ("pass ±π", "超出 ±π")
    return Sentence(
        f"in {name.en} (no unit is given, and the values {en})",
        f"未注明单位，数值{zh}，按{name.zh}计",
    )


def recentred(angles: Array) -> Array:
    """Angles without the jumps of a whole turn that they make at the end of their scale."""
    if not np.any(np.abs(np.diff(angles)) > math.pi) or np.ptp(angles) > math.tau + 0.01:
        return angles
    around = np.sort(angles % math.tau)
    gaps = np.diff(around, append=around[0] + math.tau)
    # Cutting the circle where the bob never goes is proof against lost frames and stray points.
    cut = around[gaps.argmax()] + gaps.max() / 2
    result = (angles - cut) % math.tau + cut if gaps.max() > 0.3 else np.unwrap(angles)
    turns = np.round((result - angles) / math.tau) - np.round(np.median(result) / math.tau)
    return angles if np.ptp(turns) == 0 else angles + math.tau * turns


def unwrapped(angles: Array, notes: Notes) -> Array:
    result = recentred(angles)
    if result is not angles:
        notes.say("Removed jumps of a whole turn from the angle.", "已消除角度中整圈的跳变。")
    return result


def in_radians(values: Array, unit: Unit, notes: Notes) -> Array:
    """One column, whose lost values stay so."""
    if encoders.is_count(unit):
        values = encoders.without_overflow(values, unit, notes)
    result, known = values * unit.factor, np.isfinite(values)
    result[known] = unwrapped(result[known], notes)
    return result


def radians(
    column: Column, values: Array, unit: Unit | None, notes: Notes
) -> tuple[Array, Unit | None]:
    """The angles, and their unit if only their size told it."""
    unit = unit or encoders.inferred_unit(column, values, notes)
    used = unit or unit_by_size(values, notes)
    reason = why(used, unit is None)
    notes.say(
        f"The angle is {column.label.en}, {reason.en}.", f"角度取自{column.label.zh}，{reason.zh}。"
    )
    return in_radians(values, used, notes), None if unit else used


def rates(
    columns: list[Column], t: Array, values: Array, units: list[Unit | None], notes: Notes
) -> Array:
    """The rate about the axis of the swing in rad/s, from one, two or three axes."""
    stated = next(filter(None, units), None)
    if not stated:
        encoders.refuse_counts(columns[0])
    values = values * [(unit or stated or RADIAN).factor for unit in units]
    axis, twist = _swing_axis(values)
    rate = values @ axis
    unit = stated or (RADIAN if _half_swing(t, rate) <= HALF_TURN else DEGREE)
    symbol = unit.symbol if unit.kind == "rate" else f"{unit.symbol}/s"
    en, zh = listed(c.label.en for c in columns), "、".join(c.label.zh for c in columns)
    notes.say(f"The rate of turning is {en}, in {symbol}.", f"角速度取自{zh}，单位为 {symbol}。")
    if not stated:
        notes.warn(
            f"The rate has no unit, and {symbol} is inferred from the size of the swing. Give "
            "--angle-unit to be sure.",
            f"角速度未注明单位，根据摆幅推断为 {symbol}。可用 --angle-unit 指定。",
        )
    if len(columns) > 1:
        direction = ", ".join(f"{part + 0:.3f}" for part in axis.round(3))
        notes.say(f"The swing is about the axis ({direction}).", f"摆动的转轴为 ({direction})。")
        if twist > MOST_TWIST:
            share = f"{twist:.0%}"
            notes.warn(
                f"The gyroscope also turns about another axis, {share} as fast: it twists, or "
                "leaves the plane. --columns can name a single axis.",
                f"陀螺仪还绕另一轴转动（角速度为主轴的 {share}），说明存在扭转或偏离摆动平面。"
                "可用 --columns 只选一个轴。",
            )
    return rate if stated else rate * unit.factor


def _swing_axis(values: Array) -> tuple[Array, float]:
    """The axis that most stretches of the recording turn about, and the usual share of the others.

    Handling the phone is often faster than the swing, so a stretch that moves has one vote only.
    """
    centred = values - np.median(values, axis=0)
    parts = np.array_split(centred, np.clip(len(values) // FEWEST_IN_STRETCH, 1, STRETCHES))
    spreads = np.array([part.T @ part for part in parts])
    powers = np.trace(spreads, axis1=1, axis2=2) + 1e-200
    rough = np.array([np.sum(np.diff(part, axis=0) ** 2) for part in parts]) > powers
    still = (powers < 1e-3 * np.quantile(powers, 0.8)) | (rough & (powers < 0.01 * powers.max()))
    usual = votes = (spreads / powers[:, None, None])[~still]
    for _ in range(3):
        axis = np.linalg.eigh(usual.sum(axis=0))[1][:, -1]
        along = np.clip(votes @ axis @ axis, 1e-12, 1)
        twists = np.sqrt(1 / along - 1)
        usual = votes[twists <= 2 * np.median(twists)]
    return axis * np.sign(axis[np.abs(axis).argmax()]), float(np.median(twists))


def _half_swing(t: Array, rate: Array) -> float:
    """Half the largest angle turned between two reversals."""
    steps = np.diff(t)
    turned = (rate[1:] - rate.mean()) * np.minimum(steps, 3 * np.median(steps))
    reversals = np.flatnonzero(np.diff(turned > 0)) + 1
    return float(np.abs(np.add.reduceat(turned, [0, *reversals])).max() / 2)
