"""`cradle-sym new`."""

import os
import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from cradle_sym.cli.options import ALL_TABLES, given, scenario_flags
from cradle_sym.cli.output import expanded
from cradle_sym.errors import InputError
from cradle_sym.files import write_text
from cradle_sym.scenario.loader import load_with_flags
from cradle_sym.scenario.template import template


@scenario_flags(tables=ALL_TABLES)
def new(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")] = Path(
        "scenario.toml"
    ),
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    **flags: Any,
) -> None:
    """Write a commented scenario file to start from. Flags set its values.

    For example: cradle-sym new desk.toml --balls 7, or cradle-sym new drum.toml --players 8
    """
    text = template(load_with_flags(None, given(flags)))
    file = expanded(file)
    if not force and os.path.isfile(file):  # noqa: PTH113 (Path's own can raise)
        raise InputError(f"{file} already exists. Give another name, or --force to replace it.")
    write_text(file, text)
    name = f'"{file}"' if os.name == "nt" else shlex.quote(str(file))
    print(f"Wrote {file}. Edit it, then: cradle-sym run {name}")
