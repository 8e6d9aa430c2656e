"""Arguments that several commands share, among them a flag for each scenario key that has one."""

import inspect
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from cradle_sym.errors import InputError
from cradle_sym.scenario.form import Form, forms_with_flags
from cradle_sym.scenario.template import written
from cradle_sym.schema import Parameter, Shape

Command = TypeVar("Command", bound=Callable[..., None])

File = Annotated[
    Path | None,
    typer.Argument(
        metavar="FILE",
        help="A scenario file, or a Python script that makes a run. Flags win over it. "
        "Without one, the default scenario.",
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

Set = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        help="Set any parameter of any model, or any key of a scenario. Repeat it for several.",
        show_default=False,
    ),
]

METAVARS = {"word": "WORD", "list": "X,X,...", "each": "X[,X...]"}


def scenario_flags(
    names: Collection[str] | None = None, forms: Sequence[Form[Any]] = (), **notes: str
) -> Callable[[Command], Command]:
    """Give a command one flag for each key of `forms`, or for those in `names`.

    They arrive as text in its `**flags`; see `given`. `notes` replace a key's own help.
    """

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        parameters = {
            name: parameter
            for name, parameter in signature.parameters.items()
            if parameter.kind is not parameter.VAR_KEYWORD
        }
        uses: dict[str, list[tuple[str, str, Parameter]]] = {}
        for form in forms or forms_with_flags():
            for name, address in form.addresses.items():
                uses.setdefault(name, []).append((form.name, address[0], form.key(address)))
        for name, ((_, table, key), *others) in uses.items():
            if name not in parameters and (names is None or name in names):
                shared = {kind: other for kind, _, other in others if other is not key}
                parameters[name] = _flag(table, key, notes.get(name, key.note), shared)
        vars(command)["__signature__"] = signature.replace(parameters=list(parameters.values()))
        command.__annotations__ = {name: one.annotation for name, one in parameters.items()}
        return command

    return decorate


def given(flags: dict[str, Any], assignments: list[str] | None = None) -> dict[str, Any]:
    """The flags that the user typed, and what --set says."""
    typed = {name: value for name, value in flags.items() if value is not None}
    for name, value in assigned("--set", assignments or [], "such as --set length=25cm").items():
        if name.replace("-", "_") in typed:
            raise InputError(f"{name} is given by --set and by its own flag. Keep one of them.")
        typed[name] = value
    return typed


def assigned(flag: str, words: list[str], example: str) -> dict[str, str]:
    """The text of each NAME=VALUE, by its name."""
    values: dict[str, str] = {}
    for word in words:
        name, _, text = (part.strip() for part in word.replace("＝", "=").partition("="))
        if not name or not text:
            raise InputError(f"{flag} is {word!r}, but must be a name, = and a value, {example}.")
        if name in values:
            raise InputError(f"{name} is given twice to {flag}. Give it once.")
        values[name] = text
    return values


def _flag(
    table: str, key: Parameter, meaning: str, shared: dict[str, Parameter]
) -> inspect.Parameter:
    own = key.default is not None and "if left out" not in meaning
    default = written(key.default).strip('[]"') if own else ""
    notes = [f"in {key.unit}"] * bool(key.unit) + [f"default {default}"] * bool(default)
    for kind, other in shared.items():
        notes.append(f"with a {kind} {'none' if other.default is None else written(other.default)}")
    option = typer.Option(
        f"--{key.name.replace('_', '-')}",
        metavar=METAVARS.get(key.shape, "X"),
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


def number_flag(name: str, unit: str, shape: Shape = "number") -> Parameter:
    """For a command's own flag, whose text `converted` then reads."""
    return Parameter((name, name), unit=unit, name=name, shape=shape)
