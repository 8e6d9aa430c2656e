"""The `init` command."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from cradle_sym import project
from cradle_sym.checks import counted
from cradle_sym.cli.options import Json
from cradle_sym.cli.output import expanded, print_json, print_warnings
from cradle_sym.errors import InputError
from cradle_sym.files import atomic_path


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The project's folder.")],
    as_json: Json = False,
) -> None:
    """Copy derivations/ and generated/ to a folder, to change the physics there.

    Then edit DIR/derivations, and give --project DIR to regenerate and to any other command.
    A file that is already there is never overwritten.
    """
    folder = expanded(folder)
    files = _files_for(folder)
    new = [name for name in files if not ((folder / name).exists() or (folder / name).is_symlink())]
    kept = [name for name in files if name not in new]
    for name in new:
        with atomic_path(folder / name) as scratch:  # not its mode: an installation is read-only
            shutil.copyfile(project.BUILT_IN / name, scratch)
    if not any(name.startswith("generated") for name in kept):
        project.stamp(folder, project.digests(project.BUILT_IN / "derivations"))
    warnings = [f"{counted(len(kept), 'file')} of {folder} stayed as before."] * bool(kept)
    print_warnings(warnings)
    if as_json:
        print_json({"folder": str(folder), "written": new, "kept": kept, "warnings": warnings})
        return
    flag = f"--project {project.quoted(folder)}"
    print(
        f"Wrote {counted(len(new), 'file')}. Edit those in "
        f"{folder / 'derivations'}, and then:\n"
        f"  cradle-sym regenerate {flag}\n  cradle-sym run {flag}\n"
        f"For Python, set {project.VARIABLE} to that folder."
    )


def _files_for(folder: Path) -> list[str]:
    for path in (folder, *(folder / part for part in project.FOLDERS)):
        if path.is_file():
            raise InputError(f"{path} is a file. Give the name of a new folder, or of a project.")
    return [
        f"{part}/{path.name}"
        for part in project.FOLDERS
        for path in sorted((project.BUILT_IN / part).iterdir())
        if path.is_file() and path.name != "__init__.py"
    ]
