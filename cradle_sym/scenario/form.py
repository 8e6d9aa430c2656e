"""How a scenario file describes one kind of model: its tables, their keys, and what they make."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple

import numpy as np

from cradle_sym import kinds
from cradle_sym.checks import Faults, listed, near, shown
from cradle_sym.errors import InputError
from cradle_sym.model import M
from cradle_sym.quantities import Array
from cradle_sym.scenario.settings import Address, Settings, Trail
from cradle_sym.schedule import DEFAULT_TOLERANCE
from cradle_sym.schema import Parameter, by_name

if TYPE_CHECKING:
    from cradle_sym.documents.export import Document

Keys = Mapping[str, Parameter]  # by their names in a file; a Parameter's own is that of its flag
Values = dict[str, dict[str, Any]]  # by table, then by the Parameter's name

RUN = by_name(
    Parameter(("Duration", "时长"), 5.0, "s", "the time to simulate", "duration"),
    Parameter(
        ("Spacing of the output", "采样间隔"),
        None,
        "s",
        "spacing of the output, usually 0.005; no effect on results",
        "sample",
        example=0.005,
    ),
    Parameter(
        ("Tolerance of a step", "每步的误差容限"),
        DEFAULT_TOLERANCE,
        note="error allowed in each step, 1e-13 to 1e-3",
        name="tolerance",
    ),
)
START = by_name(
    *(
        Parameter(meaning, (), note=note, name=name, shape="list", any_unit=True)
        for name, meaning, note in (
            ("q", ("Starting coordinates", "初始坐标"), "the coordinates in order; by default 0"),
            ("v", ("Starting velocities", "初始速度"), "the velocities in order; by default 0"),
        )
    )
)


class Start(NamedTuple):
    q0: Array
    v0: Array
    time: float = 0.0
    given_q0: Array | None = None  # where the model itself placed the other coordinates


class Form(Generic[M]):
    """As it stands: the model's parameters in one table, and a [start] with the lists q and v."""

    title: ClassVar[str] = "A model"
    title_zh: ClassVar[str] = "模型"
    advice: ClassVar[str] = "A number is in the unit named beside it, or carries its own."
    optional: ClassVar[tuple[str, ...]] = ()  # tables that count only where they are named
    free: ClassVar[tuple[str, ...]] = ()  # tables whose keys are the user's own names
    repeated: ClassVar[Mapping[str, str]] = {}  # [[tables]], and the first table's key for each
    unlinearised: ClassVar[Mapping[str, Any]] = {}  # keys to set before comparing
    starter: ClassVar[str] = ""  # what a new file holds beside the defaults, as TOML
    mirrors: tuple[str, ...] = ()  # tables that no file has: their keys are those of [[tables]]

    def __init__(self, name: str) -> None:
        self.name = name

    def own_tables(self) -> dict[str, Keys]:
        """Those before [run]. The first is named after the kind."""
        return {self.name: kinds.imported(kinds.KINDS[self.name].model).schema, "start": START}

    def specialised(self, settings: Settings, faults: Faults) -> tuple[Form[M], Settings]:
        """The form and the settings of one file, where its keys depend on what it holds."""
        return self, settings

    def model(self, values: Values) -> M:
        return kinds.imported(kinds.KINDS[self.name].model)(**values[self.name])

    def start(self, model: M, values: Values) -> Start:
        q = np.array(values["start"]["q"] or np.zeros(len(model.coordinates)))
        v = np.array(values["start"]["v"] or np.zeros(len(model.velocities)))
        model.problem(q, v)  # which checks them
        return Start(q, v)

    def outside_facts(self) -> list[str]:
        """A digest of each other file that the scenario's runs depend on."""
        return []

    def derivation(self, values: Values, lang: str) -> Document:
        """It needs no start."""
        return self.model(values).derivation(lang)

    def entries(self, address: Address, value: Any, settings: Settings) -> dict[Trail, Any]:
        """What to write in a file with these settings, to set one key or with None to unset it."""
        return {address: value}

    def stray(self, table: str | None, key: str) -> str | None:
        """What to say of a key that it does not have, if the usual advice would mislead."""
        return None

    @cached_property
    def tables(self) -> dict[str, Keys]:
        tables = self.own_tables() | {"run": RUN}
        own = tables[self.name].items()  # an added parameter may have capitals
        return tables | {self.name: {standard(x) if key.added else x: key for x, key in own}}

    @cached_property
    def addresses(self) -> dict[str, Address]:
        """Of each flag. Of two keys of one name, the earlier table's has it."""
        found: dict[str, Address] = {}
        for table, keys in self.tables.items():
            for key, parameter in keys.items():
                found.setdefault(parameter.name, (table, key))
        return found

    def address(self, name: str) -> Address:
        """What a flag's name, or `table.key`, stands for."""
        for spelling in (name, standard(name)):
            table, _, key = spelling.partition(".")
            if spelling in self.addresses:
                return self.addresses[spelling]
            if key in self.tables.get(table, ()):
                return table, key
        known = [flag for flag, at in self.addresses.items() if self.key(at).shape != "raw"]
        hint = near(name, known) or f" Its keys are {listed(known[:40])}."
        raise InputError(f"a {self.name} scenario has no key {shown(name)}.{hint}")

    def key(self, address: Address) -> Parameter:
        return self.tables[address[0]][address[1]]


def standard(name: str) -> str:
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def form_of(kind: str) -> Form:
    return _form(kinds.KINDS[kind])


@cache
def _form(kind: kinds.Kind) -> Form:
    return kinds.part(kind.name, "form", Form)(kind.name)


def forms_with_flags() -> list[Form]:
    return [form_of(kind.name) for kind in kinds.KINDS.values() if kind.flags]
