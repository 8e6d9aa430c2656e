"""The list of commands. Each imports its heavy libraries only when it runs."""

from typing import Annotated

import typer

from cradle_sym.cli.animate import animate
from cradle_sym.cli.compare import compare
from cradle_sym.cli.derive import derive
from cradle_sym.cli.new import new
from cradle_sym.cli.regenerate import regenerate
from cradle_sym.cli.report import report
from cradle_sym.cli.run import run
from cradle_sym.cli.sweep import sweep
from cradle_sym.models.cradle.commands.collide import collide
from cradle_sym.models.cradle.commands.fit import fit
from cradle_sym.models.drum.commands import drum

COMMANDS = (run, compare, collide, sweep, fit, animate, report, new, derive, regenerate)

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in COMMANDS:
    app.command()(command)
app.add_typer(drum, name="drum")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"cradle-sym {version('cradle-sym')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _top(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Newton's cradle, from symbolic derivation to fast simulation. Start with: cradle-sym run"""
    if context.invoked_subcommand is None:
        print(context.get_help())
