"""The generated formulas of a rigid body."""

from pathlib import Path

from cradle_sym.formulas.calls import Formulas
from cradle_sym.formulas.linkage import Linkage
from cradle_sym.models.pose import rigid

inertias = Formulas("inertia", {"edges": "l_x l_y l_z"})
sphere = Formulas("sphere_contact", {name: f"{name}x {name}y {name}z" for name in "vwctke"})
LINKAGE = Linkage(
    Path(__file__).with_name("kernels.py"),
    {"": {"rigid": rigid, "sphere": sphere}},
    ("rigid_motion",),
    optional=("sphere",),
)
