"""A pendulum's fit as a lab report has it: the data, the method, the table and the figure."""

from typing import Any

import sympy as sp

from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.models.cradle.swing_fit.results import PendulumFit
from cradle_sym.reporting.contents import Contents
from cradle_sym.reporting.fits import (
    add_warnings_and_figure,
    data_page,
    estimate_cell,
    say_uncertainty,
    uncertain,
)
from cradle_sym.symbolic.discovery import load_topic

SYMBOLS = {  # of each quantity, by its name in the derivations
    "period": "T0",
    "damping": "c",
    "drag": "k",
    "pivot_friction": "f",
    "gravity": "g",
    "effective_length": "L",
    "decay_time": "tau",
    "quality": "Q",
    "mean_decay_time": "tau",
    "mean_quality": "Q",
}


def pendulum_contents(fit: PendulumFit) -> Contents:
    title = ("A pendulum fitted to a measured swing", "单摆实测摆动的拟合")
    return Contents(title, [data_page(fit), _method_page(fit), _results_page(fit)])


def _method_page(fit: PendulumFit) -> Derivation:
    pendulum, linear, swing = map(load_topic, ("pendulum", "linear_pendulum", "measured_swing"))
    page = Derivation("Method", "方法")
    symbols = _symbols(fit)
    page.borrow(pendulum, *(symbols[name] for name in ("theta", "c", "k")))
    page.borrow(swing, *(symbols[name] for name in ("T0", "g", "L", "tau", "Q", "E1", "E2", "t_r")))
    frequency = page.symbol("omega_0", "natural angular frequency", "固有角频率", "rad/s")
    page.section("The two models", "两个模型")
    page.say(
        "With the natural frequency {definition}, the nonlinear pendulum obeys",
        "记固有角频率 {definition}，非线性单摆满足",
        definition=sp.Eq(frequency, 2 * sp.pi / symbols["T0"]),
    )
    (inertia,) = sp.solve(linear["natural_frequency"] - frequency, symbols["I"])

    def show_motion(name: str, topic: Derivation) -> None:
        left, right = topic.equations["angular_acceleration"].sides
        page.result(name, left - right.subs(symbols["I"], inertia), 0)

    if dry := fit.model.has_friction:
        page.borrow(rubbing := load_topic("pivot_friction"), symbols["f"])
        show_motion("nonlinear", rubbing)
        page.say(
            "while it moves. It stays at a turning point where {f} can hold it. At small angles "
            "and without that friction, this becomes the linear model",
            "若在转折点处 {f} 足以抵消重力的作用，摆就停在那里。"
            "小角度且不计干摩擦时，它化为线性模型",
        )
    else:
        show_motion("nonlinear", pendulum)
        page.say("and at small angles this becomes the linear model", "小角度时它化为线性模型")
    show_motion("linear", linear)
    page.section("The fit", "拟合")
    measured = ("rate", "角速度") if fit.gyroscope else ("angle", "角度")
    page.say(
        f"Each model is integrated numerically, and a constant offset is added to its "
        f"{measured[0]}. Its period, its losses, its starting angle and rate and the offset are "
        "chosen to make the sum of the squared residuals least; no loss may be negative.",
        f"对每个模型作数值积分，并在{measured[1]}上加一个恒定的零点偏移。"
        "调整周期、损耗系数、初始角度、初始角速度和零点偏移，使残差平方和最小；损耗系数不取负值。",
    )
    say_uncertainty(page)
    if fit.pivot_friction.error and not dry:
        page.say(
            "The data do not call for dry friction at the pivot, so it is set to zero. The "
            "uncertainties allow for as much of it as could have gone unseen.",
            "数据不足以表明悬点处有干摩擦，故取其为零。各不确定度已计入可能未被察觉的干摩擦。",
        )
    elif dry and not fit.pivot_friction.error:
        page.say("The dry friction was given, and not fitted.", "干摩擦系数为给定值，未参与拟合。")
    page.section("Derived quantities", "导出量")
    _say_length(page, fit)
    name = "gravity" if fit.gravity else "effective_length"
    page.show(name, *swing.equations[name].sides)
    for name, english, chinese in (
        ("decay_time", "At small amplitude the decay time is", "小振幅时的衰减时间为"),
        (
            "mean_decay_time",
            "Over the recording, the fitted motion's first and last energy give the mean",
            "对整段记录，由拟合运动的始末能量得到平均衰减时间",
        ),
        ("quality_factor", "Either gives a quality factor,", "二者各对应一个品质因数"),
    ):
        page.say(english, chinese)
        page.show(name, swing.equations[name].sides[0], swing[name])
    return page


def _say_length(page: Derivation, fit: PendulumFit) -> None:
    if length := fit.given_length:
        page.say(
            "For a point bob of the measured length {length}, the period gives",
            "把摆球看作质点，实测摆长为 {length}，由周期得到",
            length=with_unit(uncertain(length, True) if length.error else length.value, "m", 6),
        )
    else:
        page.say(
            "With {given}, the period gives the effective length",
            "取 {given}，由周期得到等效摆长",
            given=sp.Eq(
                _symbols(fit)["g"], with_unit(fit.model.gravity, "m/s²", 6), evaluate=False
            ),
        )


def _results_page(fit: PendulumFit) -> Derivation:
    page, symbols, rms = Derivation("Results", "结果"), _symbols(fit), fit.residual_sizes()
    rows: list[list[Any]] = [
        [
            (quantity.en[0].upper() + quantity.en[1:], quantity.zh),
            symbols.get(SYMBOLS.get(name, ""), ""),
            quantity.unit,
            estimate_cell(nonlinear),
            estimate_cell(linear),
        ]
        for name, quantity, nonlinear, linear in fit.quantities()
    ]
    misfits = [sp.Float(f"{value:.2g}", 2) for value in rms.values()]
    rows.append([("Residuals (rms)", "残差的均方根"), "", fit.unit, *misfits])
    header = [("Quantity", "物理量"), "", ("Unit", "单位")]
    header += [("Nonlinear", "非线性模型"), ("Linear", "线性模型")]
    page.table(header, rows, "The fitted values, and what follows.", "拟合结果及导出量。")
    ratio = rms["linear"] / rms["nonlinear"] if rms["nonlinear"] else 1.0
    if abs(ratio - 1) < 0.05:
        page.say("The two models fit about equally well.", "两个模型的拟合效果大致相同。")
    else:
        times = f"{float(f'{ratio:.2g}'):g}"
        page.say(
            f"The linear model leaves residuals {times} times those of the nonlinear one.",
            f"线性模型的残差是非线性模型的 {times} 倍。",
        )
    add_warnings_and_figure(page, fit, "The recording, both fits and their residuals.")
    return page


def _symbols(fit: PendulumFit) -> dict[str, Any]:
    dry = ["pivot_friction"] * fit.model.has_friction
    pages = map(load_topic, (*dry, "pendulum", "measured_swing"))
    return {row.name: symbol for page in pages for symbol, row in page.quantities.items()}
