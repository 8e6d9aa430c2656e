"""Writes the report of a scenario, a run, a comparison or a fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cradle_sym import kinds
from cradle_sym.analysis.comparison import Comparison
from cradle_sym.checks import shown
from cradle_sym.documents.export import Date, Document, checked_front, pages_of, preflight
from cradle_sym.documents.steps import Derivation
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
    author: str | None = None,
    date: Date = None,
    sections: str | Sequence[str] = (),
    without: str | Sequence[str] = (),
    contents: bool | None = None,
    add: Any = (),
) -> list[Path]:
    """Run a scenario, and write its parameters, derivations, results and figures as one document.

    Args:
        scenario: What `load` returns, a run or a comparison. Of a fit or of an answer such as
            `drum_steady` gives, it writes the method and results.
        path: Ends in .pdf, .tex, .md, .html or .docx.
        lang: "en" or "zh".
        title: Plain text, in place of the usual title.
        author, date: Plain text under the title.
        sections, without: Only these sections or pages, or all but these, by their headings.
        contents: Whether to list the contents. By default a long document does.
        add: Further pages for the end: a `Topic`, a derivation, or a list of them.

    Returns:
        The files written: the document, then for .tex and .md the figures in a folder beside it.
    """
    front = {"title": title, "author": author, "date": date, "contents": contents}
    request = Request(path, lang, front, sections, without, _pages(add))
    if isinstance(scenario, Comparison):
        return request.of_scenario(ModelScenario.of_run(scenario.nonlinear), scenario)[0]
    if isinstance(scenario, Run):
        scenario = ModelScenario.of_run(scenario)
    if isinstance(scenario, Scenario):
        return request.of_scenario(scenario)[0]
    contents_of = model_fit_contents if isinstance(scenario, ModelFit) else _own_report(scenario)
    return request.write(contents_of(scenario))


@dataclass(frozen=True)
class Request:
    """How a report is to be written. What can be refused is, before any long work."""

    path: PathLike
    lang: str
    front: dict[str, Any]  # the title and the like, as `Document.save` takes them
    sections: str | Sequence[str]
    without: str | Sequence[str]
    added: Sequence[Derivation]

    def __post_init__(self) -> None:
        checked_front(**self.front)
        preflight(self.path, self.lang, figures=True)

    def of_scenario(
        self, scenario: Scenario, compared: Comparison | None = None
    ) -> tuple[list[Path], Run]:
        own = report_of(scenario, compared)
        return self.write(own.contents()), own.run

    def write(self, contents: Contents) -> list[Path]:
        document = Document([*contents.pages, *self.added], contents.title, self.lang)
        if self.sections or self.without:
            only = [self.sections] if isinstance(self.sections, str) else self.sections
            document = document.select(*only, without=self.without)
        return document.save(self.path, **self.front)


def report_of(scenario: Scenario, compared: Comparison | None = None) -> Report:
    return kinds.part(scenario.model.kind, "report", Report)(scenario, scenario.run(), compared)


def _pages(add: Any) -> list[Derivation]:
    pages = []
    for item in add if isinstance(add, list | tuple) else [add]:
        if (own := pages_of(item)) is None:
            raise InputError(f"add holds {shown(item)}, but takes a Topic or a derivation.")
        pages += own
    return pages


def _own_report(result: Any) -> Callable[[Any], Contents]:
    for kind in kinds.KINDS:
        if contents := kinds.part(kind, "report", Report).of_results.get(type(result)):
            return contents
    raise InputError(
        f"scenario is {shown(result)}, but must be a scenario, as from load('desk.toml'), a run, "
        "or the result of compare(), fit(), drum_steady() or drum_correct()."
    )
