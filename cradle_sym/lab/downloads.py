"""The files that the page offers. Each is what the command line would write for the scenario."""

import io
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from cradle_sym.analysis.comparison import compare
from cradle_sym.checks import choice
from cradle_sym.errors import InputError
from cradle_sym.figures import image_files
from cradle_sym.lab.drafts import Draft
from cradle_sym.lab.limits import MOST_SAVED
from cradle_sym.lab.request import Attachment, Request
from cradle_sym.scenario.scenario import Scenario
from cradle_sym.schedule import default_sample

DOCUMENTS = ("html", "pdf", "docx", "tex", "md")


def download(draft: Draft, request: Request) -> Attachment:
    """`what` is one of the words here, or else a kind of plot. A name is only an ending."""
    scenario, what, lang = draft.scenario, request.what, request.lang
    if what == "scenario":
        return draft.as_file()
    if what == "derivation":
        return derivation(scenario, lang, choice("format", request.format, DOCUMENTS))
    _refuse_too_large(scenario)
    if what == "trajectory":
        return _written(what, "csv", scenario.run().to_csv)
    if what == "impacts":
        return _written(what, "csv", scenario.run().impacts_to_csv)
    if what == "report":
        from cradle_sym.reporting.document import report

        kind = choice("format", request.format, DOCUMENTS)
        return _written(what, kind, lambda path: report(scenario, path, lang=lang))
    return _figure(scenario, what, lang, choice("format", request.format, image_files.FORMATS))


def derivation(scenario: Scenario, lang: str, kind: str) -> Attachment:
    return _written("derivation", kind, scenario.model.derivation(lang).save)


def _figure(scenario: Scenario, what: str, lang: str, kind: str) -> Attachment:
    from matplotlib import pyplot

    from cradle_sym.figures.catalogue import figures_of
    from cradle_sym.figures.plot import plot

    what = choice("what", what, [*figures_of(scenario.model.kind).of_run, "comparison"])
    if what == "comparison":
        exact = scenario.for_comparing()
        figure = plot(compare(exact.model, exact.q0, exact.v0, **exact.options()), lang=lang)
    else:
        figure = plot(scenario.run(), what, lang=lang)
    try:
        return _written(what, kind, lambda path: image_files.save_figure(figure, path))
    finally:
        pyplot.close(figure)


def _refuse_too_large(scenario: Scenario) -> None:
    rows = scenario.span / (scenario.sample or default_sample(scenario.span))
    if (values := rows * len(scenario.model.labels)) > MOST_SAVED:
        raise InputError(
            f"the run has {values:.3g} values, but the lab's limit is {MOST_SAVED:,}. Give a "
            "larger sample, or download the scenario and use the command line."
        )


def _written(stem: str, kind: str, write: Callable[[Path], object]) -> Attachment:
    """A document with its figures beside it comes as one archive."""
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, f"{stem}.{kind}"))
        files = sorted(one for one in Path(folder).rglob("*") if one.is_file())
        if files == [path]:
            return Attachment(f"-{path.name}", path.read_bytes())
        with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for one in files:
                archive.write(one, one.relative_to(folder))
        return Attachment(f"-{stem}.zip", content.getvalue())
