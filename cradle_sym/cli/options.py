"""Arguments that several commands share, among them a flag for every scenario key."""

import inspect
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from cradle_sym.scenario.keys import KEYS, Key
from cradle_sym.scenario.template import written

Command = TypeVar("Command", bound=Callable[..., None])

File = Annotated[
    Path | None,
    typer.Argument(
        metavar="FILE",
        help="A scenario file; flags win over it. Without one, the default cradle.",
        show_default=False,
    ),
]
Json = Annotated[
    bool, typer.Option("--json", help="Print one JSON object, in SI units and radians.")
]
Out = Annotated[
    Path | None,
    typer.Option(
        "--out", "-o", metavar="DIR", help="Write CSV tables and a figure to this folder."
    ),
]

METAVARS = {"number": "X", "word": "WORD", "list": "X,X,...", "each": "X[,X...]"}


def scenario_flags(
    names: Collection[str] | None = None, **meanings: str
) -> Callable[[Command], Command]:
    """Give a command one flag for each scenario key, or for those in `names`.

    They arrive as text in its `**flags`; see `given`. `meanings` replace a key's own help.
    """

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        parameters = {
            name: parameter
            for name, parameter in signature.parameters.items()
            if parameter.kind is not parameter.VAR_KEYWORD
        }
        for (table, name), key in KEYS.items():
            if name not in parameters and (names is None or name in names):
                parameters[name] = _flag(table, key, meanings.get(name, key.meaning))
        vars(command)["__signature__"] = signature.replace(parameters=list(parameters.values()))
        command.__annotations__ = {name: one.annotation for name, one in parameters.items()}
        return command

    return decorate


def given(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags that the user typed."""
    return {name: value for name, value in flags.items() if value is not None}


def _flag(table: str, key: Key, meaning: str) -> inspect.Parameter:
    default = written(key.default).strip('[]"') if key.default is not None else ""
    notes = [f"in {key.unit}"] * bool(key.unit) + [f"default {default}"] * bool(default)
    option = typer.Option(
        f"--{key.name.replace('_', '-')}",
        metavar=METAVARS[key.form],
        help=meaning + (f" ({', '.join(notes)})" if notes else ""),
        show_default=False,
        rich_help_panel=table.capitalize(),
    )
    return inspect.Parameter(
        key.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[str | None, option],
    )
