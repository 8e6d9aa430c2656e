"""A later process loads each system's own machine code, and compiles nothing."""

import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

SCRIPT = """
import sys
from sympy.physics.mechanics import dynamicsymbols
import cradle_sym as cs
x = dynamicsymbols("x")
for k in map(int, sys.argv[1:]):
    spring = cs.System([x], kinetic=x.diff() ** 2, potential=k * x**2)
    print(cs.simulate(spring.compile(), [1], duration=1).q[-1, 0])
"""


def springs(*stiffnesses):
    command = [sys.executable, "-c", SCRIPT, *stiffnesses]
    return subprocess.run(command, capture_output=True, text=True, check=True)


@pytest.mark.slow
def test_systems_compiled_by_other_processes_are_loaded_side_by_side():
    springs("4")
    springs("9")
    later = springs("4", "9")
    assert "compiling" not in later.stderr
    assert list(map(float, later.stdout.split())) == approx(np.cos([2, 3]), abs=1e-8)
