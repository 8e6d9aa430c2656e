"""The text in the page's editor, read: its scenario, its keys, and how to change them in it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from cradle_sym.checks import Faults, listed, shown
from cradle_sym.errors import InputError
from cradle_sym.lab.exhibit import exhibit_of
from cradle_sym.lab.limits import MOST_CHARACTERS
from cradle_sym.lab.request import Attachment, checked_text
from cradle_sym.lab.script import Script
from cradle_sym.quantities import Array
from cradle_sym.scenario.editing import edited
from cradle_sym.scenario.file_scenario import FileScenario, build
from cradle_sym.scenario.form import Form, Keys
from cradle_sym.scenario.limits import refuse_too_much
from cradle_sym.scenario.reader import read_settings
from cradle_sym.scenario.scenario import ARGUMENTS, ModelScenario, Scenario
from cradle_sym.scenario.settings import Address, Setting, Settings, Trail
from cradle_sym.scenario.syntax import key_lines, parse, typed_lines
from cradle_sym.schema import REQUIRED
from cradle_sym.text.values import converted

FILE = "the scenario"  # in messages


class Draft(ABC):
    """Its keys can be changed even while their values make no scenario."""

    text: str
    tables: Mapping[str, Keys]
    settings: Settings  # as they are written
    optional: tuple[str, ...] = ()  # tables that may be there or not

    @property
    @abstractmethod
    def scenario(self) -> Scenario: ...

    @abstractmethod
    def usual(self, address: Address) -> Any:
        """The value of a key that the text leaves out, or None."""

    @abstractmethod
    def with_value(self, address: Address, value: Any) -> str:
        """The text with one key set, or with None left out."""

    @abstractmethod
    def with_start(self, q: Array, v: Array) -> str: ...

    @abstractmethod
    def as_file(self) -> Attachment:
        """What gives the same run on the command line."""


class FileDraft(Draft):
    def __init__(self, text: str, earlier: Form | None) -> None:
        refuse_too_much(checked_text(FILE, text, MOST_CHARACTERS), FILE)
        self.text, self._faults = text, Faults()
        self.form, self.settings = read_settings(text, FILE, self._faults, earlier=earlier)
        self.tables, self.optional = self.form.tables, self.form.optional

    @cached_property
    def scenario(self) -> FileScenario:
        faults = Faults()
        faults.messages += self._faults.messages
        return build(self.form, self.settings, {}, faults)

    def usual(self, address: Address) -> Any:
        key = self.form.key(address)
        if key.default is None and key.usual is not None:
            return self.scenario.model.parameters[key.name]
        return None if key.default is REQUIRED else key.default

    def with_value(self, address: Address, value: Any) -> str:
        entries: dict[Trail, Any] = {address[:1]: value}
        if address[1]:
            entries = self.form.entries(address, value, self.settings)
        return edited(self.text, entries, self.form.free)

    def with_start(self, q: Array, v: Array) -> str:
        return edited(self.text, exhibit_of(self.scenario).entries(q, v, self.settings))

    def as_file(self) -> Attachment:
        return Attachment(".toml", self.text.encode())


class ScriptDraft(Draft):
    """Its text has only what differs from the script."""

    def __init__(self, text: str, script: Script) -> None:
        refuse_too_much(checked_text(FILE, text, MOST_CHARACTERS), FILE)
        self.text, self.script, model = text, script, script.scenario.model
        own = {
            name: model.schema[name]
            for name, value in model.parameters.items()
            if model.schema[name].shape != "raw" and not callable(value)
        }
        self.tables = {
            "parameters": own,
            "start": {name: ARGUMENTS[name] for name in ("q0", "v0")},
            "run": {name: ARGUMENTS[name] for name in ("duration", "tolerance")},
        }
        self.settings = self._settings()

    def _settings(self) -> Settings:
        lines = typed_lines(self.text)
        places = {trail: f"{FILE}, line {line}" for trail, line in key_lines(lines).items()}
        settings: Settings = {}
        for table, entries in parse(lines, FILE).items():
            if table not in self.tables or not isinstance(entries, dict):
                known = listed(f"[{name}]" for name in self.tables)
                wrong = f"there is no table {shown(table)}. A script has {known}."
                raise InputError(Setting(None, places.get((table,), "")).placed(wrong))
            for key, value in entries.items():
                settings[table, key] = setting = Setting(value, places.get((table, key), ""))
                if key not in self.tables[table]:
                    known = f"Its keys are {listed(self.tables[table] or ['none'])}."
                    raise InputError(setting.placed(f"[{table}] has no key {shown(key)}. {known}"))
        return settings

    @cached_property
    def scenario(self) -> ModelScenario:
        changes = {}
        for (table, key), setting in self.settings.items():
            try:
                value = converted(self.tables[table][key], setting.value, commas_part_items=False)
            except InputError as error:
                raise InputError(setting.placed(str(error))) from None
            changes[key if table == "parameters" else f"run.{key}"] = value
        return self.script.scenario.with_keys(changes)

    def usual(self, address: Address) -> Any:
        (table, key), scenario = address, self.scenario
        values = {"q0": scenario.q0, "v0": scenario.v0} | scenario.options()
        return np.asarray(
            (scenario.model.parameters if table == "parameters" else values)[key]
        ).tolist()

    def with_value(self, address: Address, value: Any) -> str:
        return edited(self.text, {address: value}, ("parameters",))

    def with_start(self, q: Array, v: Array) -> str:
        return edited(self.text, {("start", "q0"): q.tolist(), ("start", "v0"): v.tolist()})

    def as_file(self) -> Attachment:
        changed = [key for table, key in self.settings if table == "parameters"]
        script = self.script
        source = script.continued(self.scenario, changed) if self.settings else script.source
        return Attachment(".py", source.encode())
