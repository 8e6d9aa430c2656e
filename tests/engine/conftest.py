from functools import cache
from pathlib import Path

import numpy as np
import pytest

import cradle_sym as cs
from cradle_sym.model import Coordinate, Model
from cradle_sym.problem import Problem
from cradle_sym.quantities import Label
from cradle_sym.tapes.layout import pack
from cradle_sym.tapes.mechanism import Mechanism

AXIS = ("force", "ramp", "shake", "pace", "drag")
GAP = ("nx", "ny", "offset", "wave", "number", "lift", "beat", "round", "cx")


@cache
def mechanism(layout):
    source = Path(__file__).with_name("toy_kernels.py").read_text(encoding="utf-8")
    return Mechanism("toy", lambda: (source, {}), layout, 2, 2)


class Toy(Model):
    kind = "point"
    coordinates = (Coordinate("x", rate=Label("vx")), Coordinate("y", rate=Label("vy")))
    parameters = with_parameters = None

    def __init__(self, x, y, gaps, e, law):
        terms = {name: [gap.get(name, 0.0) for gap in gaps] for name in GAP}
        rounded = tuple(map(bool, terms["round"]))
        parameters, layout = pack(
            {"x": [x.get(name, 0.0) for name in AXIS], "y": [y.get(name, 0.0) for name in AXIS]},
            items=(len(gaps), terms | {"shape": rounded}),
            rounded=rounded,
            wavy=any(terms["wave"]),
            lifted=any(terms["lift"]),
        )
        self.fields = {
            "code": mechanism(layout),
            "parameters": parameters,
            "first_body": np.zeros(len(gaps), int),
            "restitution": np.full(len(gaps), e, float),
            "gap_size": np.array([abs(g.get("offset", 0)) + abs(g.get("lift", 0)) for g in gaps]),
            "law": law,
        }

    def problem(self, q0, v0, start_time):
        q0, v0 = np.array(q0, float), np.array(v0, float)
        return Problem(q0=q0, v0=v0, driven=True, **self.fields)


@pytest.fixture
def point():
    """Simulates the point of toy_kernels.py. By default it has the floor y = 0 and no force."""

    def simulate(q0, v0=(0, 0), *, x=None, y=None, gaps=({"ny": 1},), e=1.0, law=0, **options):
        return cs.simulate(Toy(x or {}, y or {}, gaps, e, law), q0, v0, **options)

    return simulate
