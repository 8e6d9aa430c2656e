"""Outcomes such as `x@event` and `x'@impact2`: a value at each event or impact, by name."""

import re
from dataclasses import dataclass

from cradle_sym.analysis.columns import column_of
from cradle_sym.analysis.sections import TIME, at_events, at_impacts
from cradle_sym.checks import counted, shown, whole_number
from cradle_sym.errors import CradleError, InputError
from cradle_sym.model import Model
from cradle_sym.problem import Problem, Task
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.sweeps.functions import OF_AN_OUTCOME
from cradle_sym.sweeps.outcomes import Outcome

FORM = re.compile(r"(.+?)\s*@\s*(event|impact)s?[ _]?([0-9]{1,9})?", re.IGNORECASE)
LOGGED = {"speed": ("m/s", "碰撞速度"), "impulse": ("N s", "冲量")}  # with each impact


@dataclass(frozen=True)
class Section:
    name: str
    of: str  # a coordinate, a velocity, t or one of LOGGED
    impacts: bool  # or else events
    which: int | None
    after: float | None

    def __call__(self, run: Run) -> Array:
        if any(warning.code == "log-shortened" for warning in run.warnings):
            raise CradleError(
                f"{OF_AN_OUTCOME}{self.name!r} needs the run's whole log, which was shortened. "
                "Shorten the duration."
            )
        if (column := self.column(run.model)) is not None:
            t, values = (at_impacts if self.impacts else at_events)(run, column, self.which)
        else:
            log = run.impacts
            log = log if self.which is None else log[log["contact"] == self.which]
            t, values = log["t"], log[self.of]
        return values.copy() if self.after is None else values[t >= self.after]

    def column(self, model: Model) -> int | None:
        """None for what is logged with an impact. The model's own names come first."""
        field = f"the first part of {self.name}"
        if self.of not in (label.name for label in model.labels):
            if self.of == "t":
                return TIME
            if self.impacts and self.of in LOGGED:
                return None
            if self.of.isdecimal():
                most = len(model.coordinates)
                return whole_number(field, float(self.of), at_least=1, at_most=most) - 1
        return column_of(model, self.of, field)


def section_outcome(name: str, model: Model, task: Task | None, after: float | None) -> Outcome:
    if not (found := FORM.fullmatch(name)):
        raise InputError(
            f"outcome is {shown(name)}, but one with @ must be such as x@event or x'@impact, "
            "or x@event2 for the second Event alone."
        )
    of, where, number = found[1], found[2].lower(), int(found[3]) if found[3] else None
    section = Section(name, of, where == "impact", None if number is None else number - 1, after)
    column = section.column(model)
    if task is not None:
        _check_it_occurs(section, model, task, column)
    if column is None:
        unit, chinese = LOGGED[of]
        unit = unit if model.labels[0].unit else ""
    elif column == TIME:
        unit, chinese = "s", "时刻"
    else:
        of, unit = model.labels[column].name if of.isdecimal() else of, model.labels[column].unit
        chinese = f" {of}"
    if section.impacts:
        en, zh = "impact", "碰撞"
        if number:
            en, zh = f"impact at contact {number}", f"接触点 {number} 的碰撞"
    else:
        en, zh = (f"event {number}", f"事件 {number} ") if number else ("event", "事件")
    en, zh = f"{of} at each {en}", f"每次{zh}时的{chinese}"
    if after is not None:
        en, zh = f"{en} from {after:g} s on", f"{after:g} s 起{zh}"
    return Outcome((en, zh), section, unit, own=True)


def _check_it_occurs(section: Section, model: Model, task: Task, column: int | None) -> None:
    if isinstance(task, Problem):
        count = task.contacts - task.constraints if section.impacts else len(task.events)
    elif not section.impacts:
        count = 0
    elif column in (None, TIME) and section.which is None:
        return
    else:
        raise InputError(
            f"outcome is {section.name}, but of a {model.noun}'s impacts there are only t@impact, "
            "speed@impact and impulse@impact."
        )
    if not 0 <= (section.which or 0) < count:
        noun = "contact" if section.impacts else "event"
        remedy = "They count from 1" if count else "Choose another outcome"
        raise InputError(
            f"outcome is {section.name}, but the model has {counted(count, noun)}. {remedy}."
        )
