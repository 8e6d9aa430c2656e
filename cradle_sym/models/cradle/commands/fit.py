"""`cradle-sym fit`."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cradle_sym.cli import output
from cradle_sym.cli.options import Json, given, number_flag
from cradle_sym.cli.report import Lang, Title
from cradle_sym.errors import InputError
from cradle_sym.files import note_input
from cradle_sym.language import checked_language, figure_fonts
from cradle_sym.text.values import converted

if TYPE_CHECKING:
    from cradle_sym.fits.estimate import Estimate
    from cradle_sym.models.cradle.swing_fit.results import PendulumFit

DOCUMENTS, FIGURES = (".pdf", ".tex", ".md", ".html", ".docx"), (".png", ".svg")
UNITS = {
    "length": "m",
    "length_error": "m",
    "gravity": "m/s^2",
    "pivot_friction": "rad/s^2",
    "start": "s",
    "end": "s",
    "fps": "",
    "counts": "",
}

Data = Annotated[
    Path,
    typer.Argument(
        metavar="DATA",
        help="An angle, x and y, or a gyroscope's rate, with times or with --fps.",
        show_default=False,
    ),
]
Out = Annotated[
    list[Path] | None,
    typer.Option(
        "--out",
        "-o",
        metavar="FILE",
        help="A report (.pdf, .tex, .md, .html, .docx), the figure (.png, .svg) or the curves "
        "(.csv). Repeat it for several.",
    ),
]
Text = str | None


def _flag(metavar: str, meaning: str, panel: str = "Reading, where the file leaves doubt") -> Any:
    return typer.Option(metavar=metavar, help=meaning, rich_help_panel=panel)


def _setting(meaning: str) -> Any:
    return _flag("X", meaning, "The pendulum")


def fit(
    data: Data,
    out: Out = None,
    lang: Lang = "en",
    title: Title = None,
    json: Json = False,
    length: Annotated[Text, _setting("From pivot to centre, in m. The fit then gives g.")] = None,
    length_error: Annotated[Text, _setting("Its uncertainty, in m.")] = None,
    gravity: Annotated[Text, _setting("For the effective length. (default 9.81)")] = None,
    pivot_friction: Annotated[Text, _setting("In rad/s^2, if known. (default: fitted)")] = None,
    start: Annotated[Text, _setting("Fit from this time, in s. (default: the release)")] = None,
    end: Annotated[Text, _setting("Fit up to this time, in s.")] = None,
    columns: Annotated[Text, _flag("T,A[,B]", "By name, or by number from 1. Time first.")] = None,
    measured: Annotated[Text, _flag("WORD", "What they hold: angle, position or rate.")] = None,
    angle_unit: Annotated[Text, _flag("UNIT", "deg, rad or rev; add /s for a rate.")] = None,
    counts: Annotated[Text, _flag("N", "An encoder's counts in a whole turn.")] = None,
    time_unit: Annotated[Text, _flag("UNIT", "Such as s or ms.")] = None,
    fps: Annotated[Text, _flag("X", "Rows or frames a second, if there are no times.")] = None,
    pivot: Annotated[Text, _flag("X,Y", "For x and y on an arc too flat to show it.")] = None,
    decimal: Annotated[Text, _flag("WORD", "The decimal sign: point or comma.")] = None,
    sheet: Annotated[Text, _flag("NAME", "Which sheet, or which run of several.")] = None,
) -> None:
    """Fit the nonlinear and the linear pendulum to a measured swing.

    For example: cradle-sym fit swing.csv --length 0.8 -o report.pdf
    """
    settings = {"length": length, "length_error": length_error, "gravity": gravity}
    settings |= {"start": start, "end": end, "fps": fps, "counts": counts}
    settings["pivot_friction"] = pivot_friction
    options: dict[str, Any] = {
        name: converted(number_flag(f"--{name.replace('_', '-')}", UNITS[name]), text)
        for name, text in given(settings).items()
    }
    options |= {"columns": columns, "angle_unit": angle_unit, "time_unit": time_unit}
    lang = checked_language(lang)
    note_input(output.expanded(data))  # before it is read, so that a clash is refused at once
    paths = [_checked_output(path, lang) for path in out or ()]

    from cradle_sym.fits.fit import fit

    result = fit(data, **options, measured=measured, pivot=pivot, decimal=decimal, sheet=sheet)
    if not json:
        print(_summary(result), flush=True)
    output.print_warnings(result.warnings)
    with output.printing_warnings():
        written = [each for path in paths for each in _write(result, path, lang, title)]
    if written:
        output.print_written(written)
    if json:
        output.print_json(result.summary())


def _checked_output(path: Path, lang: str) -> Path:
    path, kind = output.output_file(path), path.suffix.lower()
    if kind not in (endings := (*DOCUMENTS, *FIGURES, ".csv")):
        raise InputError(f"cannot write {path}. End the name in one of {', '.join(endings)}.")
    if kind in DOCUMENTS:
        from cradle_sym.documents.export import preflight

        preflight(path, lang, figures=True)
    elif kind in FIGURES:
        figure_fonts(lang)
    return path


def _write(result: "PendulumFit", path: Path, lang: str, title: str | None) -> list[Path]:
    if path.suffix.lower() in DOCUMENTS:
        from cradle_sym.reporting.document import report

        return report(result, path, lang=lang, title=title)
    if path.suffix.lower() in FIGURES:
        from cradle_sym.figures.image_files import save_figure
        from cradle_sym.figures.plot import plot

        save_figure(plot(result, lang=lang), path)
    else:
        result.to_csv(path)
    return [path]


def _summary(result: "PendulumFit") -> str:
    fitted = f"Fitted {len(result.t):,} rows, from {result.t[0]:.6g} to {result.t[-1]:.6g} s."
    lines = [
        textwrap.fill(line, 100, subsequent_indent="  ", break_on_hyphens=False)
        for line in (*result.reading, fitted)
    ]
    rows = [["", "nonlinear", "linear"]]
    for name, quantity, nonlinear, linear in result.quantities():
        unit = quantity.unit.replace("²", "^2")
        if name == "effective_length":
            unit += f", for g = {result.model.gravity:g}"
        label = f"{quantity.en} ({unit})" if unit else quantity.en
        rows.append([label, _written(nonlinear) or "not determined", _written(linear)])
    rows.append(
        [
            f"residuals, rms ({result.unit})",
            *(f"{x:#.2g}" for x in result.residual_sizes().values()),
        ]
    )
    widths = [max(map(len, column)) + 3 for column in zip(*rows, strict=True)]
    table = ["".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([*lines, "", *table, "", "Each uncertainty is one standard deviation."])


def _written(estimate: "Estimate | None") -> str:
    return "" if estimate is None else str(estimate).replace("±", "+/-")
