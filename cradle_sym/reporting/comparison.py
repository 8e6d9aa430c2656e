"""The page that sets the linear model beside the nonlinear one."""

import math
from typing import Any

import numpy as np

from cradle_sym.analysis.comparison import Comparison, compare
from cradle_sym.analysis.motion import leading_coordinate
from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation, Text
from cradle_sym.errors import CradleError
from cradle_sym.language import Message
from cradle_sym.reporting.motion import drawing
from cradle_sym.reporting.warnings import add_warnings
from cradle_sym.reporting.wording import Wording
from cradle_sym.run import Run
from cradle_sym.scenario.scenario import Scenario

MOST_IMPACTS = 12
LINEAR, NONLINEAR = ("Linear (s)", "线性 (s)"), ("Nonlinear (s)", "非线性 (s)")


def comparison_page(
    scenario: Scenario,
    run: Run,
    words: Wording,
    amplitudes: Any = None,
    both: Comparison | None = None,
) -> Derivation:
    page = Derivation("The linear model beside the nonlinear", "线性模型与非线性模型的对比")
    try:
        if both is None:
            exact = scenario.for_comparing()
            options = {"amplitudes": amplitudes, **exact.options()}
            both = compare(exact.model, exact.q0, exact.v0, **options)
        _differences(page, both, words)
    except CradleError as error:  # the scenario's own run has worked, and is worth its report
        english = f"The two cannot be compared here: {error}"
        page.steps.append(Text(english, f"本算例无法对比这两种模型。程序给出的英文说明是：{error}"))
        return page
    add_warnings(page, _new_warnings(both.linear, run), (" (linear)", "（线性模型）"))
    add_warnings(page, _new_warnings(both.nonlinear, run), (" (nonlinear)", "（非线性模型）"))
    page.figure(
        drawing(both, "overview"),
        "Both models, their difference, and the error of the integration beside it.",
        "两种模型的运动、二者之差以及积分误差。",
    )
    page.figure(drawing(both, "phase"), "Phase portraits of both models.", "两种模型的相图。")
    if both.impacts:
        _impacts(page, both, words)
    if both.period:
        _periods(page, both, words)
    return page


def _new_warnings(other: Run, own: Run) -> list[Message]:
    return [warning for warning in other.warnings if warning not in own.warnings]


def _differences(page: Derivation, both: Comparison, words: Wording) -> None:
    parted, i = both.parting_time is not None, both.largest.coordinate
    unit = both.nonlinear.model.coordinates[i].unit
    scale, unit = (math.degrees(1), "°") if unit == "rad" else (1.0, unit)
    if np.ndim(both.apart):  # each coordinate has its own
        en, zh = (
            f"by up to {{largest}}, in {words.name(i)[0]}",
            f"最多相差 {{largest}}（{words.name(i)[1].strip()}）",
        )
        apart = ("a twentieth of an amplitude", "振幅的二十分之一")
    else:
        (en, zh), apart = ("by up to {largest}", "最多相差 {largest}"), ("{apart}", " {apart}")
    page.say(
        f"Both models run from the same start. Their {words.coordinates[0]} differ {en}, and "
        + (f"first by {apart[0]} at {{time}}. " if parted else f"never by {apart[0]}. ")
        + "The error of the integration, estimated by repeating both runs at another tolerance, "
        "is {error}. Any difference well above that comes from the models themselves.",
        f"两种模型从同一初始状态出发，{words.coordinates[1]}{zh}，"
        + (f"在 {{time}} 时首次相差{apart[1]}。" if parted else f"相差始终不到{apart[1]}。")
        + "改变误差容限重新计算，估计出积分误差为 {error}。远大于此的差别都来自模型本身。",
        largest=with_unit(scale * both.largest_difference, unit, 3),
        apart=with_unit(scale * float(np.max(both.apart)), unit),
        time=with_unit(both.parting_time or 0.0, "s", 4),
        error=with_unit(scale * float(both.integrator_error.max()), unit, 2),
    )


def _impacts(page: Derivation, both: Comparison, words: Wording) -> None:
    page.section("Times of impact", "碰撞时刻")
    rows = [
        [
            words.contact_name(row.contact),
            _digits(row.linear),
            _digits(row.nonlinear),
            None
            if row.linear is None or row.nonlinear is None
            else _digits(row.nonlinear - row.linear, 3),
        ]
        for row in both.impacts[:MOST_IMPACTS]
    ]
    more = len(both.impacts) > MOST_IMPACTS
    page.table(
        [words.contact, LINEAR, NONLINEAR, ("Difference (s)", "差值 (s)")],
        rows,
        f"The {f'first {MOST_IMPACTS} ' * more}main impacts. A row stands for a whole cascade.",
        f"{f'前 {MOST_IMPACTS} 次' * more}主要碰撞的时刻。每行代表一连串碰撞。",
    )


def _periods(page: Derivation, both: Comparison, words: Wording) -> None:
    page.section("Periods", "周期")
    header = [
        ("Amplitude (°)", "振幅 (°)"),
        LINEAR,
        ("Series (s)", "级数 (s)"),
        ("Exact (s)", "精确值 (s)"),
        ("Measured (s)", "模拟值 (s)"),
        ("Error (%)", "误差 (%)"),
    ]
    rows = [
        [
            math.degrees(row.amplitude),
            *(_digits(time, 7) for time in (row.linear, row.series, row.nonlinear, row.measured)),
            f"{row.error_percent:z.3f}".replace("-", "−"),
        ]
        for row in both.period
    ]
    en, zh = words.name(leading_coordinate(both.nonlinear))
    page.table(
        header,
        rows,
        f"The period of {en}, alone and undamped. The error is that of the linear period.",
        f"{zh}单独摆动且无阻尼时的周期。误差指线性周期相对于精确值的误差。",
    )
    page.figure(drawing(both, "period"), "The period against the amplitude.", "周期与振幅的关系。")


def _digits(value: float | None, digits: int = 5) -> str | None:
    """With trailing zeros, so that a column lines up."""
    return None if value is None else f"{value:z#.{digits}g}".replace("-", "−", value < 0)
