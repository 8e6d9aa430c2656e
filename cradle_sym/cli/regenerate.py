"""The `regenerate` command."""

from pathlib import Path
from typing import Annotated

import typer

from cradle_sym.checks import counted
from cradle_sym.cli.options import Json
from cradle_sym.cli.output import print_json, print_warnings
from cradle_sym.errors import CradleError


def regenerate(
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; print a diff and exit 1 on drift.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Use this folder instead of generated/.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Rebuild generated/ from derivations/."""
    from cradle_sym.symbolic import regeneration

    folder = regeneration.target_folder(out, writing=not check)
    if check:
        _check(folder, as_json, "cradle-sym regenerate" + (f" --out {out}" if out else ""))
        return
    written, removed = regeneration.write(regeneration.build(), folder)
    if as_json:
        print_json({"folder": str(folder), "written": written, "removed": removed})
        return
    for verb, names in (("Wrote", written), ("Removed", removed)):
        if names:
            print(f"{verb} {', '.join(names)}")
    print(f"{folder} is up to date.")


def _check(folder: Path, as_json: bool, remedy: str) -> None:
    from cradle_sym.symbolic import drift, regeneration

    result = drift.compare(regeneration.read_generated(folder), regeneration.build())
    print_warnings(result.warnings)
    if as_json:
        print_json({"folder": str(folder), **result._asdict()})
    elif result.drifted:
        print(result.diff, end="")
    else:
        print(f"{folder} is up to date.")
    if result.drifted:
        raise CradleError(
            f"the derivations no longer give {counted(len(result.drifted), 'file')} of {folder}: "
            f"{', '.join(result.drifted)}. Run: {remedy}"
        )
