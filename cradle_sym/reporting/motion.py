"""The page of a run's figures."""

from collections.abc import Callable

from matplotlib.figure import Figure

from cradle_sym.analysis.motion import leading_coordinate
from cradle_sym.analysis.oscillation import spectrum, swings
from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.figures.plot import Result, plot
from cradle_sym.run import Run


def drawing(result: Result, kind: str) -> Callable[[str], Figure]:
    return lambda lang: plot(result, kind, lang=lang)


def motion_page(run: Run) -> Derivation:
    page, ball = Derivation("The motion", "运动过程"), leading_coordinate(run) + 1
    page.figure(drawing(run, "angles"), "The angles in time.", "摆角随时间的变化。")
    page.figure(
        drawing(run, "energy"),
        "The energy, where it went, and what the ledger fails to account for.",
        "能量、各项损失以及收支的残差。",
    )
    page.figure(
        drawing(run, "phase"), "Phase portrait: rate against angle.", "相图：角速度与摆角的关系。"
    )
    if (peak := spectrum(run).peak) is not None:
        page.figure(
            drawing(run, "spectrum"),
            f"The spectrum of ball {ball}, with its peak at {{peak}}.",
            f"第 {ball} 个球的频谱，峰值位于 {{peak}}。",
            peak=with_unit(peak, "Hz", 3),
        )
    if (period := swings(run).period) is not None:
        page.figure(
            drawing(run, "peaks"),
            f"The peaks of the swings, which for ball {ball} are {{period}} apart on average.",
            f"各次摆动的峰值；第 {ball} 个球的峰值平均间隔 {{period}}。",
            period=with_unit(period, "s", 4),
        )
    return page
