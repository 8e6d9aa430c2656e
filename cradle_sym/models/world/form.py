"""A world's scenario file, with a [[body]] and a [[joint]] for each."""

from collections.abc import Callable, Iterator, Mapping
from itertools import accumulate, pairwise, product
from math import prod
from typing import Any

import numpy as np

from cradle_sym.checks import Faults, choice, is_list, listed, near, shown, whole_number
from cradle_sym.errors import InputError
from cradle_sym.models.rigid_checks import AXIS_AND_ANGLE, TURN, TWICE, typed_rotation, vector
from cradle_sym.models.world.assembly import to_world
from cradle_sym.models.world.bodies import SHAPES, Body, Plane
from cradle_sym.models.world.joints import Joint
from cradle_sym.models.world.model import World
from cradle_sym.models.world.parameters import MOST_BODIES
from cradle_sym.scenario.form import Form, Keys, Start, Values, standard
from cradle_sym.scenario.settings import Setting, Settings
from cradle_sym.schema import REQUIRED, Parameter, by_name
from cradle_sym.text.values import converted


def _key(name: str, unit: str = "", shape: Any = "list") -> Parameter:
    return Parameter((name, name), None, unit, name=name, shape=shape)


PLACING = by_name(
    _key("axis"), _key("angle", "rad", "number"), _key("repeat"), _key("spacing", "m")
)
JOINT = by_name(
    *(_key(name, shape="raw") for name in ("kind", "first", "second")),
    _key("anchor", "m"),
    _key("axis"),
)


class WorldForm(Form[World]):
    title, title_zh = "A world of many bodies", "多刚体世界"
    advice = (
        "Each [[body]] has a shape: plane, sphere, box, cylinder, capsule or hull. A number is in "
        'SI units, or carries its own: radius = "2 cm".'
    )
    repeated = {"body": "bodies", "joint": "joints"}
    starter = """
        [world]
        restitution = 0.3
        [[body]]
        shape = "plane"
        [[body]]
        shape = "box"
        size = [0.1, 0.1, 0.1]
        position = [0, 0, 0.05]
        repeat = [1, 1, 5]
        [[body]]
        shape = "sphere"
        name = "ball"
        radius = 0.05
        density = 7800
        position = [-0.6, 0, 0.3]
        velocity = [3, 0, 0]
        [run]
        duration = 1.5
    """

    def own_tables(self) -> dict[str, Keys]:
        return {self.name: World.schema}

    def stray(self, table: str | None, key: str) -> str | None:
        if key not in World.schema and any(key in kind.schema for kind in SHAPES.values()):
            return f"{key} belongs to one body. Move it below that body's line [[body]]."
        return None

    def specialised(self, settings: Settings, faults: Faults) -> tuple[Form[World], Settings]:
        """Each entry is tried here, where its lines are known."""
        for key, make in (("bodies", _bodies), ("joints", _joint)):
            given = settings.get((self.name, key), Setting(()))
            for entry in _entries(key, given, faults):
                faults.check(make, entry)
        return self, settings

    def model(self, values: Values) -> World:
        given, faults = dict(values[self.name]), Faults()
        if given["bodies"] is REQUIRED:
            raise InputError('bodies is missing. Add a [[body]] for each, with shape = "sphere".')
        bodies, joints = (
            _entries(key, Setting(given[key]), faults) for key in ("bodies", "joints")
        )
        rows = [_bodies(entry) for entry in bodies]
        given["joints"] = [_joint(entry) for entry in joints]
        faults.raise_any()
        if (count := sum(count for count, _ in rows)) > MOST_BODIES:
            raise InputError(f"bodies has {count:,} bodies, but the limit is {MOST_BODIES:,}.")
        return World(**given | {"bodies": [body for _, copies in rows for body in copies()]})

    def start(self, model: World, values: Values) -> Start:
        return Start(*model.state())


def bodies_by_entry(bodies: Setting) -> list[range]:
    """For each [[body]] of a sound file, the places in the world of those that it stands for."""
    ends = accumulate((_bodies(entry)[0] for entry in bodies.parts()), initial=0)
    return [range(first, last) for first, last in pairwise(ends)]


def _entries(key: str, given: Setting, faults: Faults) -> list[Setting]:
    if is_list(given.value) and all(isinstance(entry, dict) for entry in given.value):
        return given.parts()
    table = "body" if key == "bodies" else "joint"
    faults.add(
        given.placed(f"{key} is {shown(given.value)}. Write a [[{table}]] for each instead.")
    )
    return []


def _values(entry: Setting, keys: Keys, unknown: Callable[[str], str]) -> dict[str, Any]:
    """In SI units. An orientation may be a table of an axis and an angle."""
    faults, values = Faults(), {}
    parts = [(standard(key), entry.part(key)) for key in entry.value]
    for name, part in parts:
        if name == "orientation" and isinstance(part.value, dict):
            if set(map(standard, part.value)) != set(TURN):
                faults.add(
                    part.placed(f"orientation is {shown(part.value)}. Write {AXIS_AND_ANGLE}.")
                )
            else:
                parts += [(standard(key), part.part(key)) for key in part.value]
        elif name in values:
            faults.add(part.placed(TWICE if name in TURN else f"{name} is given twice. Keep one."))
        elif name not in keys:
            faults.add(part.placed(unknown(name)))
        else:
            try:
                values[name] = converted(keys[name], part.value, commas_part_items=False)
            except InputError as error:
                faults.add(part.placed(str(error)))
    faults.raise_any()
    return values


def _placed(entry: Setting, error: InputError) -> InputError:
    """Each message gets the line of the key that it is about."""
    faults, keys = Faults(), {standard(key): key for key in entry.value}
    for message in Faults.within(error):
        words = (message.split(" ")[0], message.partition(": ")[2].split(" ")[0])
        key = next((keys[word] for word in words if word in keys), None)
        faults.add((entry.part(key) if key else entry).placed(message))
    return faults.error()


def _bodies(entry: Setting) -> tuple[int, Callable[[], Iterator[Body]]]:
    """How many an entry stands for, and what makes them."""
    shape = next((value for key, value in entry.value.items() if standard(key) == "shape"), None)
    try:
        if shape is None:
            raise InputError(f"shape is missing. A body is a {listed(SHAPES, 'or')}.")
        kind = SHAPES[choice("shape", shape, list(SHAPES))]
    except InputError as error:
        raise _placed(entry, error) from None
    keys = {
        "shape": _key("shape", shape="word"),
        **kind.schema,
        **({} if kind is Plane else PLACING),
    }
    values = _values(entry, keys, lambda name: _unknown(name, keys, kind.unknown(name)))
    del values["shape"]
    try:
        if any(key in values for key in TURN):
            given = (values.pop(key, None) for key in ("orientation", *TURN))
            values["orientation"] = typed_rotation(*given)
        counts, spacing = _counts(values.pop("repeat", (1, 1, 1))), values.pop("spacing", None)
        first = kind(**values)
        if prod(counts) == 1:
            if spacing is not None and "repeat" not in map(standard, entry.value):
                raise InputError(
                    "spacing is given without repeat. Add one, as in repeat = [5, 1, 1]."
                )
            return 1, lambda: iter([first])
        pitch = _extent(first) if spacing is None else np.array(vector("spacing", spacing))
    except InputError as error:
        raise _placed(entry, error) from None
    return prod(counts), lambda: _copies(first, counts, pitch)


def _unknown(name: str, keys: Mapping[str, Any], usual: str) -> str:
    hint = near(name, keys)
    return f"a body has no key {shown(name)}.{hint}" if hint and "Did you" not in usual else usual


def _counts(repeat: Any) -> list[int]:
    if len(repeat) != 3:
        raise InputError(f"repeat is {shown(list(repeat))}, but must be counts along x, y and z.")
    counts = [whole_number("repeat", x, at_least=1, at_most=2**53) for x in repeat]
    if prod(counts) > MOST_BODIES:
        raise InputError(f"repeat gives {prod(counts):,} bodies, but the limit is {MOST_BODIES:,}.")
    return counts


def _extent(body: Body) -> Any:
    """Along the world's axes, of the box about the body."""
    axes = to_world(np.array(body.quaternion), np.eye(3))
    return 2 * (np.array(body.geometry.half) @ abs(axes) + body.geometry.skin)


def _copies(first: Body, counts: list[int], pitch: Any) -> Iterator[Body]:
    """x runs fastest. A name gets the copy's number."""
    for number, (z, y, x) in enumerate(product(*map(range, counts[::-1])), 1):
        yield first.moved(pitch * (x, y, z), first.name and f"{first.name}{number}")


def _joint(entry: Setting) -> Joint:
    def unknown(name: str) -> str:
        hint = near(name, JOINT) or f" Its keys are {listed(JOINT)}."
        return f"a joint has no key {shown(name)}.{hint}"

    values = _values(entry, JOINT, unknown)
    try:
        if missing := [name for name in ("kind", "first", "anchor") if name not in values]:
            raise InputError(
                f"a joint needs a kind, a first body and an anchor. Add {listed(missing)}."
            )
        return Joint(**values)
    except InputError as error:
        raise _placed(entry, error) from None
