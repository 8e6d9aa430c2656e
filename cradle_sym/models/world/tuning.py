"""One body's parameters, under such names as `ball.mass` and `ball.vx`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cradle_sym.checks import listed, near, number, shown
from cradle_sym.errors import InputError
from cradle_sym.models.world.bodies import ZERO, Body
from cradle_sym.schema import Parameter

COMPONENTS = {
    prefix + axis: (vector, i)
    for prefix, vector in (("", "position"), ("v", "velocity"), ("omega_", "angular_velocity"))
    for i, axis in enumerate("xyz")
}
REPLACES = {"mass": "density", "density": "mass"}
CHINESE = {
    "radius": "半径", "height": "高度", "size": "棱长", "mass": "质量", "density": "密度",
    "friction": "摩擦系数", "restitution": "恢复系数",
}  # fmt: skip


def keys_of(body: Body) -> list[str]:
    own = [key for key in body.schema if key != "name"]
    return own + [key for key, (vector, _) in COMPONENTS.items() if vector in own]


def value_of(body: Body, key: str) -> Any:
    if key in COMPONENTS:
        return _vector(body, COMPONENTS[key][0])[COMPONENTS[key][1]]
    return body.mass if key == "mass" else body.given.get(key)


def _vector(body: Body, key: str) -> tuple[float, ...]:
    return body.position if key == "position" else body.given.get(key, ZERO)


def parameter_of(name: str, body: Body, key: str) -> Parameter:
    """Its default is the body's present value."""
    if key not in (keys := keys_of(body)):
        hint = near(key, keys) or f" What can be set is {listed(keys)}."
        raise InputError(f"{name}.{key} names nothing: a {body.shape} has no {shown(key)}.{hint}")
    one = body.schema.get(key) or Parameter((key, key), unit=body.schema[COMPONENTS[key][0]].unit)
    meaning = f"{name}: {key}", f"{name}：{CHINESE.get(key, key)}"
    return replace(one, name=f"{name}.{key}", meaning=meaning, default=value_of(body, key), note="")


def given_for(body: Body, key: str, value: Any) -> dict[str, Any]:
    """The keywords that set one key. None takes a keyword away."""
    if key not in COMPONENTS:
        return {key: value} | ({REPLACES[key]: None} if key in REPLACES else {})
    vector, axis = COMPONENTS[key]
    values = list(_vector(body, vector))
    values[axis] = 0.0 if value is None else number(key, value)
    return {vector: values}


def changed(body: Body, changes: Mapping[str, Any]) -> Body:
    """A component wins over its whole vector, whichever is given first."""
    if REPLACES.keys() <= changes.keys():
        raise InputError("mass and density are both set for one body. Keep one of the two.")
    for key in sorted(changes, key=COMPONENTS.__contains__):
        body = type(body)(**body.given | given_for(body, key, changes[key]))
    return body
