"""A world's scenario file, with a [[body]] and a [[joint]] for each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, islice, pairwise, product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.checks import Faults, choice, is_list, listed, near, shown, whole_number
from cradle_sym.errors import InputError
from cradle_sym.models.rigid_checks import (
    AXIS_AND_ANGLE,
    TURN,
    TWICE,
    Vector,
    typed_rotation,
    vector,
)
from cradle_sym.models.world import tuning
from cradle_sym.models.world.assembly import to_world
from cradle_sym.models.world.bodies import SHAPES, Body, Plane
from cradle_sym.models.world.joints import Joint
from cradle_sym.models.world.model import World
from cradle_sym.models.world.parameters import MOST_BODIES, names_of, unknown_body
from cradle_sym.scenario.form import Form, Keys, Start, Values, standard
from cradle_sym.scenario.settings import Address, Setting, Settings, Trail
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


SURFACE = ("friction", "restitution")
LISTED = (*SURFACE, "mass", "radius", "height", "size", "x", "y", "z", "vx", "vy", "vz")
MOST_LISTED = 8


class Group(NamedTuple):
    """What one [[body]] stands for."""

    first: Body
    counts: Sequence[int]
    spacing: Vector | None

    def bodies(self) -> Iterator[Body]:
        """x runs fastest. A name gets the copy's number."""
        first = self.first
        if prod(self.counts) == 1:
            yield first
            return
        pitch = _extent(first) if self.spacing is None else np.array(self.spacing)
        for number, (z, y, x) in enumerate(product(*map(range, self.counts[::-1])), 1):
            yield first.moved(pitch * (x, y, z), first.name and f"{first.name}{number}")


def _all_of(groups: Sequence[Group]) -> tuple[Body, ...]:
    if (count := sum(prod(group.counts) for group in groups)) > MOST_BODIES:
        raise InputError(f"bodies has {count:,} bodies, but the limit is {MOST_BODIES:,}.")
    return tuple(body for group in groups for body in group.bodies())


def _names(groups: Sequence[Group]) -> Iterator[str | None]:
    """Copies without a name have none in common."""
    number = 1
    for first, counts, _ in groups:
        yield first.name or (f"{first.shape}{number}" if prod(counts) == 1 else None)
        number += prod(counts)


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
        name = "brick"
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

    def __init__(self, name: str, groups: Sequence[Group] = ()) -> None:
        """Without groups it is the form of any file, which has yet to be read."""
        super().__init__(name)
        self.groups = groups
        self.by_name = {name: i for i, name in enumerate(_names(groups)) if name}
        plain = (
            name for name in self.by_name if "." not in name and name not in (self.name, "run")
        )
        self.mirrors = tuple(islice(plain, MOST_LISTED))

    def own_tables(self) -> dict[str, Keys]:
        """The first few [[body]] have their main keys in tables of their own, for sliders."""
        tables: dict[str, Keys] = {self.name: World.schema}
        for name in self.mirrors:
            body = self.groups[self.by_name[name]].first
            keys = (x for x in (SURFACE if body.fixed else LISTED) if x in tuning.keys_of(body))
            tables[name] = {key: tuning.parameter_of(name, body, key) for key in keys}
        return tables

    def address(self, name: str) -> Address:
        """Any other key of a body counts as one of the world's."""
        own, dot, key = name.strip().rpartition(".")
        if not dot or (standard(own) in (self.name, "run") and own not in self.by_name):
            return super().address(name)
        if own in self.mirrors and standard(key) in self.tables[own]:
            return own, standard(key)
        return self.name, self.key((self.name, f"{own}.{standard(key)}")).name

    def key(self, address: Address) -> Parameter:
        own, dot, key = address[1].rpartition(".")
        if not dot:
            return super().key(address)
        if own in self.by_name:
            return tuning.parameter_of(own, self.groups[self.by_name[own]].first, key)
        if own not in self._bodies:
            names = list(dict.fromkeys([*self.by_name, *self._bodies]))
            raise InputError(f"{address[1]} names {unknown_body(own, names)}")
        return tuning.parameter_of(own, self._bodies[own], key)

    @cached_property
    def _bodies(self) -> dict[str, Body]:
        bodies = _all_of(self.groups)
        return dict(zip(names_of(bodies), bodies, strict=True))

    def entries(self, address: Address, value: Any, settings: Settings) -> dict[Trail, Any]:
        own, _, key = self.key(address).name.rpartition(".")
        if own in self.by_name:
            entry = self.by_name[own]
            if isinstance(value, str):  # a component joins a list of bare numbers
                value = converted(self.key(address), value, commas_part_items=False)
            keywords = tuning.given_for(self.groups[entry].first, key, value)
            return {("body", entry, name): x for name, x in keywords.items()}
        if own:
            raise InputError(f"{own} is one copy of a [[body]], so a file cannot set its {key}.")
        return {address: value}

    def stray(self, table: str | None, key: str) -> str | None:
        if key not in World.schema and any(key in kind.schema for kind in SHAPES.values()):
            return f"{key} belongs to one body. Move it below that body's line [[body]]."
        return None

    def specialised(self, settings: Settings, faults: Faults) -> tuple[Form[World], Settings]:
        """Each entry is tried here, where its lines are known."""
        bodies, joints = (
            _entries(key, settings.get((self.name, key), Setting(())), faults)
            for key in ("bodies", "joints")
        )
        groups = [group for entry in bodies if (group := faults.check(_group, entry))]
        for entry in joints:
            faults.check(_joint, entry)
        return WorldForm(self.name, groups), settings

    def model(self, values: Values) -> World:
        given, faults = dict(values[self.name]), Faults()
        if given["bodies"] is REQUIRED:
            raise InputError('bodies is missing. Add a [[body]] for each, with shape = "sphere".')
        changes = {name: given.pop(name) for name in list(given) if "." in name}
        for table in self.mirrors:
            now = {key.name: key.default for key in self.tables[table].values()}
            changes |= {name: x for name, x in values[table].items() if x is not now[name]}
        bodies, joints = (
            _entries(key, Setting(given[key]), faults) for key in ("bodies", "joints")
        )
        groups = [_group(entry) for entry in bodies]
        given["joints"] = [_joint(entry) for entry in joints]
        faults.raise_any()
        by_entry: dict[int, dict[str, Any]] = {}
        for name in list(changes):
            own, _, key = name.rpartition(".")
            if own in self.by_name:
                by_entry.setdefault(self.by_name[own], {})[key] = changes.pop(name)
        for i, own_changes in by_entry.items():
            groups[i] = groups[i]._replace(first=tuning.changed(groups[i].first, own_changes))
        world = World(**given | {"bodies": _all_of(groups)})
        return world.with_parameters(**changes) if changes else world

    def start(self, model: World, values: Values) -> Start:
        q, v = model.state()
        model.problem(q, v)  # which checks them
        return Start(q, v)


def bodies_by_entry(bodies: Setting) -> list[range]:
    """For each [[body]] of a sound file, the places in the world of those that it stands for."""
    ends = accumulate((prod(_group(entry).counts) for entry in bodies.parts()), initial=0)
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


def _group(entry: Setting) -> Group:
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
        if spacing is not None and "repeat" not in map(standard, entry.value):
            raise InputError("spacing is given without repeat. Add one, as in repeat = [5, 1, 1].")
        return Group(first, counts, None if spacing is None else vector("spacing", spacing))
    except InputError as error:
        raise _placed(entry, error) from None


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
