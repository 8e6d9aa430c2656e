"""`cradle-sym collide`."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from cradle_sym.checks import Faults, choice
from cradle_sym.cli import output
from cradle_sym.cli.figure_flags import Drawing, Format, Lang, checked_drawing
from cradle_sym.cli.options import Json, Out, given, number_flag, scenario_flags
from cradle_sym.errors import InputError
from cradle_sym.models.cradle.console import ball_table
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.parameters import OF_A_COLLISION
from cradle_sym.scenario.form import form_of
from cradle_sym.text.values import converted

LAWS = tuple(Cradle.schema["contact"].options)
VELOCITIES = "One per ball, in m/s, positive to the right."

ROUNDING = 1e-13  # of the energy: a smaller loss is shown as none


@scenario_flags(
    OF_A_COLLISION, [form_of(Cradle.kind)], contact=f"{', '.join(LAWS)}, or all side by side"
)
def collide(
    velocities: Annotated[str, typer.Option(metavar="X,X,...", help=VELOCITIES)],
    out: Out = None,
    json: Json = False,
    formats: Format = None,
    lang: Lang = "en",
    **flags: Any,
) -> None:
    """Work out one collision in a row of touching balls, without any swinging.

    For example: cradle-sym collide --velocities 1,0,0 --mass 2,1,1 --restitution 0.9
    """
    faults = Faults()
    before: Any = faults.check(converted, number_flag("velocities", "m/s", "list"), velocities)
    keys: dict[str, Any] = {
        name: faults.check(converted, Cradle.schema[name], text)
        for name, text in given(flags).items()
    }
    default = Cradle.schema["contact"].default
    law: Any = faults.check(choice, "contact", keys.pop("contact", default), (*LAWS, "all"))
    faults.raise_any()

    drawing = checked_drawing(out, lang, formats)
    results, refusals = _under_each(LAWS if law == "all" else (law,), before, keys)
    if not json:
        print(_summary(before, results), flush=True)
    output.print_warnings(f"{name} is left out: {why}" for name, why in refusals.items())
    for name, result in results.items():
        output.print_warnings(f"{name}: {warning}" for warning in result.warnings)
    if drawing:
        _write(before, results, drawing)
    if json:  # last, so that a failure leaves standard output empty
        answers = {name: result.summary() for name, result in results.items()}
        output.print_json({"laws": answers, "refused": refusals} if law == "all" else answers[law])


def _under_each(
    laws: Sequence[str], before: Sequence[float], keys: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, str]]:
    """The results of the laws that take this input, and the others' reasons for refusing it."""
    from cradle_sym.models.cradle.analysis import collision

    results, refusals = {}, {}
    for law in laws:
        try:
            results[law] = collision.collide(before, contact=law, **keys)
        except InputError as error:
            refusals[law] = error
    if not results:
        raise refusals[laws[0]]
    return results, {law: str(error) for law, error in refusals.items()}


def _write(before: Sequence[float], results: dict[str, Any], drawing: Drawing) -> None:
    import numpy as np

    from cradle_sym.csv_tables import write_csv
    from cradle_sym.language import figure_language
    from cradle_sym.models.cradle.figures.collision import collision_figure

    path = drawing.folder / "velocities.csv"
    write_csv(
        path,
        ["ball", *(f"{name} (m/s)" for name in ("before", *results))],
        [np.arange(len(before)) + 1, np.array(before), *(r.velocities for r in results.values())],
    )
    with figure_language(drawing.lang):
        figure = collision_figure(results, drawing.lang)
    output.print_written([path, *drawing.save(figure, "collide")])


def _summary(before: tuple[float, ...], results: dict[str, Any]) -> str:
    after = {law if len(results) > 1 else "after": one.velocities for law, one in results.items()}
    rows = [
        [law, f"{_loss(result):z.5g}", f"{result.transfer_ratio:z.2%}"]
        for law, result in results.items()
    ]
    balls = ball_table({"before": before} | after, one_unit=True)
    return f"Velocities (m/s)\n{balls}\n\n" + output.table(
        ["law", "energy lost (J)", "last ball's share of the energy"], rows
    )


def _loss(result: Any) -> float:
    rounding = ROUNDING * result.run.energy.total[0]
    return result.energy_lost if abs(result.energy_lost) > rounding else 0.0
