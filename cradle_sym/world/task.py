"""What a model hands to the time-stepping engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from cradle_sym.problem import Task
from cradle_sym.runtime.structs import Floats, Ints


@dataclass(frozen=True)
class Assembly(Task):
    """Bodies in the workspace's order, with its `shapes`, `bodies` and `joints` by field.

    Attributes:
        names: What a message calls each body.
        numbers: Each body's index in the model's own list.
        senses: For each joint, 1 if its second body is the one that the model names first, or -1.
        tidy: Given some bodies, turns their q and v from the principal axes to the model's, in
            place. The last two axes of each are the body and its numbers.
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
    senses: Floats
    tidy: Callable[[Ints, Floats, Floats], None]

    @property
    def columns(self) -> int:
        return len(self.q0) + len(self.v0) + 6 * len(self.senses)
