"""A user's force or torque, as a function that compiled code can call.

Every run starts by calling Python. Only a run long enough to repay it has the function compiled,
for that run alone, so the compiled code never outlives the values that it took from Python.
"""

import warnings
from collections.abc import Callable
from contextlib import suppress
from ctypes import CFUNCTYPE, c_void_p, cast
from typing import Any

import numpy as np

from cradle_sym.checks import shown
from cradle_sym.errors import InputError
from cradle_sym.models.body.layout import ANSWERED, CALLBACKS, COMPILED, LOAD_NAMES, LOADS, STATE
from cradle_sym.runtime.structs import Floats

CALLS_BEFORE_COMPILING = 100_000  # about as long as compiling takes
WITNESSES = 200  # calls on which compiled code must agree with Python
AGREEMENT = 1e-12
_Callback = CFUNCTYPE(None, c_void_p)


class Load:
    """Answers the kernels through the parameter array `p`, where it enters its address."""

    def __init__(self, index: int, function: Callable[..., Any], p: Floats) -> None:
        self.index, self.name, self.function, self.p = index, LOAD_NAMES[index], function, p
        self.state, self.answer = p[STATE : STATE + 14], p[LOADS + 3 * index :][:3]
        self.calls = 0
        self.witnesses: list[Floats] = []
        self.error: BaseException | None = None
        self.failure = ""
        self.callback = _Callback(self._respond)
        p[CALLBACKS + index] = cast(self.callback, c_void_p).value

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

    def _respond(self, _: Any) -> None:
        """No exception can pass through compiled code, so it is kept until the run has stopped."""
        try:
            self.calls += 1
            if self.calls == CALLS_BEFORE_COMPILING:
                self._switch_to_compiled()
            self._evaluate()
            if self.calls % (CALLS_BEFORE_COMPILING // WITNESSES) == 1:
                self._keep_witness()
            self.p[ANSWERED] = 1.0
        except BaseException as error:
            self.error, self.failure = error, self._complaint(error)

    def _keep_witness(self) -> None:
        if len(self.witnesses) < WITNESSES and np.isfinite(self.answer).all():
            self.witnesses.append(self.p.copy())

    def _switch_to_compiled(self) -> None:
        at = LOADS + 3 * self.index
        with suppress(Exception), warnings.catch_warnings():  # Python does what Numba cannot
            warnings.simplefilter("ignore")
            self.compiled = _compile(self.function, at)
            wanted = np.array(self.witnesses)
            found = wanted.copy()
            for p in found:
                _Callback(self.compiled.address)(p.ctypes.data)
            wanted, found = wanted[:, at : at + 3], found[:, at : at + 3]
            if (abs(found - wanted) <= AGREEMENT * abs(wanted).max(axis=0)).all():
                self.p[COMPILED + self.index] = self.compiled.address


def _compile(function: Callable[..., Any], at: int) -> Any:
    """A C function of the parameter array. It answers NaN where Python would raise."""
    from numba import carray, cfunc, njit, types
    from numba.extending import is_jitted

    from cradle_sym.runtime.powers import refuse_integer_powers

    array = types.float64[::1]
    jitted: Any = function
    if not is_jitted(function):
        jitted = njit((types.float64, array, array), boundscheck=True)(function)
        refuse_integer_powers(jitted)

    @njit
    def evaluate(p: Floats) -> None:
        state = p[STATE : STATE + 14].copy()
        value = jitted(state[0], state[1:8], state[8:])
        if len(value) == 3:
            p[at], p[at + 1], p[at + 2] = value[0], value[1], value[2]

    @cfunc(types.void(types.CPointer(types.float64)))
    def respond(pointer: Any) -> None:
        p = carray(pointer, STATE + 14)
        p[at] = np.nan
        try:
            evaluate(p)
        except Exception:
            p[at] = np.nan

    return respond
