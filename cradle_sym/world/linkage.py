"""Which formulas the engine calls. It is known without importing Numba."""

from pathlib import Path

from cradle_sym.errors import InputError
from cradle_sym.formulas.calls import arguments_of, function_of
from cradle_sym.formulas.linkage import Linkage
from cradle_sym.world import calls

ALIASES = {"rigid": calls.rigid, "contact": calls.contact}
LINKAGE = Linkage(Path(calls.__file__), {"": ALIASES}, ())


def refuse_unknown_symbols() -> None:
    """Bodies are data to the engine, which has no place for a parameter that an edit has added."""
    for call in LINKAGE.calls:
        for symbol in sorted(
            {*arguments_of(function_of(call.topic, call.function))} - call.offered
        ):
            raise InputError(
                f"a world cannot run, since an edit of derivations/{call.topic}.py has made "
                f"{call.function} take {symbol}, for which a world has no value. Undo that edit, "
                "and regenerate. A body's loads can add a constant force."
            )
