"""A fit as a lab report has it: the data, the method, the table and the figure."""

from typing import Any

import sympy as sp
from sympy.core.symbol import Str

from cradle_sym.documents.notation import Uncertain, with_unit
from cradle_sym.documents.steps import Derivation, Text
from cradle_sym.figures.plot import plot
from cradle_sym.fits.estimate import Estimate, rounded
from cradle_sym.fits.results import Fit, ModelFit
from cradle_sym.reporting.contents import Contents


def model_fit_contents(fit: ModelFit) -> Contents:
    page = Derivation("Method and results", "方法与结果")
    page.say(
        "The model is integrated with its impacts. The parameters in the table and the starting "
        "state are chosen to make the sum of the squared residuals least.",
        "对模型（含碰撞）作数值积分，调整表中的参数和初始状态，使残差平方和最小。",
    )
    say_uncertainty(page)
    rows = [(name, estimate_cell(value)) for name, value in fit.parameters.items()]
    header = [("Parameter", "参数"), ("Value (SI)", "数值（国际单位制）")]
    page.table(header, rows, "The fitted parameters.", "拟合得到的参数。")
    page.say(
        "The root mean square of the residuals is {rms}.",
        "残差的均方根为 {rms}。",
        rms=sp.Float(f"{fit.rms:.2g}", 2),
    )
    add_warnings_and_figure(page, fit, "The recording, the fit and its residuals.")
    return Contents(("A model fitted to a recording", "实测数据的模型拟合"), [data_page(fit), page])


def data_page(fit: Fit) -> Derivation:
    page = Derivation("The recording", "实验数据")
    english, chinese = zip(*fit.notes.reading, strict=True)
    page.steps.append(Text(" ".join(english), "".join(chinese)))  # braces in it stay text
    first, last = (with_unit(float(time), "s", 6) for time in fit.t[[0, -1]])
    page.say(
        f"The fit uses {len(fit.t):,} rows, from {{first}} to {{last}}.",
        f"参与拟合的数据共 {len(fit.t)} 行，从 {{first}} 到 {{last}}。",
        first=first,
        last=last,
    )
    return page


def say_uncertainty(page: Derivation) -> None:
    page.say(
        "Each uncertainty is one standard deviation. Neighbouring residuals are not independent, "
        "so an autoregressive process is fitted to them, and its covariance is carried through "
        "the fit to each value. Errors of the clock and of the calibration are not included.",
        "各不确定度均为一倍标准差。相邻的残差并不独立，因此用自回归过程描述残差，"
        "再把它的协方差经由拟合传递到各个量。其中不含计时和标定的系统误差。",
    )


def add_warnings_and_figure(page: Derivation, fit: Fit, caption: str) -> None:
    page.steps += [Text(f"Warning: {en}", f"注意：{zh}") for en, zh in fit.notes.warnings]
    page.figure(lambda lang: plot(fit, lang=lang), caption, "实测数据、拟合曲线及残差。")


def estimate_cell(estimate: Estimate | None) -> Any:
    return None if estimate is None else uncertain(estimate, False)


def uncertain(estimate: Estimate, before_unit: bool) -> Any:
    value, error, power = rounded(estimate)
    return Uncertain(Str(value), Str(error), sp.Integer(power), sp.Integer(before_unit))
