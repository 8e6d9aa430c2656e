"""A cradle's scenario file. Its angles are in degrees."""

import numpy as np

from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.start import checked_start, start_angles
from cradle_sym.scenario.form import Form, Keys, Start, Values
from cradle_sym.schema import Parameter, by_name

START = by_name(
    Parameter(
        ("Starting angles", "释放角度"), (-30,), "deg", name="angles", shape="list",
        note="from ball 1 on, negative to the left; others rest",
    ),
    Parameter(
        ("Starting rates", "初角速度"), (), "deg/s", name="rates", shape="list",
        note="from ball 1 on, negative to the left",
    ),
    Parameter(
        ("Balls lifted", "提起的球数"), None, name="lift", shape="count", example=2,
        note="give the one angle to this many balls, kept together",
    ),
)  # fmt: skip


class CradleForm(Form[Cradle]):
    title, title_zh = "A Newton's cradle", "牛顿摆"
    advice = (
        "Every key is optional. A number is in the unit named beside it, or carries its own: "
        'length = "30 cm".'
    )
    # Leaning balls that are lifted together under the linear gap would overlap under the exact one.
    unlinearised = {"equations": "nonlinear"}

    def own_tables(self) -> dict[str, Keys]:
        return {self.name: Cradle.schema, "start": START}

    def start(self, model: Cradle, values: Values) -> Start:
        start = values["start"]
        given = start_angles(model, np.radians(start["angles"]), start["lift"])
        q, v = checked_start(model, given, np.radians(start["rates"]))
        q[: len(given)] = given  # as typed: if it has to be moved, the run says so
        return Start(q, v, given_q0=given)
