"""Writes the report of a scenario, a run or a fit."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from cradle_sym import kinds
from cradle_sym.checks import shown
from cradle_sym.documents.export import Document, preflight
from cradle_sym.errors import InputError
from cradle_sym.files import PathLike
from cradle_sym.fits.results import ModelFit
from cradle_sym.reporting.contents import Contents, Report
from cradle_sym.reporting.fits import model_fit_contents
from cradle_sym.run import Run
from cradle_sym.scenario.scenario import ModelScenario, Scenario


def report(
    scenario: Any,
    path: PathLike,
    *,
    lang: str = "en",
    title: str | None = None,
) -> list[Path]:
    """Run a scenario, and write its parameters, derivations, results and figures as one document.

    Args:
        scenario: What `load` returns, or a run. Of a fit or of an answer such as
            `drum_steady` gives, it writes the method and results.
        path: Ends in .pdf, .tex, .md, .html or .docx.
        lang: "en" or "zh".
        title: Plain text, in place of the usual title.

    Returns:
        The files written: the document, then for .tex and .md the figures in a folder beside it.
    """
    if isinstance(scenario, Run):
        scenario = ModelScenario.of_run(scenario)
    if isinstance(scenario, Scenario):
        return write_report(scenario, path, lang, title)[0]
    contents_of = model_fit_contents if isinstance(scenario, ModelFit) else _own_report(scenario)
    _check_request(path, lang, title)
    contents = contents_of(scenario)
    return Document(contents.pages, title or contents.title).save(path, lang=lang)


def write_report(
    scenario: Scenario, path: PathLike, lang: str, title: Any
) -> tuple[list[Path], Run]:
    _check_request(path, lang, title)
    own = report_of(scenario)
    return Document(own.pages(), title or own.title()).save(path, lang=lang), own.run


def report_of(scenario: Scenario) -> Report:
    return kinds.part(scenario.model.kind, "report", Report)(scenario, scenario.run())


def _own_report(result: Any) -> Callable[[Any], Contents]:
    for kind in kinds.KINDS:
        if contents := kinds.part(kind, "report", Report).of_results.get(type(result)):
            return contents
    raise InputError(
        f"scenario is {shown(result)}, but must be a scenario, as from load('desk.toml'), a run, "
        "or the result of fit(), drum_steady() or drum_correct()."
    )


def _check_request(path: PathLike, lang: str, title: Any) -> None:
    if not isinstance(title, str | None):
        raise InputError(f"title is {shown(title)}, but must be text.")
    preflight(path, lang, figures=True)
