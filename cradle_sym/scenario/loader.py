"""Loading a scenario from a file, a script or flags."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from cradle_sym import kinds
from cradle_sym.checks import Faults
from cradle_sym.files import PathLike, user_path
from cradle_sym.language import Message
from cradle_sym.scenario.file_scenario import FileScenario, build
from cradle_sym.scenario.form import Form, form_of, forms_with_flags, standard
from cradle_sym.scenario.limits import MOST_BYTES, refuse_too_much
from cradle_sym.scenario.reader import read_settings
from cradle_sym.scenario.scenario import ModelScenario, Scenario
from cradle_sym.scenario.script import run_of
from cradle_sym.scenario.settings import Settings
from cradle_sym.text.encoding import read_text


def load(path: PathLike) -> FileScenario[Any]:
    """Read and check a scenario file.

    The result has `run()`, and holds `model`, `q0`, `v0`, `start_time`, `duration`, `sample`
    and `tolerance` in SI units and radians.
    """
    faults = Faults()
    form, settings = read_file(path, faults)
    return replace(build(form, settings, {}, faults), notes=notes_on(path, settings))


def read_file(path: PathLike, faults: Faults) -> tuple[Form, Settings]:
    text = read_text(path, MOST_BYTES)
    refuse_too_much(text, os.fspath(path))
    return read_settings(text, os.fspath(path), faults, user_path(path).parent)


def notes_on(path: PathLike | None, settings: Settings) -> tuple[Message, ...]:
    """A file that was never saved would else pass for the user's own model."""
    if path is None or any(key or table in kinds.KINDS for table, key in settings):
        return ()
    english = (
        f"{path} sets nothing, so the defaults are used. Was it saved? "
        "`cradle-sym new` writes a file to start from."
    )
    chinese = (
        f"{path} 中没有任何设置，因此使用默认值。文件是否已保存？可用 `cradle-sym new` 生成模板。"
    )
    return (Message("empty_scenario", english, chinese),)


def is_script(path: PathLike | None) -> bool:
    return path is not None and Path(path).suffix.lower() == ".py"


def load_with_flags(path: PathLike | None, flags: Mapping[str, Any]) -> Scenario:
    """That of a file or a script, or the default one, with `flags` winning over it."""
    if path is not None and is_script(path):
        return ModelScenario.of_run(run_of(path)).with_keys(flags)
    faults = Faults()
    form, settings = (None, {}) if path is None else read_file(path, faults)
    if form is None or {table for table, _ in settings} <= {"run"}:
        form = _form_for(flags)
    return replace(build(form, settings, flags, faults), notes=notes_on(path, settings))


def new_scenario(kind: str | None, flags: Mapping[str, Any]) -> FileScenario:
    """What a new file of this kind describes."""
    form, faults = _form_for(flags) if kind is None else form_of(kind), Faults()
    if not form.starter:
        return build(form, {}, flags)
    form, settings = read_settings(form.starter, "the new file", faults)
    return build(form, settings, flags, faults)


def _form_for(flags: Mapping[str, Any]) -> Form:
    """The default kind's, unless a flag is another kind's alone."""
    usual = form_of(kinds.DEFAULT.name)
    foreign = set(map(standard, flags)) - usual.addresses.keys()
    return next((form for form in forms_with_flags() if foreign & form.addresses.keys()), usual)
