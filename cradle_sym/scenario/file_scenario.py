"""A scenario that is built from the settings of a file and of flags."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self, cast

from cradle_sym import kinds
from cradle_sym.checks import Faults, is_list, number
from cradle_sym.errors import InputError
from cradle_sym.model import M
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.scenario.form import Form, Values, form_of
from cradle_sym.scenario.scenario import Scenario, as_json
from cradle_sym.scenario.settings import Address, Setting, Settings
from cradle_sym.schema import Parameter
from cradle_sym.text.values import converted

if TYPE_CHECKING:
    from cradle_sym.documents.export import Document


@dataclass(frozen=True, eq=False)
class FileScenario(Scenario[M]):
    """Its keys are those of its form. Its settings are in their keys' own units."""

    form: Form[M] = field(repr=False)
    settings: Settings = field(repr=False)
    given_q0: Array | None = field(repr=False)

    def run(self) -> Run[M]:
        """Simulate the scenario."""
        with _placing_faults(self.form, self.settings):
            run = super().run()
        if not run.stopped:
            run.t[-1] = self.duration  # which the sum may miss by rounding
        return run

    def key(self, name: str) -> Parameter:
        return self._key_at(self.form.address(name))

    def _key_at(self, address: Address) -> Parameter:
        """Under its flag's name, or as `table.key` if another key has taken that."""
        key = self.form.key(address)
        hidden = self.form.addresses.get(key.name, address) != address
        return replace(key, name=".".join(address)) if hidden else key

    def with_keys(self, changes: Mapping[str, Any]) -> Self:
        return self._same_start(changes) or cast(
            Self, replace(build(self.form, self.settings, changes), notes=self.notes)
        )

    def _same_start(self, changes: Mapping[str, Any]) -> Self | None:
        """The quick way, for sweeps. A list, though, may set how many bodies there are."""
        for name, value in changes.items():
            key = self.model.schema.get(name)
            if not key or key.moves_start or type(value) is not float:
                return None
            if name not in self.form.addresses or is_list(getattr(self.model, name)):
                return None
        settings = {self.form.addresses[name]: Setting(x) for name, x in changes.items()}
        model = self.model.with_parameters(**changes)
        return replace(self, model=model, settings=self.settings | settings)

    def identity(self, varied: set[str]) -> Any:
        """Without the defaults, to which a later release may add."""
        usual = form_of(kinds.DEFAULT.name).tables
        entries = [
            (table, "", 0.0) for table, key in self.settings if not key and table not in usual
        ]
        for (table, name), setting in self.settings.items():
            key = self._key_at((table, name)) if name else None
            counts = key and key.name not in varied and (table, name) != ("run", "sample")
            if key and counts and setting.value != key.default:
                entries.append((table, name, as_json(setting.value)))
        return [*sorted(entries), *self.form.outside_facts()]

    def for_comparing(self) -> Self:
        exact = self.with_keys(self.form.unlinearised)
        return exact if exact.given_q0 is None else replace(exact, q0=exact.given_q0)

    def detached(self) -> Self:
        return replace(self, settings={at: Setting(one.value) for at, one in self.settings.items()})


def build(
    form: Form[M], settings: Settings, changes: Mapping[str, Any], faults: Faults | None = None
) -> FileScenario[M]:
    """The scenario of a file's `settings`, with `changes` winning over them."""
    settings, values = read_values(form, settings, changes, faults)
    with _placing_faults(form, settings):
        faults, start = Faults(), None
        if (model := faults.check(form.model, values)) is not None:
            start = faults.check(form.start, model, values)
        for name, value in values["run"].items():
            if value is not None:
                faults.check(number, name, value, above=0)
        if faults or model is None or start is None:
            raise faults.error()
    start.q0.flags.writeable = start.v0.flags.writeable = False
    return FileScenario(
        model, start.q0, start.v0, **values["run"], start_time=start.time,
        form=form, settings=settings, given_q0=start.given_q0,
    )  # fmt: skip


def derivation_of(
    form: Form, settings: Settings, changes: Mapping[str, Any], faults: Faults, lang: str
) -> "Document":
    settings, values = read_values(form, settings, changes, faults)
    with _placing_faults(form, settings):
        return form.derivation(values, lang)


def read_values(
    form: Form[M], settings: Settings, changes: Mapping[str, Any], faults: Faults | None
) -> tuple[Settings, Values]:
    """The settings with their units converted, and the value of every key."""
    faults = Faults() if faults is None else faults
    settings = {(form.name, ""): Setting(None)} | settings
    for name, value in changes.items():
        if address := faults.check(form.address, name):
            settings[address] = Setting(value)
    absent = set(form.optional) - {table for table, _ in settings}
    values: Values = {
        table: {key.name: key.default for key in keys.values()}
        for table, keys in form.tables.items()
        if table not in absent
    }
    for (table, name), setting in settings.items():
        if not name:
            continue
        key = form.key((table, name))
        try:
            value = converted(key, setting.value, commas_part_items=not setting.place)
        except InputError as error:
            faults.add(setting.placed(str(error)))
        else:
            values[table][key.name] = value
            settings[table, name] = setting._replace(value=value)
    # Without the keys that could not be read, further checks would blame the wrong values.
    faults.raise_any()
    return settings, values


@contextmanager
def _placing_faults(form: Form[M], settings: Settings) -> Iterator[None]:
    """Put the file and line before each message that begins with the name of a key."""
    try:
        yield
    except InputError as error:
        by_name = {form.key(at).name: setting for at, setting in settings.items() if at[1]}
        faults = Faults()
        for message in Faults.within(error):
            setting = by_name.get(re.split(r"\W", message, maxsplit=1)[0], Setting(None))
            faults.add(setting.placed(message))
        raise faults.error() from None
