"""With NUMBA_BOUNDSCHECK=1, an index outside an array of the workspace raises."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

import cradle_sym as cs
from cradle_sym.engine import driver
from cradle_sym.runtime.pointers import CHECKED

SCRIPT = """
import json
from numba import njit
from cradle_sym.engine.workspace import Sizes, Workspace
from cradle_sym.runtime import lanes
from cradle_sym.runtime.intrinsics import caster, part, tail
from cradle_sym.runtime.linking import OPTIONS, kernel

workspace_at = caster(Workspace)

@kernel
def use(w, way, i):
    gap, jacobian = w.contacts.gap, w.contacts.jacobian
    if way == 0: w.record.lost = gap[i]
    if way == 1: gap[i] = 1.0
    if way == 2: w.contacts.state[i] += 1
    if way == 3: jacobian[i][0] = 1.0
    if way == 4: jacobian[1][i] = 1.0
    if way == 5: tail(gap, i)
    if way == 6: tail(gap, 2)[i] = 1.0
    if way == 7: part(gap, i, 3)
    if way == 8: part(gap, 1, 2)[i] = 1.0
    if way == 9: lanes.load(gap, i)
    if way == 10: lanes.store(gap, i, lanes.zeros())

@kernel
def caller(w, way, i):
    use(w, way, i)

@njit(nogil=True, **OPTIONS)
def run(address, way, i):
    caller(workspace_at(address), way, i)

def passes(way, i):
    try:
        run(w.address, way, i)
    except IndexError as error:
        assert str(error) == "an index is out of range in use"
        return False
    return True

w = Workspace.allocate(Sizes(bodies=7, nq=1, nv=1, contacts=6, reach=2, bandwidth=1, watches=0))
print(json.dumps([[i for i in range(-9, 10) if passes(way, i)] for way in range(11)]))
"""


def test_just_the_indices_within_an_array_pass():
    command, checked = [sys.executable, "-c", SCRIPT], os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    passed = json.loads(subprocess.check_output(command, env=checked))
    # There are six contacts, each with a row of two, and four lanes.
    assert passed == [list(range(n)) for n in (6, 6, 6, 6, 2, 7, 4, 4, 2, 3, 3)]


if CHECKED:  # else these would really write outside their arrays

    @pytest.mark.parametrize(
        ("struct", "array", "shape"),
        [
            ("model", "restitution", (3,)),
            ("record", "q", (2, 5)),
            ("stepper", "stages", (16, 11)),
            ("search", "gaps", (4, 3)),  # which only the model's own function writes
            ("contacts", "jacobian", (4, 1)),
        ],
    )
    def test_a_short_array_stops_a_whole_run(monkeypatch, struct, array, shape):
        def with_short_array(*arguments, allocate=driver.workspace_for):
            w = allocate(*arguments)
            setattr(getattr(w, struct), array, np.ones(shape))
            return w

        monkeypatch.setattr(driver, "workspace_for", with_short_array)
        cradle = cs.Cradle(5)
        with pytest.raises(IndexError, match="out of range in"):
            cs.simulate(cradle, cradle.lift(30), duration=1, method="dop853")
