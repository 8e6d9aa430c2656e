"""`cradle-sym drum steady` and `cradle-sym drum correct`."""

import math
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from cradle_sym.checks import Faults
from cradle_sym.cli.figure_flags import Drawing, Format, Lang, checked_drawing
from cradle_sym.cli.options import Json, Out, given, number_flag, scenario_flags
from cradle_sym.cli.output import (
    output_file,
    print_document,
    print_json,
    print_warnings,
    printing_warnings,
)
from cradle_sym.cli.run import write_run
from cradle_sym.errors import InputError
from cradle_sym.models.drum.answers import correction_summary, steady_summary
from cradle_sym.models.drum.model import Drum
from cradle_sym.scenario.file_scenario import build
from cradle_sym.scenario.form import Form, form_of
from cradle_sym.scenario.loader import read_file
from cradle_sym.text.values import converted

drum = typer.Typer(help="The concentric drum's two design questions.", no_args_is_help=True)

FORM: Form[Any] = form_of(Drum.kind)
KEYS = (
    "players",
    "mass",
    "radius",
    "rope",
    "sag",
    "gravity",
    "ball_mass",
    "restitution",
    "stiffness",
)
UNITS = {"pull": "s", "angle": "deg", "direction": "deg", "force_error": "N", "timing_error": "s"}


def _option(meaning: str, *names: str) -> Any:
    return typer.Option(*names, metavar="X", help=meaning, show_default=False)


File = Annotated[
    Path | None,
    typer.Argument(
        metavar="FILE",
        help="A drum's scenario; flags win over it. Its forces and times are not used.",
        show_default=False,
    ),
]
Height = Annotated[
    str | None, _option("How high the ball is to rise. (in m)", "--height", "--ball-height")
]
DrumHeight = Annotated[str | None, _option("From head to head. (in m, default 0.22)")]
Pull = Annotated[
    str | None, _option("How long the players pull. (in s; if left out, chosen to suit)")
]
Angle = Annotated[str | None, _option("Of the stray ball from the vertical. (in deg, default 1)")]
Direction = Annotated[
    str | None,
    _option("Of its drift, from player 1. (in deg, default a third of the way to player 2)"),
]
ForceError = Annotated[str | None, _option("The error in a force to try. (in N, default 1)")]
TimingError = Annotated[str | None, _option("The error in timing to try. (in s, default 0.01)")]
By = Annotated[
    str, typer.Option(metavar="force|timing", help="In what the players' pulls are to differ.")
]
Report = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="Write the question, its working and its answer: .pdf, .tex, .md, .html or .docx.",
        show_default=False,
    ),
]


@drum.command()
@scenario_flags(KEYS, [FORM])
def steady(
    file: File = None,
    height: Height = None,
    pull: Pull = None,
    drum_height: DrumHeight = None,
    out: Out = None,
    report: Report = None,
    json: Json = False,
    formats: Format = None,
    lang: Lang = "en",
    **flags: Any,
) -> None:
    """The speed, force and timing that keep the ball at a height, by default 0.4 m.

    For example: cradle-sym drum steady --height 0.5 --restitution 0.7
    """
    model = _drum(file, given(flags | {"ball_height": height, "height": drum_height}))
    options, files = _options(pull=pull), _checked_files(out, report, lang, formats)

    from cradle_sym.models.drum.steady_play import drum_steady

    answer = drum_steady(model, **options)
    _finish(answer, None if json else steady_summary(answer), files)


@drum.command()
@scenario_flags(
    KEYS,
    [FORM],
    players="how many; if left out, and without a file, 10",
    rope="from the rim to a hand; if left out, and without a file, 2",
)
def correct(
    file: File = None,
    height: Height = None,
    angle: Angle = None,
    direction: Direction = None,
    pull: Pull = None,
    by: By = "force",
    force_error: ForceError = None,
    timing_error: TimingError = None,
    drum_height: DrumHeight = None,
    out: Out = None,
    report: Report = None,
    json: Json = False,
    formats: Format = None,
    lang: Lang = "en",
    **flags: Any,
) -> None:
    """The forces and timing that send a stray ball straight up; without a file, to 0.6 m.

    For example: cradle-sym drum correct --angle 2 --direction 30
    """
    from cradle_sym.models.drum.correction import drum_correct
    from cradle_sym.models.drum.design import CORRECTION

    usual = {} if file else CORRECTION  # a file means the same drum to every command
    model = _drum(file, usual | given(flags | {"ball_height": height, "height": drum_height}))
    options = _options(
        angle=angle, direction=direction, pull=pull,
        force_error=force_error, timing_error=timing_error,
    )  # fmt: skip
    if not 0 <= options.get("angle", 0) < math.pi / 2:
        raise InputError(f"angle is {angle}, but must be at least 0 and below 90 degrees.")
    files = _checked_files(out, report, lang, formats)
    answer = drum_correct(model, by=by, **options)
    _finish(answer, None if json else correction_summary(answer), files)


def _drum(path: Path | None, flags: dict[str, Any]) -> Drum:
    """The drum of a file, or the default one, with `flags` winning over it."""
    faults = Faults()
    form, settings = (FORM, {}) if path is None else read_file(path, faults)
    if form is not FORM:
        raise InputError(f"{path} has no [drum] table. Give a drum's scenario, or no file.")
    if "players" in flags:  # the file's pulls were for another team
        flags = {"force": 0, "start": 0, **flags}
        settings = {at: one for at, one in settings.items() if at[1] not in ("stop", "period")}
    return build(FORM, settings, flags, faults).model


def _options(**texts: str | None) -> dict[str, Any]:
    """Those that were typed, in SI units and radians."""
    values = {
        name: converted(number_flag(name, UNITS[name]), text) for name, text in given(texts).items()
    }
    return {name: math.radians(x) if UNITS[name] == "deg" else x for name, x in values.items()}


class _Files(NamedTuple):
    drawing: Drawing | None
    document: Path | None
    lang: str


def _checked_files(
    out: Path | None, document: Path | None, lang: str, formats: str | None
) -> _Files:
    """--lang is not in vain if a document alone takes it."""
    drawing = checked_drawing(out, "en" if document and not out else lang, formats)
    if document:
        from cradle_sym.documents.export import preflight

        preflight(document := output_file(document), lang, figures=True)
    return _Files(drawing, document, lang)


def _finish(answer: Any, text: str | None, files: _Files) -> None:
    drawing, document, lang = files
    if text:
        print(text, flush=True)
    print_warnings(answer.warnings)
    if drawing:
        write_run(answer.run, drawing, ["overview", *["forces"] * answer.run.model.soft])
    if document:
        from cradle_sym.reporting.document import report

        with printing_warnings():
            paths = report(answer, document, lang=lang)
        print_document(paths)
    if not text:
        print_json(answer.summary())
