"""`cradle-sym collide`."""

from typing import Annotated, Any

import typer

from cradle_sym.checks import Faults, choice
from cradle_sym.cli import output
from cradle_sym.cli.options import Json, given, scenario_flags
from cradle_sym.models.cradle_checks import CHOICES
from cradle_sym.scenario.keys import KEYS, Key
from cradle_sym.scenario.values import converted

LAWS = CHOICES["contact"]
COLLISION_KEYS = (
    "mass", "radius", "restitution", "contact", "youngs_modulus", "poisson", "stiffness",
)  # fmt: skip
VELOCITIES = Key("velocities", "list", "m/s", "One per ball, in m/s, positive to the right.")


@scenario_flags(COLLISION_KEYS, contact=f"{', '.join(LAWS)}, or all side by side")
def collide(
    velocities: Annotated[str, typer.Option(metavar="X,X,...", help=VELOCITIES.meaning)],
    json: Json = False,
    **flags: Any,
) -> None:
    """Work out one collision in a row of touching balls, without any swinging.

    For example: cradle-sym collide --velocities 1,0,0 --mass 2,1,1 --restitution 0.9
    """
    faults = Faults()
    before: Any = faults.check(converted, VELOCITIES, velocities)
    keys: dict[str, Any] = {
        name: faults.check(converted, KEYS["cradle", name], text)
        for name, text in given(flags).items()
    }
    default = KEYS["cradle", "contact"].default
    law: Any = faults.check(choice, "contact", keys.pop("contact", default), (*LAWS, "all"))
    faults.raise_any()

    from cradle_sym.models import collision

    laws = LAWS if law == "all" else (law,)
    results = {name: collision.collide(before, contact=name, **keys) for name in laws}
    if not json:
        print(_summary(before, results), flush=True)
    elif law == "all":
        output.print_json({"laws": {name: result.summary() for name, result in results.items()}})
    else:
        output.print_json(results[law].summary())
    for name, result in results.items():
        output.print_warnings(f"{name}: {warning}" for warning in result.warnings)


def _summary(before: tuple[float, ...], results: dict[str, Any]) -> str:
    after = {law if len(results) > 1 else "after": one.velocities for law, one in results.items()}
    rows = [
        [law, f"{result.energy_lost:z.5g}", f"{result.transfer_ratio:z.2%}"]
        for law, result in results.items()
    ]
    return f"Velocities (m/s)\n{output.ball_table({'before': before} | after)}\n\n" + output.table(
        ["law", "energy lost (J)", "last ball's share of the energy"], rows
    )
