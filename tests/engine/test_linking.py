"""Kernels compile through Numba's public interface where its private one has changed."""

import subprocess
import sys

import pytest
from pytest import approx

# Each changes Numba only as cradle_sym sees it, since Numba itself still needs its insides.
CHANGES = {
    "a missing name": "del codegen.JITCodeLibrary",
    "a class that cannot be extended": "codegen.JITCodeLibrary = bool",
    "a registration with other arguments": "templates.infer_global = only_late(infer_global)",
    "a compiler with other arguments": "compiler.compile_extra = only_late(compile_extra)",
    "a library that fails in use": "codegen.JITCodeLibrary = Unlinkable",
}

SCRIPT = """
import sys
import numba, numpy as np
from numba.core import codegen, compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import compile_extra
from numba.core.typing import templates
from numba.core.typing.templates import infer_global

def only_late(function):
    def changed(*arguments, **keywords):
        if sys._getframe(1).f_globals["__name__"].endswith("late_linking"):
            raise TypeError("takes other arguments")
        return function(*arguments, **keywords)
    return changed

class Unlinkable(JITCodeLibrary):
    def _get_module_for_linking(self):
        raise RuntimeError("must be optimised first")

{change}
from cradle_sym.runtime import linking
from cradle_sym.runtime.ldl import factorise, substitute
codegen.JITCodeLibrary = JITCodeLibrary
assert linking.links_late.cache_info().misses == 0  # nothing is tried until something is compiled

@numba.njit
def solve(matrix, x):
    factorise(matrix, 2)
    substitute(matrix, 2, x)
    return x[0], x[1]

print(*solve(np.array([4.0, 1, 1, 3]), np.array([1.0, 2])))
print(int(linking.links_late()))
"""


def compiled_after(change):
    """Whether the private hooks were used, and what was said."""
    command = [sys.executable, "-c", SCRIPT.format(change=change)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    *numbers, late = map(float, done.stdout.split())
    assert numbers == approx([1 / 11, 7 / 11], rel=1e-15)
    return bool(late), done.stderr


def test_the_private_hooks_fit_the_installed_numba():
    assert compiled_after("") == (True, "")


@pytest.mark.slow
@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_numba_only_slows(change):
    late, said = compiled_after(CHANGES[change])
    assert not late
    assert said.count("compiling takes longer") == 1
