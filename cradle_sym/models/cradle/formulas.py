"""The generated formulas of a cradle, and what their symbols stand for in it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from cradle_sym.formulas.calls import Formulas
from cradle_sym.formulas.linkage import Linkage

_OF_A_BALL: dict[str, Callable[[Any], Any]] = {
    "m": lambda cradle: cradle.each("mass"),
    "L": lambda cradle: cradle.each("length"),
    "R": lambda cradle: cradle.each("radius"),
    "I": lambda cradle: cradle.inertia(),
    "g": lambda cradle: cradle.gravity,
    "c": lambda cradle: cradle.damping,
    "k": lambda cradle: cradle.drag,
}
_BALL = {"ball": "m L R I g c k"}
_PAIR = {"pair": "L1 L2 R1 R2 s", "angles": "theta1 theta2", "rates": "omega1 omega2"}

pendulum = Formulas("pendulum", _BALL, _OF_A_BALL)
linear_pendulum = Formulas("linear_pendulum", _BALL, _OF_A_BALL)
period = Formulas("period", _BALL, _OF_A_BALL)
pivot_friction = Formulas(
    "pivot_friction", known=_OF_A_BALL | {"f": lambda cradle: cradle.each("pivot_friction")}
)
gap, linear_gap = Formulas("gap", _PAIR), Formulas("linear_gap", _PAIR)
spring, hertz, collision, row = map(Formulas, ("spring", "hertz", "collision", "row"))
measured_swing = Formulas("measured_swing")

SWING = {"nonlinear": pendulum, "linear": linear_pendulum}
GAP = {"nonlinear": gap, "linear": linear_gap}
_EITHER = {"string": pendulum, "hertz": hertz, "spring": spring}
LINKAGE = Linkage(
    Path(__file__).with_name("kernels.py"),
    {name: {"pendulum": SWING[name], "gap": GAP[name], **_EITHER} for name in SWING},
    ("pendulum", "linear_pendulum", "gap", "linear_gap", "spring", "hertz"),
    others=[period, pivot_friction],
    optional=("hertz", "spring"),
)
