"""Arguments that several commands share, among them a flag for every scenario key."""

import inspect
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from cradle_sym.scenario.keys import CRADLE_TABLES, DRUM_TABLES, KEYS, Key, flag_name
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

ALL_TABLES = (*CRADLE_TABLES, *DRUM_TABLES)
METAVARS = {"number": "X", "word": "WORD", "list": "X,X,...", "each": "X[,X...]"}


def scenario_flags(
    names: Collection[str] | None = None, tables: Collection[str] = CRADLE_TABLES, **meanings: str
) -> Callable[[Command], Command]:
    """Give a command one flag for each key of `tables`, or for those in `names`.

    They arrive as text in its `**flags`; see `given`. `meanings` replace a key's own help.
    """

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        parameters = {
            name: parameter
            for name, parameter in signature.parameters.items()
            if parameter.kind is not parameter.VAR_KEYWORD
        }
        keys = [(t, key._replace(name=flag_name(t, name))) for (t, name), key in KEYS.items()]
        keys = [(table, key) for table, key in keys if table in tables]
        for table, key in keys:
            if key.name not in parameters and (names is None or key.name in names):
                shared = [other for t, other in keys if other.name == key.name and t != table]
                meaning = meanings.get(key.name, key.meaning)
                parameters[key.name] = _flag(table, key, meaning, shared)
        vars(command)["__signature__"] = signature.replace(parameters=list(parameters.values()))
        command.__annotations__ = {name: one.annotation for name, one in parameters.items()}
        return command

    return decorate


def given(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags that the user typed."""
    return {name: value for name, value in flags.items() if value is not None}


def _flag(table: str, key: Key, meaning: str, shared: list[Key]) -> inspect.Parameter:
    own = key.default is not None and "if left out" not in meaning
    default = written(key.default).strip('[]"') if own else ""
    notes = [f"in {key.unit}"] * bool(key.unit) + [f"default {default}"] * bool(default)
    notes += [f"with a drum {written(other.default)}" for other in shared]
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
