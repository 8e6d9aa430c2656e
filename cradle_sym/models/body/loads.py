"""A user's force or torque, as a function that compiled code can call.

Every run starts by calling Python. Only a run long enough to repay it has the function compiled,
for that run alone, so the compiled code never outlives the values that it took from Python.
"""

import warnings
from collections.abc import Callable
from contextlib import suppress
from ctypes import CFUNCTYPE, c_void_p, cast, memmove
from typing import Any

import numpy as np

from cradle_sym.checks import shown
from cradle_sym.errors import InputError
from cradle_sym.runtime.structs import Floats

LOAD_NAMES = ("world_force", "body_force", "world_torque", "body_torque")
MESSAGE = 3 + 1 + 7 + 6  # what a call carries: room for the answer, then t, q and v
CALLS_BEFORE_COMPILING = 100_000  # about as long as compiling takes
WITNESSES = 200  # calls on which compiled code must agree with Python
AGREEMENT = 1e-12
_Callback = CFUNCTYPE(None, c_void_p, c_void_p)


class Load:
    """Answers `Values.call`. `slot` is the entry of the parameters that holds its address."""

    def __init__(self, name: str, function: Callable[..., Any], slot: Floats) -> None:
        self.name, self.function, self.slot = name, function, slot
        self.message = np.zeros(MESSAGE)
        self.answer, self.state = self.message[:3], self.message[3:]
        self.copy = self.message.ctypes.data
        self.compiled: Any = None
        self.calls = 0
        self.witnesses: list[Floats] = []
        self.error: BaseException | None = None
        self.failure = ""
        self.callback = _Callback(self._respond)
        self.address = slot[0] = cast(self.callback, c_void_p).value

    def check_start(self, t: float, q: Floats, v: Floats) -> None:
        self.state[:] = t, *q, *v
        try:
            self._evaluate()
        except Exception as error:
            raise InputError(self._complaint(error)) from error
        if not np.isfinite(self.answer).all():
            raise InputError(
                f"{self.name} is {shown(self.answer)} at the start, but must be finite. Look for a "
                "division by zero or the root of a negative number."
            )

    def _complaint(self, error: BaseException) -> str:
        return f"{self.name} failed at t = {self.state[0]:.6g} s: {type(error).__name__}: {error}"

    def _evaluate(self) -> None:
        state = self.state.copy()  # the function may keep or change what it is given
        value = self.function(float(state[0]), state[1:8], state[8:])
        array = np.asarray(value)
        if array.shape != (3,) or array.dtype.kind not in "fiu" or hasattr(value, "units"):
            raise ValueError(f"it returned {shown(value)}, but must return three real numbers.")
        self.answer[:] = array

    def _respond(self, _: int, message: int) -> None:
        """No exception can pass through compiled code, so it is kept until the run has stopped."""
        try:
            self.calls += 1
            if self.calls == CALLS_BEFORE_COMPILING:
                self._switch_to_compiled()
            memmove(self.copy, message, self.message.nbytes)
            self._evaluate()
            if self.calls % (CALLS_BEFORE_COMPILING // WITNESSES) == 1:
                self._keep_witness()
            memmove(message, self.copy, self.answer.nbytes)
            self.slot[0] = self.address
        except BaseException as error:
            self.error, self.failure = error, self._complaint(error)

    def _keep_witness(self) -> None:
        if len(self.witnesses) < WITNESSES and np.isfinite(self.answer).all():
            self.witnesses.append(self.message.copy())

    def _switch_to_compiled(self) -> None:
        with suppress(Exception), warnings.catch_warnings():  # Python does what Numba cannot
            warnings.simplefilter("ignore")
            evaluate, respond = _compile(self.function, self.callback)
            wanted = np.array(self.witnesses)
            found = wanted.copy()
            for message in found:
                evaluate(message)
            wanted, found = wanted[:, :3], found[:, :3]
            if (abs(found - wanted) <= AGREEMENT * abs(wanted).max(axis=0)).all():
                self.compiled, self.address = respond, respond.address


def _compile(function: Callable[..., Any], python: Any) -> tuple[Any, Any]:
    """A function of a message, and a C function that asks `python` wherever that one fails."""
    from numba import carray, cfunc, njit, types
    from numba.extending import is_jitted

    from cradle_sym.runtime.powers import refuse_integer_powers

    array, pointer = types.float64[::1], types.CPointer(types.float64)
    jitted: Any = function
    if not is_jitted(function):
        jitted = njit((types.float64, array, array), boundscheck=True)(function)
        refuse_integer_powers(jitted)

    @njit
    def evaluate(message: Floats) -> None:
        state = message[3:].copy()
        message[:3] = np.nan
        try:
            value = jitted(state[0], state[1:8], state[8:])
            if len(value) == 3:
                message[0], message[1], message[2] = value[0], value[1], value[2]
        except Exception:
            message[0] = np.nan

    @cfunc(types.void(pointer, pointer))
    def respond(slot_at: Any, message_at: Any) -> None:
        slot, message = carray(slot_at, 1), carray(message_at, MESSAGE)
        evaluate(message)
        if np.isfinite(message[0] + message[1] + message[2]):
            slot[0] = abs(slot[0])
        else:
            message[:3] = np.nan
            python(slot.ctypes, message.ctypes)

    return evaluate, respond
