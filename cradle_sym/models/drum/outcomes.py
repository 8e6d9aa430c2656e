"""What a sweep keeps of a drum's run."""

from typing import Any

from cradle_sym.errors import InputError
from cradle_sym.models.drum.model import NO_EFFECT, Drum
from cradle_sym.schema import Parameter
from cradle_sym.sweeps.grid import Axis
from cradle_sym.sweeps.outcomes import Outcome, Outcomes


class DrumOutcomes(Outcomes[Drum]):
    own = {
        "tilt": Outcome(
            ("Tilt at the end", "末时刻的倾角"), lambda run: float(run.model.tilt(run.q[-1])), "rad"
        ),
        "tilt_direction": Outcome(
            ("Direction of the tilt", "倾斜的方位"),
            lambda run: float(run.model.tilt_direction(run.q[-1])),
            "rad",
        ),
    }
    usual = ("tilt", "tilt_direction", "impacts", "final_energy")

    def axis(self, key: Parameter, values: Any) -> Axis:
        start = self.scenario.q0, self.scenario.v0
        if key.name == "ball_height" and not self.scenario.model.starts_at_rest(*start):
            raise InputError(NO_EFFECT)
        return super().axis(key, values)
