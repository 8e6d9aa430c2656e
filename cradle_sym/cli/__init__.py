"""The `cradle-sym` command."""

import re
import sys
from collections.abc import Sequence
from typing import NoReturn

from cradle_sym.cli.console import spell_out_missing_signs
from cradle_sym.errors import CradleError, InputError
from cradle_sym.files import keeping_inputs

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
NUMBERS = re.compile(r"[-+,.]*\d[-+,.\d]*")


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command and exit with its status."""
    spell_out_missing_signs()
    try:
        words = sys.argv[1:] if arguments is None else arguments
        _refuse_spaced_lists(words)
        from cradle_sym.cli.app import application  # here, so that an early Ctrl-C is caught too

        with keeping_inputs():
            application(words[0] if words else "")(args=arguments, prog_name="cradle-sym")
    except InputError as error:
        _stop(f"Error: {error}", BAD_INPUT)
    except CradleError as error:
        _stop(f"Error: {error}", FAILED)
    except MemoryError:
        _stop("Error: out of memory. Use a larger sample, or a shorter duration.", FAILED)
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None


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
