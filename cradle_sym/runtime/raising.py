"""Calls a compiled function that may raise, and lets other threads run meanwhile.

Numba's functions return a status, and take two more arguments: where to put the result, and where
to describe an exception.
"""

import ctypes
import pickle

from cradle_sym.runtime.llvm import Part

# The GIL is let go inside, since ctypes passes an exception on only from a call that holds it.
WITHOUT_GIL = """
declare i8* @PyEval_SaveThread()
declare void @PyEval_RestoreThread(i8*)

define i32 @without_gil(i32 (i8**, i8*, i64, i64)* %function, i8* %fault, i64 %a, i64 %b) {
  %result = alloca i8*
  %thread = call i8* @PyEval_SaveThread()
  %status = call i32 %function(i8** %result, i8* %fault, i64 %a, i64 %b)
  call void @PyEval_RestoreThread(i8* %thread)
  ret i32 %status
}
"""
WORD = ctypes.c_int64
PROTOTYPE = ctypes.PYFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, WORD, WORD)


class _Fault(ctypes.Structure):
    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


def wrapper() -> Part:
    """To be stored with the function."""
    return Part.of(WITHOUT_GIL, {"without_gil": "without_gil"})


class Caller:
    """For a function of one or two integers."""

    def __init__(self, addresses: dict[str, int], role: str) -> None:
        self.call, self.function = PROTOTYPE(addresses["without_gil"]), addresses[role]

    def __call__(self, first: int, second: int = 0) -> None:
        fault = ctypes.POINTER(_Fault)()
        if self.call(self.function, ctypes.byref(fault), first, second) > 0:
            kind, arguments, *_ = pickle.loads(ctypes.string_at(fault[0].pickled, fault[0].size))
            raise kind(*arguments)
