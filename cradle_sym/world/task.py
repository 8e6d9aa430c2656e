"""What a model hands to the time-stepping engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from cradle_sym.problem import Task
from cradle_sym.runtime.structs import Floats, Ints, Table


@dataclass(frozen=True)
class Assembly(Task):
    """Bodies in the workspace's order, with its `shapes`, `bodies` and `joints` by field.

    Attributes:
        names: What a message calls each body.
        numbers: Each body's index in the model's own list.
        tidy: Turns rows of q and v from the principal axes to the model's, in place.
    """

    engine = "cradle_sym.world.driver:solve"
    most_default_values = 2e7

    q0: Floats
    v0: Floats
    longest_run: float
    settings: dict[str, Any]
    broad_phase: int
    shapes: dict[str, Any]
    bodies: dict[str, Any]
    joints: dict[str, Any]
    names: Sequence[str]
    numbers: Ints
    tidy: Callable[[Table, Table], None]

    @property
    def columns(self) -> int:
        return len(self.q0) + len(self.v0)
