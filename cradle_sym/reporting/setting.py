"""The first page of a report: what was simulated."""

from contextlib import suppress
from typing import Any

import numpy as np
import sympy as sp

from cradle_sym.analysis.columns import ends_of
from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.errors import InputError
from cradle_sym.figures.animation.still import start_figure
from cradle_sym.language import Words
from cradle_sym.model import Model
from cradle_sym.reporting.tables import shortened
from cradle_sym.reporting.warnings import add_warnings
from cradle_sym.reporting.worked_example import readable
from cradle_sym.run import Run
from cradle_sym.scenario.form import RUN
from cradle_sym.schema import Parameter

TITLE = ("The scenario", "算例")
HEADER = [("Parameter", "参数"), ("Value", "取值"), ("Unit", "单位")]
CAPTION = ("The model and the run.", "模型与模拟的参数。")
ENERGIES = (
    "The energy is {start} at the start and {end} at the end.",
    "机械能起初为 {start}，最后为 {end}。",
)
MOST_SHOWN = 9  # numbers in one cell

Row = list[Any]


def setting_page(run: Run, parameters: list[Row], state: list[Any] | None = None) -> Derivation:
    """`state` has what to call each column of q and v, if not by its name."""
    page, count = Derivation(*TITLE), run.impact_count
    impacts = (f", with {count:,} impact{'s' * (count != 1)}", f"，共发生 {count} 次碰撞")
    english, chinese = ("", "") if run.min_gap is None else impacts
    if run.stopped:
        english, chinese = f", when an event stops it{english}", f"（因事件而终止）{chinese}"
    page.say(
        f"The motion is followed from {{first}} to {{last}}{english}. {ENERGIES[0]}",
        f"模拟从 {{first}} 到 {{last}}{chinese}。{ENERGIES[1]}",
        first=with_unit(float(run.t[0]), "s"),
        last=with_unit(float(run.t[-1]), "s"),
        **energies(run),
    )
    add_warnings(page, run.warnings)
    add_start_figure(page, run)
    page.table(HEADER, parameters + run_rows(run), *CAPTION)
    labels, ends = run.model.labels, np.hstack([ends_of(x) for x in (run.q, run.v)])
    names = state or [label.name for label in labels]
    rows = [[name, *pair] for name, pair in zip(names, ends.T.tolist(), strict=True)]
    header: list[Any] = [("Quantity", "物理量"), ("At the start", "初值"), ("At the end", "末值")]
    if any(label.unit for label in labels):
        header.append(("Unit", "单位"))
        rows = [[*row, label.unit] for row, label in zip(rows, labels, strict=True)]
    page.table(header, shortened(rows), "The first and the last state.", "初始状态与最终状态。")
    return page


def energies(run: Run) -> dict[str, Any]:
    """The values in ENERGIES."""
    total = run.energy.total
    return {"start": with_unit(float(total[0]), "J"), "end": with_unit(float(total[-1]), "J")}


def add_start_figure(page: Derivation, run: Run) -> None:
    with suppress(InputError):  # it has no shape
        run.model.shapes(run.t[:1], run.q[:1])
        page.figure(
            lambda lang: start_figure(run), "The start, to scale.", "初始状态，按比例绘制。"
        )


def parameter_rows(model: Model) -> list[Row]:
    """Those that play a part. Counts, and values for each ball or player, are told elsewhere."""
    values = model.parameters
    return [
        _row(key, values[name])
        for name, key in model.schema.items()
        if values[name] is not None and (key.applies is None or key.applies(values))
        if key.shape not in ("count", "flag") and not (key.per and key.per.counter)
    ]


def run_rows(run: Run) -> list[Row]:
    span = float((run.t[-1] if run.planned_end is None else run.planned_end) - run.t[0])
    return [_row(RUN["duration"], span), _row(RUN["tolerance"], run.tolerance)]


def _row(key: Parameter, value: Any) -> Row:
    return [key.meaning, _cell(key, value), key.unit.replace("^2", "²")]


def _cell(key: Parameter, value: Any) -> Any:
    if isinstance(value, str):
        return key.options.get(value, value)
    if callable(value):
        return ("a function of the state", "状态的函数")
    if not isinstance(value, tuple):
        return readable(value)
    if np.size(value) > MOST_SHOWN:
        return _counted(len(value))
    matrix = sp.ImmutableMatrix(np.atleast_2d(value)).applyfunc(lambda x: readable(float(x)))
    if matrix.rows > 1 and not (matrix.is_square and matrix.is_diagonal()):
        return matrix
    return sp.Tuple(*(matrix.diagonal() if matrix.rows > 1 else matrix))


def _counted(count: int) -> Words:
    return f"{count:,} of them", f"共 {count} 个"
