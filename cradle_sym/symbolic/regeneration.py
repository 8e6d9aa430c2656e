"""Rebuilds generated/ from derivations/."""

from contextlib import suppress
from pathlib import Path

from cradle_sym import manifest, project
from cradle_sym.errors import InputError
from cradle_sym.files import write_text
from cradle_sym.symbolic.generation import MARK, Generation, generate

_HEADER_LINES = 6


def generated_folder() -> Path:
    """The folder whose modules the simulations import."""
    return project.root() / "generated"


def target_folder(out: Path | None, *, writing: bool) -> Path:
    """`out`, or else the folder in use. An installation is never written to."""
    folder = generated_folder() if out is None else out.expanduser()
    package = Path(__file__).resolve().parents[1]
    if writing and folder.resolve().is_relative_to(package):
        raise InputError(
            f"{folder} is part of the installed package, which regenerate leaves alone. To "
            "change the physics that runs, make a project with `cradle-sym init DIR`, and give "
            "--project DIR. For a mere copy of the generated code, give --out DIR."
        )
    return folder


def build() -> dict[str, str]:
    """The text of every generated file, by its name."""
    return generation().files


def generation() -> Generation:
    before = manifest.Manifest()
    with suppress(InputError):  # a damaged one is about to be replaced
        before = manifest.read(generated_folder())
    return generate(read_generated(generated_folder()), before)


def read_generated(folder: Path) -> dict[str, str]:
    """The files of `folder` that were generated: those with the mark in their header."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give the name of a folder.")
    texts = {
        path.name: _read(path)
        for path in sorted(folder.glob("*"))
        if path.suffix in (".py", ".tex", ".toml", ".txt") and path.is_file()
    }
    return {name: text for name, text in texts.items() if _is_marked(text)}


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check its permissions.") from error


def _is_marked(text: str) -> bool:
    header = text.split("\n", _HEADER_LINES)[:_HEADER_LINES]
    return any(line.lstrip("#% ").startswith(MARK) for line in header)


def write(files: dict[str, str], folder: Path) -> tuple[list[str], list[str]]:
    """Bring `folder` up to date. Returns the names written and the orphans removed."""
    present = read_generated(folder)
    foreign = [name for name in files if name not in present and (folder / name).exists()]
    if foreign:
        raise InputError(
            f"{folder} holds {', '.join(foreign)}, which regenerate did not write. "
            "Move or delete that, or choose another folder with --out."
        )
    written = [name for name, text in files.items() if present.get(name) != text]
    removed = [name for name in present if name not in files]
    for name in written:
        write_text(folder / name, files[name])
    try:
        for name in removed:
            (folder / name).unlink()
        # Python trusts bytecode whose source has the same size and the same second of change.
        for path in map(Path, written + removed):
            for stale in folder.glob(f"__pycache__/{path.stem}.*.pyc"):
                stale.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot remove {error.filename}: {error.strerror}. Remove it, and regenerate again."
        ) from error
    return written, removed
