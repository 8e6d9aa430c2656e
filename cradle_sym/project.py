"""Which derivations/ and generated/ are in use: those of a project, or the built-in ones."""

import hashlib
import os
import warnings
from functools import cache
from pathlib import Path

from cradle_sym.errors import InputError
from cradle_sym.files import user_path, write_text

VARIABLE = "CRADLE_SYM_PROJECT"
FOLDERS = ("derivations", "generated")
_PACKAGE = Path(__file__).resolve().parent
# A wheel holds the two folders inside the package, and a checkout beside it.
BUILT_IN = _PACKAGE if (_PACKAGE / "generated" / "dop853.py").exists() else _PACKAGE.parent
_STAMP = "generated/__pycache__/sources.txt"  # no generated file: a changed comment is no drift


class ProjectWarning(UserWarning):
    """The derivations that run may not be those that the user has in mind."""


@cache
def _choice() -> tuple[str, Path]:
    """The variable and its folder. It is made absolute, for the sake of worker processes."""
    if name := os.environ.get(VARIABLE, ""):
        name = os.environ[VARIABLE] = str(checked_project(name, VARIABLE))
    return name, Path(name) if name else BUILT_IN


def root() -> Path:
    """The folder that holds both. A process keeps the one that it has first used."""
    first, folder = _choice()
    now = os.environ.get(VARIABLE, "")
    if now != first and (checked_project(now, VARIABLE) if now else BUILT_IN) != folder:
        raise InputError(
            f"{VARIABLE} is now {now!r}, but this process has already loaded the derivations of "
            f"{folder}. Restart Python, and set it before using a model."
        )
    return folder


def choose(folder: Path) -> None:
    """Use a project, here and in the processes that this one starts."""
    if _choice.cache_info().currsize and root() != folder:
        raise InputError(f"cannot use {folder}: this process has already loaded {root()}.")
    os.environ[VARIABLE] = str(folder)


def checked_project(name: str, source: str) -> Path:
    folder = user_path(name).resolve()
    if not name or not all(os.path.isdir(folder / part) for part in FOLDERS):  # noqa: PTH112
        meant = folder.name in FOLDERS and folder.is_dir()
        remedy = f"Make them with: cradle-sym init {name or 'DIR'}"
        raise InputError(
            f"{source} is {name!r}, which is no folder that holds derivations/ and generated/. "
            + (f"Give the folder above it, {folder.parent}." if meant else remedy)
        )
    return folder


def mounted(name: str) -> list[str]:
    """The `__path__` of the package `cradle_sym.derivations` or `cradle_sym.generated`."""
    _warn_once()
    return [str(root() / name)]


@cache
def _warn_once() -> None:
    for doubt in doubts():
        from multiprocessing import parent_process

        if parent_process() is None:  # a worker would only repeat it
            warnings.warn(doubt, ProjectWarning, stacklevel=1)


def doubts(stale: bool = True) -> list[str]:
    """Why the physics that runs may not be the one meant. No file is executed to find out."""
    found, folder, here = [], root(), Path("derivations")
    if any(here.glob("*.py")) and not here.samefile(folder / "derivations"):
        found.append(
            f"the working directory has derivations/, but those in use are in {folder}. "
            f"To use its own, give --project . or set {VARIABLE}."
        )
    if stale and folder != BUILT_IN and (edited := _edited(folder)):
        found.append(
            f"{', '.join(edited)} changed after the code that runs was generated. "
            f"Run: cradle-sym regenerate --project {quoted(folder)}"
        )
    return found


def quoted(folder: Path) -> str:
    """For a command that is to be pasted into any shell."""
    plain = all(c.isalnum() or c in "/\\:._-" for c in str(folder))
    return str(folder) if plain else f'"{folder}"'


def digests(folder: Path) -> dict[str, str]:
    """Of each Python file in a folder, whichever line ends it has."""
    return {
        path.name: hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
        for path in sorted(folder.glob("[!.]*.py"))
        if path.name != "__init__.py" and os.access(path, os.R_OK) and path.is_file()
    }


def stamp(project: Path, sources: dict[str, str]) -> None:
    """Record the `digests` of the derivations that gave a project's generated/."""
    write_text(project / _STAMP, "".join(f"{digest} {name}\n" for name, digest in sources.items()))


def _edited(project: Path) -> list[str]:
    try:
        lines = (project / _STAMP).read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return []
    now = digests(project / "derivations")
    return [f"derivations/{name}" for name in now if f"{now[name]} {name}" not in lines]
