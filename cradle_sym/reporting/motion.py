"""The page of a run's figures."""

from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure

from cradle_sym.analysis.motion import leading_coordinate
from cradle_sym.analysis.oscillation import spectrum, swings
from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.figures.plot import plot
from cradle_sym.reporting.wording import Wording
from cradle_sym.run import Run

MOTION = ("The motion", "运动过程")
ENERGY_CAPTION = (
    "The energy, where it went, and what the ledger fails to account for.",
    "能量、各项损失以及收支的残差。",
)


def drawing(result: Any, kind: str) -> Callable[[str], Figure]:
    return lambda lang: plot(result, kind, lang=lang)


def motion_page(run: Run, words: Wording) -> Derivation:
    page, (en, zh) = Derivation(*MOTION), words.name(leading_coordinate(run))
    page.figure(
        drawing(run, "angles"),
        f"The {words.coordinates[0]} in time.",
        f"{words.coordinates[1]}随时间的变化。",
    )
    page.figure(drawing(run, "energy"), *ENERGY_CAPTION)
    page.figure(drawing(run, "phase"), *words.phase)
    if (peak := spectrum(run).peak) is not None:
        page.figure(
            drawing(run, "spectrum"),
            f"The spectrum of {en}, with its peak at {{peak}}.",
            f"{zh}的频谱，峰值位于 {{peak}}。".lstrip(),
            peak=with_unit(peak, "Hz", 3),
        )
    if (period := swings(run).period) is not None:
        page.figure(
            drawing(run, "peaks"),
            f"The peaks of the swings, which for {en} are {{period}} apart on average.",
            f"各次摆动的峰值；{zh}的峰值平均间隔 {{period}}。",
            period=with_unit(period, "s", 4),
        )
    return page
