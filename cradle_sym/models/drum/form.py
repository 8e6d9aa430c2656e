"""A drum's scenario file. It has no [start]: the drum starts from rest."""

from dataclasses import replace

import numpy as np

from cradle_sym.checks import shown
from cradle_sym.errors import InputError
from cradle_sym.models.drum.model import Drum
from cradle_sym.models.drum.parameters import OF_THE_BALL, no_friction
from cradle_sym.scenario.form import Form, Keys, Start, Values


class DrumForm(Form[Drum]):
    title, title_zh = "A concentric drum", "同心鼓"
    advice = (
        "Every key is optional. A number is in the unit named beside it, or carries its own: "
        'sag = "11 cm".'
    )
    optional = ("ball",)

    def own_tables(self) -> dict[str, Keys]:
        keys = dict(Drum.schema)
        del keys["ball"]  # the table says so
        ball = {name.removeprefix("ball_"): keys.pop(name) for name in OF_THE_BALL}
        usual = {name: replace(key, default=key.usual) for name, key in ball.items()}
        return {self.name: keys, "ball": usual}

    def stray(self, table: str | None, key: str) -> str | None:
        if (table, key) == ("ball", "radius"):  # moved to [drum], it would resize the drum
            return f"[ball] has no key {shown(key)}, since the ball is a point. Remove it."
        return no_friction(key)

    def model(self, values: Values) -> Drum:
        return Drum(**values[self.name], **values.get("ball", {}))

    def start(self, model: Drum, values: Values) -> Start:
        earliest, end = float(model.each("start").min()), values["run"]["duration"]
        if model.ball:  # players may wait for a ball that is let go at zero
            earliest = min(earliest, 0.0)
        if 0 < end <= earliest:
            raise InputError(
                f"duration is {end:g} s, but the run ends at that time, and the first player "
                f"starts at {earliest:g} s. Give a later one."
            )
        return Start(model.rest(), np.zeros(len(model.velocities)), earliest)
