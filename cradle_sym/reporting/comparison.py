"""The page that sets the linear model beside the nonlinear one."""

import math

import numpy as np

from cradle_sym.analysis.comparison import Comparison, compare
from cradle_sym.analysis.motion import leading_coordinate
from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.errors import CradleError
from cradle_sym.models.cradle.analysis.periods import DEFAULT_AMPLITUDES, WIDEST_AMPLITUDE
from cradle_sym.reporting.motion import drawing
from cradle_sym.reporting.warnings import add_warnings
from cradle_sym.run import Run
from cradle_sym.scenario.scenario import Scenario

MOST_IMPACTS = 12
LINEAR, NONLINEAR = ("Linear (s)", "线性 (s)"), ("Nonlinear (s)", "非线性 (s)")


def comparison_page(scenario: Scenario, run: Run) -> Derivation:
    page = Derivation("The linear model beside the nonlinear", "线性模型与非线性模型的对比")
    try:
        both = _compared(scenario, run)
        _differences(page, both)
    except CradleError as error:  # the scenario's own run has worked, and is worth its report
        page.say(
            f"The two cannot be compared here: {error}",
            f"本算例无法对比这两种模型，因为其中一组方程无法求解。程序给出的英文说明是：{error}",
        )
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
        _impacts(page, both)
    if both.period:
        _periods(page, both)
    return page


def _compared(scenario: Scenario, run: Run) -> Comparison:
    own = np.abs(run.q[0]).max()
    usual = not 0 < own <= WIDEST_AMPLITUDE or np.isclose(own, DEFAULT_AMPLITUDES).any()
    amplitudes = None if usual or not run.model.gravity else sorted([own, *DEFAULT_AMPLITUDES])
    # Leaning balls that are lifted together under the linear gap would overlap under the exact one.
    exact = scenario._with_keys({"equations": "nonlinear"})
    options = exact._run_options()
    return compare(exact.model, exact._given_q0, exact.v0, amplitudes=amplitudes, **options)


def _new_warnings(other: Run, own: Run) -> list[str]:
    return [warning for warning in other.warnings if warning not in own.warnings]


def _differences(page: Derivation, both: Comparison) -> None:
    parted = both.parting_time is not None
    page.say(
        "Both models run from the same start. Their angles differ by up to {largest}, and "
        + ("first by {apart} at {time}. " if parted else "so never by {apart}. ")
        + "The error of the integration, estimated by repeating both runs at another tolerance, "
        "is {error}. Any difference well above that comes from the models themselves.",
        "两种模型从同一初始状态出发，摆角最多相差 {largest}，"
        + ("在 {time} 时首次相差 {apart}。" if parted else "始终不到 {apart}。")
        + "改变误差容限重新计算，估计出积分误差为 {error}。远大于此的差别都来自模型本身。",
        largest=with_unit(math.degrees(both.largest_difference), "°", 3),
        apart=with_unit(math.degrees(both.apart), "°"),
        time=with_unit(both.parting_time or 0.0, "s", 4),
        error=with_unit(math.degrees(both.integrator_error.max()), "°", 2),
    )


def _impacts(page: Derivation, both: Comparison) -> None:
    page.section("Times of impact", "碰撞时刻")
    rows = [
        [
            f"{row.contact + 1}, {row.contact + 2}",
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
        [("Balls", "球"), LINEAR, NONLINEAR, ("Difference (s)", "差值 (s)")],
        rows,
        f"The {f'first {MOST_IMPACTS} ' * more}main impacts. A row stands for a whole cascade.",
        f"{f'前 {MOST_IMPACTS} 次' * more}主要碰撞的时刻。每行代表一连串碰撞。",
    )


def _periods(page: Derivation, both: Comparison) -> None:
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
    ball = leading_coordinate(both.nonlinear) + 1
    page.table(
        header,
        rows,
        f"The period of ball {ball}, alone and undamped. The error is that of the linear period.",
        f"第 {ball} 个球单独摆动且无阻尼时的周期。误差指线性周期相对于精确值的误差。",
    )
    page.figure(drawing(both, "period"), "The period against the amplitude.", "周期与振幅的关系。")


def _digits(value: float | None, digits: int = 5) -> str | None:
    """With trailing zeros, so that a column lines up."""
    return None if value is None else f"{value:z#.{digits}g}".replace("-", "−", value < 0)
