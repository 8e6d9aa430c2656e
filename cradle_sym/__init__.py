"""Mechanical systems from symbolic derivation to fast simulation.

Only the names in `__all__` are public. Each is imported on first use, so that a plain run does
not wait for SymPy or Matplotlib.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cradle_sym import freshness as _freshness  # noqa: F401 (first, since it notes the time)
from cradle_sym.errors import CradleError, InputError, SimulationError

if TYPE_CHECKING:
    from cradle_sym.analysis.comparison import compare
    from cradle_sym.analysis.oscillation import spectrum, swings
    from cradle_sym.documents.formula import latex
    from cradle_sym.figures.animation.player import animate
    from cradle_sym.figures.plot import plot
    from cradle_sym.fits.fit import fit
    from cradle_sym.models.body.model import RigidBody
    from cradle_sym.models.cradle.analysis.collision import collide
    from cradle_sym.models.cradle.analysis.first_collision import first_collision
    from cradle_sym.models.cradle.analysis.integrators import compare_integrators
    from cradle_sym.models.cradle.model import Cradle
    from cradle_sym.models.drum.correction import drum_correct
    from cradle_sym.models.drum.model import Drum
    from cradle_sym.models.drum.steady_play import drum_steady
    from cradle_sym.models.system.system import Contact, Event, Friction, System
    from cradle_sym.models.world.bodies import Box, Capsule, Cylinder, Hull, Plane, Sphere
    from cradle_sym.models.world.joints import Joint
    from cradle_sym.models.world.model import World
    from cradle_sym.reporting.document import report
    from cradle_sym.run import Run
    from cradle_sym.scenario.loader import load
    from cradle_sym.simulation import simulate
    from cradle_sym.sweeps.sweep import sweep
    from cradle_sym.symbolic.interpolation import interpolate
    from cradle_sym.symbolic.topic import Topic

_HOMES = {
    "Box": "models.world.bodies",
    "Capsule": "models.world.bodies",
    "Contact": "models.system.system",
    "Cradle": "models.cradle.model",
    "Cylinder": "models.world.bodies",
    "Drum": "models.drum.model",
    "Event": "models.system.system",
    "Friction": "models.system.system",
    "Hull": "models.world.bodies",
    "Joint": "models.world.joints",
    "Plane": "models.world.bodies",
    "RigidBody": "models.body.model",
    "Run": "run",
    "Sphere": "models.world.bodies",
    "System": "models.system.system",
    "Topic": "symbolic.topic",
    "World": "models.world.model",
    "animate": "figures.animation.player",
    "collide": "models.cradle.analysis.collision",
    "compare": "analysis.comparison",
    "compare_integrators": "models.cradle.analysis.integrators",
    "drum_correct": "models.drum.correction",
    "drum_steady": "models.drum.steady_play",
    "first_collision": "models.cradle.analysis.first_collision",
    "fit": "fits.fit",
    "interpolate": "symbolic.interpolation",
    "latex": "documents.formula",
    "load": "scenario.loader",
    "plot": "figures.plot",
    "report": "reporting.document",
    "simulate": "simulation",
    "spectrum": "analysis.oscillation",
    "sweep": "sweeps.sweep",
    "swings": "analysis.oscillation",
}

__all__ = [
    "Box",
    "Capsule",
    "Contact",
    "Cradle",
    "CradleError",
    "Cylinder",
    "Drum",
    "Event",
    "Friction",
    "Hull",
    "InputError",
    "Joint",
    "Plane",
    "RigidBody",
    "Run",
    "SimulationError",
    "Sphere",
    "System",
    "Topic",
    "World",
    "animate",
    "collide",
    "compare",
    "compare_integrators",
    "drum_correct",
    "drum_steady",
    "first_collision",
    "fit",
    "interpolate",
    "latex",
    "load",
    "plot",
    "report",
    "simulate",
    "spectrum",
    "sweep",
    "swings",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cradle_sym' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"cradle_sym.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted(__all__)
