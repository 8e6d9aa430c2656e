"""`simulate` for every model."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from cradle_sym.engine import driver as simulation
from cradle_sym.models.body.model import RigidBody
from cradle_sym.models.body.problem import BodyRun
from cradle_sym.run import Run

Simulate = TypeVar("Simulate", bound=Callable[..., Run])


def _for_bodies_too(on_engine: Simulate) -> Simulate:
    """A body has work left when the engine stops: its quaternion, and the errors of its loads."""

    @wraps(on_engine, assigned=("__doc__", "__qualname__"))
    def simulate(model: Any, *start: Any, **settings: Any) -> Run:
        if isinstance(model, RigidBody):
            return BodyRun(model).simulate(*start, **settings)
        return on_engine(model, *start, **settings)

    return cast(Simulate, simulate)


simulate = _for_bodies_too(simulation.simulate)
