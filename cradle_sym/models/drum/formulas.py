"""The generated formulas of a drum, and what their symbols stand for in it."""

from operator import attrgetter
from pathlib import Path

from cradle_sym.formulas.calls import Formulas
from cradle_sym.formulas.linkage import Linkage
from cradle_sym.models.pose import rigid

_PARAMETERS = {
    "M": "mass", "r": "radius", "h": "height", "n": "players", "L": "rope", "s": "sag",
    "g": "gravity", "m": "ball_mass", "H": "ball_height", "e": "restitution",
}  # fmt: skip
_VECTORS = ("p", "F", "tau", "v", "omega", "k", "d", "w")

formulas = Formulas(
    "drum",
    {name: f"{name}_x {name}_y {name}_z" for name in _VECTORS} | {"sizes": "r h n L s g I_1 I_3"},
    {symbol: attrgetter(name) for symbol, name in _PARAMETERS.items()},
)
drum_contact, spring = Formulas("drum_contact", known=formulas.known), Formulas("spring")
LINKAGE = Linkage(
    Path(__file__).with_name("kernels.py"),
    {"": {"formulas": formulas, "rigid": rigid, "spring": spring}},
    ("drum",),
    optional=("spring",),
)
