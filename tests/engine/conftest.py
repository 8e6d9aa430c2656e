from functools import cache
from pathlib import Path

import numpy as np
import pytest

import cradle_sym as cs
from cradle_sym.engine.machine_code import compile_kernels
from cradle_sym.model import Coordinate, Model
from cradle_sym.problem import Problem
from cradle_sym.quantities import Label

AXIS = ("force", "ramp", "shake", "pace", "drag")
GAP = ("nx", "ny", "offset", "wave", "number", "lift", "beat", "round", "cx")


@cache
def kernels():
    source = Path(__file__).with_name("toy_kernels.py").read_text(encoding="utf-8")
    return compile_kernels("toy", source, {})


class Toy(Model):
    kind = "point"
    coordinates = (Coordinate("x", rate=Label("vx")), Coordinate("y", rate=Label("vy")))
    parameters = with_parameters = None

    def __init__(self, x, y, gaps, e, law):
        terms = [axis.get(name, 0.0) for axis in (x, y) for name in AXIS]
        terms += [gap.get(name, 0.0) for gap in gaps for name in GAP]
        self.fields = {
            "parameters": np.array([len(gaps), *terms]),
            "first_body": np.zeros(len(gaps), int),
            "restitution": np.full(len(gaps), e, float),
            "gap_size": np.array([abs(g.get("offset", 0)) + g.get("lift", 0) for g in gaps]),
            "law": law,
        }

    def problem(self, q0, v0, start_time):
        q0, v0 = np.array(q0, float), np.array(v0, float)
        return Problem(kernels, q0=q0, v0=v0, driven=True, **self.fields)


@pytest.fixture
def point():
    """Simulates the point of toy_kernels.py. By default it has the floor y = 0 and no force."""

    def simulate(q0, v0=(0, 0), *, x=None, y=None, gaps=({"ny": 1},), e=1.0, law=0, **options):
        return cs.simulate(Toy(x or {}, y or {}, gaps, e, law), q0, v0, **options)

    return simulate
