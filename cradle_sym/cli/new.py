"""`cradle-sym new`."""

import os
import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from cradle_sym import kinds
from cradle_sym.checks import choice, listed
from cradle_sym.cli.options import Set, given, scenario_flags
from cradle_sym.cli.output import expanded
from cradle_sym.errors import InputError
from cradle_sym.files import write_text
from cradle_sym.scenario.form import standard
from cradle_sym.scenario.loader import new_scenario
from cradle_sym.scenario.template import template


@scenario_flags()
def new(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")] = Path(
        "scenario.toml"
    ),
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    kind: Annotated[
        str | None, typer.Option(metavar="WORD", help=f"Of model: {listed(kinds.KINDS, 'or')}.")
    ] = None,
    changes: Set = None,
    **flags: Any,
) -> None:
    """Write a commented scenario file to start from. Flags set its values.

    For example: cradle-sym new desk.toml --balls 7, or cradle-sym new mine.toml --kind system
    """
    kind = None if kind is None else choice("--kind", standard(kind), list(kinds.KINDS))
    text = template(new_scenario(kind, given(flags, changes)))
    file = expanded(file)
    if not force and os.path.isfile(file):  # noqa: PTH113 (Path's own can raise)
        raise InputError(f"{file} already exists. Give another name, or --force to replace it.")
    write_text(file, text)
    name = f'"{file}"' if os.name == "nt" else shlex.quote(str(file))
    print(f"Wrote {file}. Edit it, then: cradle-sym run {name}")
