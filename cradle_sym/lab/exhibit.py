"""What the lab asks of a kind of model: where a drag puts it, and which equations to show."""

from collections.abc import Iterator
from typing import Any, Generic

import numpy as np

from cradle_sym import kinds
from cradle_sym.errors import InputError
from cradle_sym.lab.dragging import DIGITS, centre_of, reaching, short
from cradle_sym.lab.equations import Card, ends
from cradle_sym.lab.request import Blow, Grip
from cradle_sym.model import M
from cradle_sym.quantities import Array
from cradle_sym.scenario.scenario import Scenario
from cradle_sym.scenario.settings import Settings, Trail
from cradle_sym.schema import Parameter
from cradle_sym.shapes import Shape

HALVINGS = 20


class Exhibit(Generic[M]):
    """As it stands, it needs nothing but the model's shapes and its derivation."""

    def __init__(self, scenario: Scenario[M]) -> None:
        self.scenario, self.model, self.t0 = scenario, scenario.model, scenario.start_time
        self.q0 = np.array(scenario.q0, dtype=float)
        still = np.zeros(len(self.model.velocities))
        self.v0 = still if scenario.v0 is None else np.array(scenario.v0, dtype=float)

    def described(self, key: Parameter) -> Parameter:
        """A key with the meaning and the unit that its field shows."""
        return key

    def equations(self, blow: Blow | None) -> Iterator[Card]:
        """`blow` is the run's first impact."""
        for page in self.model.derivation().pages:
            results = [ends(one) for one in page.equations.values() if one.boxed]
            yield Card((page.title.en, page.title.zh or page.title.en), results, [])

    def dragged(self, grip: Grip, near: Array) -> tuple[Array, Array]:
        """The start that brings what is gripped nearest to its point, from the coordinates `near`.

        It is at rest, and stops short of whatever the model refuses.
        """
        rest = np.zeros(len(self.v0))
        wanted = reaching(lambda q: self.place(grip, q), grip.point, near)
        sound, unsound = (near if self.accepts(near, rest) else self.q0), wanted
        for q in (short(wanted), wanted):
            if self.accepts(q, rest):
                return q, rest
        for _ in range(HALVINGS):
            middle = short((sound + unsound) / 2, 2 * DIGITS)
            sound, unsound = (middle, unsound) if self.accepts(middle, rest) else (sound, middle)
        return sound, rest

    def entries(self, q: Array, v: Array, settings: Settings) -> dict[Trail, Any]:
        """What to write in a file with these settings, for a start that `dragged` has given."""
        return {("start", "q"): q.tolist(), ("start", "v"): None}

    def shapes(self, q: Array) -> list[Shape]:
        return self.model.shapes(np.array([self.t0]), q[np.newaxis])

    def place(self, grip: Grip, q: Array) -> Array:
        """Of what is gripped."""
        return centre_of(self.shapes(q), grip)

    def accepts(self, q: Array, v: Array) -> bool:
        try:
            self.model.problem(q, v, self.t0)
        except InputError:
            return False
        return True


def exhibit_of(scenario: Scenario[M]) -> Exhibit[M]:
    return kinds.part(scenario.model.kind, "exhibit", Exhibit)(scenario)
