"""Mechanical systems from symbolic derivation to fast simulation.

Only the names in `__all__` are public. Each is imported on first use, so that a plain run does
not wait for SymPy or Matplotlib.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cradle_sym.errors import CradleError, InputError, SimulationError

if TYPE_CHECKING:
    from cradle_sym.analysis.comparison import compare
    from cradle_sym.analysis.drum_correction import drum_correct
    from cradle_sym.analysis.drum_steady import drum_steady
    from cradle_sym.analysis.first_collision import first_collision
    from cradle_sym.analysis.fits.fitting import fit
    from cradle_sym.analysis.integrators import compare_integrators
    from cradle_sym.analysis.oscillation import spectrum, swings
    from cradle_sym.analysis.sweeps.sweeping import sweep
    from cradle_sym.engine.run import Run
    from cradle_sym.figures.animation.player import animate
    from cradle_sym.figures.plotting import plot
    from cradle_sym.models.collision import collide
    from cradle_sym.models.cradle import Cradle
    from cradle_sym.models.drum import Drum
    from cradle_sym.models.rigid_body import RigidBody
    from cradle_sym.models.simulating import simulate
    from cradle_sym.reporting.document import report
    from cradle_sym.scenario.loading import load
    from cradle_sym.symbolic.systems.system import Contact, System

_HOMES = {
    "Contact": "symbolic.systems.system",
    "Cradle": "models.cradle",
    "Drum": "models.drum",
    "RigidBody": "models.rigid_body",
    "Run": "engine.run",
    "System": "symbolic.systems.system",
    "animate": "figures.animation.player",
    "collide": "models.collision",
    "compare": "analysis.comparison",
    "compare_integrators": "analysis.integrators",
    "drum_correct": "analysis.drum_correction",
    "drum_steady": "analysis.drum_steady",
    "first_collision": "analysis.first_collision",
    "fit": "analysis.fits.fitting",
    "load": "scenario.loading",
    "plot": "figures.plotting",
    "report": "reporting.document",
    "simulate": "models.simulating",
    "spectrum": "analysis.oscillation",
    "sweep": "analysis.sweeps.sweeping",
    "swings": "analysis.oscillation",
}

__all__ = [
    "Contact",
    "Cradle",
    "CradleError",
    "Drum",
    "InputError",
    "RigidBody",
    "Run",
    "SimulationError",
    "System",
    "animate",
    "collide",
    "compare",
    "compare_integrators",
    "drum_correct",
    "drum_steady",
    "first_collision",
    "fit",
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
