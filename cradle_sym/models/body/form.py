"""A rigid body's scenario file."""

from typing import Any

from cradle_sym.checks import Faults, is_list, shown
from cradle_sym.errors import InputError
from cradle_sym.models.body.model import RigidBody
from cradle_sym.models.body.parameters import mistaken_parameter
from cradle_sym.models.body.start import REMEDY, checked_start
from cradle_sym.models.rigid_checks import AXIS_AND_ANGLE, TURN, TWICE, typed_rotation
from cradle_sym.scenario.form import Form, Keys, Start, Values, standard
from cradle_sym.scenario.settings import Address, Setting, Settings, Trail
from cradle_sym.schema import REQUIRED, Parameter, by_name

SIZE = Parameter(
    ("Edges of the box", "长方体的棱长"), None, "m", name="size", shape="list",
    note="the edges of a uniform box, which give its inertia and contact points",
)  # fmt: skip
START = by_name(
    Parameter(
        ("Starting position", "初始位置"), None, "m", name="position", shape="list",
        note="of the centre of mass; by default it, or the pivot, is at the origin",
    ),
    Parameter(
        ("Starting orientation", "初始姿态"), None, name="orientation", shape="list",
        example=(1, 0, 0, 0), note="a quaternion w, x, y, z, in place of axis and angle",
    ),
    Parameter(
        ("Axis of the turn", "转轴"), None, name="axis", shape="list",
        note="the body starts turned about this axis",
    ),
    Parameter(("Starting angle", "初始转角"), None, "rad", "by this angle", "angle"),
    Parameter(
        ("Starting velocity", "初速度"), None, "m/s", name="velocity", shape="list",
        example=(1, 0, 0), note="of the centre of mass",
    ),
    Parameter(
        ("Starting angular velocity", "初角速度"), (0, 0, 0), "rad/s", name="angular_velocity",
        shape="list", note="in the body's axes",
    ),
)  # fmt: skip


class BodyForm(Form[RigidBody]):
    title, title_zh = "A rigid body", "刚体"
    advice = (
        "It needs a mass, and a size or an inertia. A number is in the unit named beside it, or "
        'carries its own: angle = "25 deg".'
    )
    starter = """
        [rigid_body]
        mass = 1
        size = [0.3, 0.2, 0.1]
        [start]
        position = [0, 0, 0.5]
        axis = [1, 0, 0]
        angle = 0.4
        [run]
        duration = 1.5
    """

    def own_tables(self) -> dict[str, Keys]:
        mass, *others = RigidBody.schema.values()
        return {self.name: by_name(mass, SIZE, *others), "start": START}

    def stray(self, table: str | None, key: str) -> str | None:
        return mistaken_parameter(key)

    def specialised(self, settings: Settings, faults: Faults) -> tuple[Form[RigidBody], Settings]:
        """An orientation that is an axis and an angle becomes those two keys."""
        given = settings.get(("start", "orientation"), Setting(None))
        steps: dict[str, Any] = {}
        if isinstance(given.value, dict):
            steps = {standard(key): key for key in given.value}
        elif is_list(given.value) and len(given.value) == 2:
            steps = dict(zip(TURN, range(2), strict=True))
        else:
            return self, settings
        del settings["start", "orientation"]
        if steps.keys() != set(TURN):
            wrong = f"orientation is {shown(given.value)}. Write {AXIS_AND_ANGLE}, or a quaternion."
            faults.add(given.placed(wrong))
        elif any(("start", key) in settings for key in TURN):
            faults.add(given.placed(TWICE))
        else:
            settings |= {("start", key): given.part(step) for key, step in steps.items()}
        return self, settings

    def entries(self, address: Address, value: Any, settings: Settings) -> dict[Trail, Any]:
        """The turn is given in one way only."""
        quaternion, turn = ("start", "orientation"), [("start", key) for key in TURN]
        others: dict[Trail, Any] = {}
        if address == quaternion and value is not None:
            others = dict.fromkeys(turn)
        elif address in turn:
            usual = dict(zip(turn, ((0, 0, 1), 0), strict=True))
            others = {at: settings.get(at, Setting(usual[at])).value for at in turn}
            others = (dict.fromkeys(turn) if value is None else others) | {quaternion: None}
        return others | {address: value}

    def model(self, values: Values) -> RigidBody:
        given = dict(values[self.name])
        size = given.pop("size")
        if size is None:
            if given["inertia"] is REQUIRED:
                raise InputError(
                    "inertia is missing. Give three principal moments, as in inertia = [1, 2, 3], "
                    "or the edges of a uniform box, as in size = [0.3, 0.2, 0.1]."
                )
            return RigidBody(**given)
        mass = RigidBody.schema["mass"].checked(given.pop("mass"))
        own = {name: x for name, x in given.items() if x is not RigidBody.schema[name].default}
        return RigidBody.box(mass, size, **own)

    def start(self, model: RigidBody, values: Values) -> Start:
        given = dict(values["start"])
        turn = typed_rotation(given.pop("orientation"), given.pop("axis"), given.pop("angle"))
        q, v = model.state(orientation=turn, **given)
        try:
            checked_start(model, q, v)
        except InputError as error:
            raise InputError(_in_the_files_words(str(error))) from None
        return Start(q, v)


def _in_the_files_words(message: str) -> str:
    message = message.replace(REMEDY, "Leave velocity out, and it is worked out.")
    return message.replace("q0 ", "position ").replace("v0 ", "velocity ")
