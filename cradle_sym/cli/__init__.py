"""The `cradle-sym` command."""

import re
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from cradle_sym import project
from cradle_sym.cli.console import spell_out_missing_signs
from cradle_sym.errors import CradleError, InputError
from cradle_sym.files import keeping_inputs

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
NUMBERS = re.compile(r"[-+,.]*\d[-+,.\d]*")


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command and exit with its status."""
    spell_out_missing_signs()
    try:
        words = _without_project(sys.argv[1:] if arguments is None else arguments)
        _refuse_spaced_lists(words)
        _warn_of_other_derivations(words)
        from cradle_sym.cli.app import application  # here, so that an early Ctrl-C is caught too

        with keeping_inputs():
            application(words[0] if words else "")(args=words, prog_name="cradle-sym")
    except InputError as error:
        _stop(f"Error: {error}", BAD_INPUT)
    except CradleError as error:
        _stop(f"Error: {error}", FAILED)
    except MemoryError:
        _stop("Error: out of memory. Use a larger sample, or a shorter duration.", FAILED)
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None


def _without_project(words: Sequence[str]) -> list[str]:
    """--project is read first, for it decides what the commands import, and so their flags."""
    rest, names, remaining = [], [], iter(words)
    for word in remaining:
        flag, equals, name = word.partition("=")
        if flag == "--project":
            names.append(name if equals else next(remaining, ""))
        else:
            rest += [word, *remaining] if word == "--" else [word]
    if len(folders := {project.checked_project(name, "--project") for name in names}) > 1:
        raise InputError(f"--project is given as {' and as '.join(names)}. Give it once.")
    for folder in folders:
        project.choose(folder)
    return rest


def _warn_of_other_derivations(words: Sequence[str]) -> None:
    warnings.filterwarnings("ignore", category=project.ProjectWarning)
    if words and words[0] not in ("init", "--version"):
        for doubt in project.doubts(stale=words[0] != "regenerate"):
            print(f"Warning: {doubt}", file=sys.stderr)


def _refuse_spaced_lists(words: Sequence[str]) -> None:
    """`--angles -30 -30` would else be answered with "No such option: -3"."""
    for flag, first, second in zip(words, words[1:], words[2:], strict=False):
        if re.fullmatch(r"--[a-z-]+", flag) and all(map(NUMBERS.fullmatch, (first, second))):
            raise InputError(
                f"{flag} is followed by `{first:.40} {second:.40}`, but takes one word. Where it "
                "takes a list, use commas and no spaces: "
                f"{first.rstrip(','):.40},{second.strip(','):.40}"
            )


def _stop(message: str, status: int) -> NoReturn:
    print(message, file=sys.stderr)
    raise SystemExit(status)
