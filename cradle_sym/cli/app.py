"""The list of commands. Each imports its heavy libraries only when it runs."""

from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup
from typer.main import get_command

from cradle_sym import kinds

GENERAL = (
    "run", "compare", "sweep", "animate", "lab", "report", "new", "derive", "init", "regenerate",
)  # fmt: skip
PROJECT = "Use the derivations/ and generated/ of this folder. See: cradle-sym init --help"


class Command(TyperCommand):
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        """`main` has read --project by now, so here it only shows in the help."""
        super().__init__(*arguments, **keywords)
        if self.name != "init":
            self.params.append(_project_option())

    def get_params(self, ctx: Any) -> Any:
        return _with_bare_flags(super().get_params(ctx))


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> Any:
        return _with_bare_flags(super().get_params(ctx))


def _project_option() -> Any:
    """Typer makes its options only from signatures."""
    holder = typer.Typer(add_completion=False)

    @holder.command()
    def hold(project: Annotated[str, typer.Option(metavar="DIR", help=PROJECT)] = "") -> None: ...

    (option,) = get_command(holder).params
    option.expose_value = False
    return option


def _with_bare_flags(parameters: list[Any]) -> list[Any]:
    """Newer Typer shows <bool> beside a flag, as if it took a value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


def application(wanted: str = "") -> typer.Typer:
    """With only the command that is `wanted`, if there is one of that name.

    So `regenerate` needs no model, and works when generated/ is broken.
    """
    places = [f"cradle_sym.cli.{name}:{name}" for name in GENERAL]
    places += [place for kind in kinds.KINDS.values() for place in kind.commands]
    commands = {place.partition(":")[2]: place for place in places}
    app = typer.Typer(
        cls=Group,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_top)
    for name in [wanted] if wanted in commands else commands:
        command = kinds.imported(commands[name])
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, cls=Group)
            for member in command.registered_commands:
                member.cls = Command
        else:
            app.command(name, cls=Command)(command)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"cradle-sym {version('cradle-sym')}")
        raise typer.Exit


def _top(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Mechanics, from symbolic derivation to fast simulation. Start with: cradle-sym run"""
    if context.invoked_subcommand is None:
        print(context.get_help())
