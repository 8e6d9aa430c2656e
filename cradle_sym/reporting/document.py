"""Writes the report of a scenario or of a fit."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from cradle_sym.checks import shown
from cradle_sym.documents.export import Document, preflight
from cradle_sym.documents.steps import Derivation
from cradle_sym.errors import InputError
from cradle_sym.files import PathLike
from cradle_sym.fits.results import ModelFit, PendulumFit
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.report.balances import balances_page
from cradle_sym.models.cradle.report.collisions import colliding_pages
from cradle_sym.models.cradle.report.setting import setting_page
from cradle_sym.models.cradle.report.swings import swinging_pages
from cradle_sym.models.drum.model import Drum
from cradle_sym.models.drum.report import drum_pages
from cradle_sym.reporting.comparison import comparison_page
from cradle_sym.reporting.fits import model_pages, pendulum_pages
from cradle_sym.reporting.motion import motion_page
from cradle_sym.run import Run
from cradle_sym.scenario.scenario import Scenario


class Contents(NamedTuple):
    title: tuple[str, str]
    pages: list[Derivation]


def _cradle_contents(scenario: Scenario, run: Run) -> Contents:
    balls = run.model.balls
    title = (f"Newton's cradle with {balls:,} balls", f"{balls} 个球的牛顿摆")
    pages = [
        setting_page(run),
        *swinging_pages(run),
        *colliding_pages(run),
        balances_page(run),
        motion_page(run),
        comparison_page(scenario, run),
    ]
    return Contents(title if balls > 1 else ("A pendulum", "单摆"), pages)


def _drum_contents(scenario: Scenario, run: Run) -> Contents:
    players = run.model.players
    title = (f"The concentric drum with {players:,} players", f"{players} 人的同心鼓")
    return Contents(title, drum_pages(run))


def _fit_contents(fit: PendulumFit | ModelFit) -> Contents:
    if isinstance(fit, PendulumFit):
        title = ("A pendulum fitted to a measured swing", "单摆实测摆动的拟合")
        return Contents(title, pendulum_pages(fit))
    return Contents(("A model fitted to a recording", "实测数据的模型拟合"), model_pages(fit))


CONTENTS: dict[type, Callable[[Scenario, Run], Contents]] = {
    Cradle: _cradle_contents,
    Drum: _drum_contents,
}


def report(
    scenario: Scenario | PendulumFit | ModelFit,
    path: PathLike,
    *,
    lang: str = "en",
    title: str | None = None,
) -> list[Path]:
    """Run a scenario, and write its parameters, derivations, results and figures as one document.

    Args:
        scenario: What `load` returns. For what `fit` returns, it writes the method and results.
        path: Ends in .pdf, .tex, .md, .html or .docx.
        lang: "en" or "zh".
        title: Plain text, in place of the usual title.

    Returns:
        The files written: the document, then for .tex and .md the figures in a folder beside it.
    """
    if not isinstance(scenario, PendulumFit | ModelFit):
        return write_report(scenario, path, lang, title)[0]
    _check_request(path, lang, title)
    contents = _fit_contents(scenario)
    return Document(contents.pages, title or contents.title).save(path, lang=lang)


def _check_request(path: PathLike, lang: str, title: Any) -> None:
    if not isinstance(title, str | None):
        raise InputError(f"title is {shown(title)}, but must be text.")
    preflight(path, lang, figures=True)


def write_report(scenario: Any, path: PathLike, lang: str, title: Any) -> tuple[list[Path], Run]:
    if not isinstance(scenario, Scenario):
        raise InputError(
            f"scenario is {shown(scenario)}, but must be a scenario, as from load('desk.toml'), "
            "or the result of fit()."
        )
    _check_request(path, lang, title)
    run = scenario.run()
    contents = CONTENTS[type(scenario.model)](scenario, run)
    return Document(contents.pages, title or contents.title).save(path, lang=lang), run
