"""Writing files so that a failure leaves the old contents in place, and no input is lost."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from cradle_sym.errors import InputError

PathLike = str | os.PathLike[str]

_inputs: ContextVar[list[Path] | None] = ContextVar("inputs", default=None)


def user_path(path: PathLike) -> Path:
    """The path with ~ for the home folder. Path's own method fails on a name like ~draft.tex."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


@contextmanager
def keeping_inputs() -> Iterator[None]:
    """Within this, no file that was passed to `note_input` can be written."""
    token = _inputs.set([])
    try:
        yield
    finally:
        _inputs.reset(token)


def note_input(path: Path) -> None:
    if (inputs := _inputs.get()) is not None:
        inputs.append(path.absolute())


def refuse_input(path: PathLike, *others: Path) -> None:
    """Refuse to write a noted input or one of `others`, by whatever name or link."""
    for source in (*(_inputs.get() or ()), *others):
        with suppress(OSError, TypeError):
            if source.is_file() and source.samefile(user_path(path)):
                raise InputError(
                    f"cannot write {path}: it is the input itself, which would be lost. "
                    "Choose another name."
                )


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, and move it over `path` on success."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path is {path!r:.60}, but must be the name of a file.")
    target = user_path(path)
    if target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder. Give the name of a file.")
    refuse_input(target)
    if target.exists() and not target.is_file():  # a pipe or device must not be replaced
        yield target
        return
    target = target.resolve()
    scratch = target.with_name(f".{secrets.token_hex(6)}{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            if target.exists():
                scratch.chmod(target.stat().st_mode)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror or error}. Choose a place that you can write to."
        ) from error


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 with Unix line ends, atomically."""
    with atomic_path(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")
