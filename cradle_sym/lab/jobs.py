"""What the lab computes for each request."""

import re
from typing import Any

import numpy as np

from cradle_sym.analysis.comparison import compare
from cradle_sym.checks import Faults
from cradle_sym.errors import CradleError, InputError
from cradle_sym.figures.animation.film import film_of
from cradle_sym.figures.catalogue import figures_of, names_of
from cradle_sym.lab import curves, downloads
from cradle_sym.lab.controls import changed, controls
from cradle_sym.lab.drafts import FILE, Draft, FileDraft, ScriptDraft
from cradle_sym.lab.equations import typeset
from cradle_sym.lab.exhibit import exhibit_of
from cradle_sym.lab.limits import MOST_ROWS, MOST_SHOWN
from cradle_sym.lab.request import Attachment, Grip, Request
from cradle_sym.lab.script import Script
from cradle_sym.lab.translation import bilingual, fault
from cradle_sym.language import Message
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.scenario.form import Form
from cradle_sym.scenario.scenario import Scenario
from cradle_sym.schedule import default_sample
from cradle_sym.simulation import simulate

Answer = dict[str, Any]
PLACED = re.compile(rf"{FILE}(?:, line (\d+))?: (.*)", re.DOTALL)
INSTANT = 1e-6  # of the run: so long is the one that shows a start


class Desk:
    """Answers from the request alone. What it keeps only saves time, or continues a drag."""

    def __init__(self, script: Script | None) -> None:
        self.script = script
        self._form: Form | None = None
        self._shown: tuple[str, Run] | None = None
        self._held: tuple[Any, Array] | None = None  # a drag, and where it has got to

    def answer(self, job: str, request: Request) -> Answer | Attachment:
        """It has the `text` after the changes. With `faults`, it has those that could be read."""
        text = request.text
        try:
            draft = self._read(text, request)
            for name, typed in request.changes.items():
                draft = self._read(changed(draft, name, typed), request)
                text = draft.text
            if request.grip:
                draft = self._read(self._dragged(draft, request.grip), request)
            answer = getattr(self, f"_{job}")(draft, request)
        except CradleError as error:
            messages = Faults.within(error) if isinstance(error, InputError) else [str(error)]
            return {"text": text, "faults": list(map(_fault, messages))}
        return answer if isinstance(answer, Attachment) else answer | {"text": draft.text}

    def _read(self, text: str, request: Request) -> Draft:
        if request.scripted:
            if not self.script:
                raise InputError("the lab was not started with a script.")
            return ScriptDraft(text, self.script)
        draft = FileDraft(text, self._form)
        self._form = draft.form
        return draft

    def _dragged(self, draft: Draft, grip: Grip) -> str:
        exhibit = exhibit_of(draft.scenario)
        near, drag = exhibit.q0, (draft.text, grip.shape, grip.item, grip.name, grip.time)
        if self._held and self._held[0] == drag:
            near = self._held[1]
        elif self._shown and self._shown[0] == draft.text:
            run = self._shown[1]
            near = run.q[np.argmin(np.abs(run.t - grip.time))]
        q, v = exhibit.dragged(grip, near)
        self._held = drag, q
        return draft.with_start(q, v)

    def _run(self, draft: Draft, request: Request) -> Answer:
        scenario = draft.scenario
        run = scenario.sampled(sample := _sample(scenario))
        self._shown, self._held = (draft.text, run), None
        warnings = [*run.warnings, *([_coarse(sample)] if sample else [])]
        return _filmed(run) | {
            "controls": controls(draft),
            "curves": curves.curves(run),
            "warnings": [(str(one), getattr(one, "zh", one)) for one in warnings],
            "blow": _first_blow(run),
            "figures": list(figures_of(run.model.kind).of_run),
        }

    def _pose(self, draft: Draft, request: Request) -> Answer:
        """The start alone, while something is dragged."""
        scenario = draft.scenario
        instant = INSTANT * scenario.span
        options: dict[str, Any] = scenario.options() | {"duration": instant, "sample": instant}
        return _filmed(simulate(scenario.model, scenario.q0, scenario.v0, **options))

    def _ghost(self, draft: Draft, request: Request) -> Answer:
        """The other of the two models: the linear one, unless the scenario is that itself."""
        exact = draft.scenario.for_comparing()
        try:
            options: dict[str, Any] = exact.options() | {"sample": _sample(exact)}
            both = compare(exact.model, exact.q0, exact.v0, **options)
            parting = both.parting_time
        except CradleError as error:
            return {"absent": bilingual(str(error))}
        linear = both.nonlinear.model.identity() == draft.scenario.model.identity()
        own, ghost = (both.nonlinear, both.linear) if linear else (both.linear, both.nonlinear)
        warnings = [x for x in ghost.warnings if x not in own.warnings]
        if parting == own.t[0] and any(x.code == "rest-behind-contact" for x in warnings):
            # It neither starts where the run does, nor swings about a place that the run can reach.
            return {"absent": (" ".join(warnings), "".join(x.zh for x in warnings))}
        names = names_of(own, "en")
        return _filmed(own, ghost) | {
            "linear": linear,
            "parting": parting,
            "apart": None if np.ndim(both.apart) else names.amount(both.apart, 0),
            "lines": curves.lines(ghost, curves.plotted_columns(own), names),
            "warnings": [(str(x), x.zh) for x in warnings],
        }

    def _equations(self, draft: Draft, request: Request) -> Answer:
        exhibit = exhibit_of(draft.scenario)
        return {"equations": list(map(typeset, exhibit.equations(request.blow)))}

    def _derivation(self, draft: Draft, request: Request) -> Attachment:
        return downloads.derivation(draft.scenario, request.lang, "html")

    def _download(self, draft: Draft, request: Request) -> Attachment:
        return downloads.download(draft, request)


def _fault(message: str) -> Answer:
    if placed := PLACED.fullmatch(message):
        return fault(placed[2], int(placed[1]) if placed[1] else None)
    return fault(message)


def _sample(scenario: Scenario) -> float | None:
    """The usual one, unless that gives the page too much. No sample changes the motion."""
    rows = max(2, min(MOST_ROWS, MOST_SHOWN // len(scenario.model.labels)))
    fits = scenario.span / default_sample(scenario.span) <= rows * (1 + 1e-9)
    return None if fits else scenario.span / rows


def _coarse(sample: float) -> Message:
    return Message(
        "coarse-view",
        f"This run is so long or so large that the page shows it only every {sample:.3g} s, and "
        "may hide what is quicker. Downloads have all of it.",
        f"本次模拟很长或规模很大，页面每隔 {sample:.3g} s 才显示一个点，可能看不到更快的运动。"
        "下载的文件不受影响。",
    )


def _filmed(run: Run, ghost: Run | None = None) -> Answer:
    try:
        return {"film": film_of(run, ghost)}
    except InputError as error:
        return {"film": None, "unseen": bilingual(str(error))}


def _first_blow(run: Run) -> Answer | None:
    if not len(run.impacts):
        return None
    first, states = run.impacts[0], run.impact_states["q"]
    whole = len(states) and states.shape[1] == run.q.shape[1]
    q = states[0] if whole else []
    return {"contact": int(first["contact"]), "t": float(first["t"]), "q": list(map(float, q))}
