"""A sweep as a table to read, and as JSON."""

import json
import math
import sys
from tempfile import TemporaryFile
from typing import Any, Self

import numpy as np

from cradle_sym.checks import counted
from cradle_sym.cli import output
from cradle_sym.cli.summary import summary_of
from cradle_sym.run import Run
from cradle_sym.sweeps.batches import Rows
from cradle_sym.sweeps.record import Record

MOST_ROWS, MOST_OUTCOMES = 50, 12
OF_A_FAILURE: dict[str, Any] = dict.fromkeys(("final", "impacts", "energy", "min_gap"))
OF_A_FAILURE |= {"warnings": [], "events": None, "sticking": None}


def describe_run(run: Run) -> dict[str, Any]:
    """As `run --json` does."""
    return summary_of(run.model).json(run)


class JsonRuns:
    """Keeps the runs' objects on disk until all are there to be printed in order."""

    def __init__(self, sweep: Record) -> None:
        self.sweep, self.places = sweep, np.full(len(sweep), -1)

    def __enter__(self) -> Self:
        self.file = TemporaryFile()
        return self

    def __exit__(self, *failure: object) -> None:
        self.file.close()

    def add(self, rows: Rows) -> None:
        for run, text in rows.descriptions.items():
            self.places[run] = self.file.tell()
            self.file.write(f"{text}\n".encode())

    def print(self) -> None:
        sys.stdout.write('{"runs": [')
        for run in range(len(self.sweep)):
            sys.stdout.write(", " * (run > 0) + json.dumps(self._object(run), allow_nan=False))
        print("]}")

    def _object(self, run: int) -> dict[str, Any]:
        sweep, described = self.sweep, OF_A_FAILURE
        if self.places[run] >= 0:
            self.file.seek(self.places[run])
            described = json.loads(self.file.readline())
        point = zip(sweep.axes, sweep.point(run), strict=True)
        outcomes = zip(sweep.outcomes, sweep.cells(run), strict=True)
        return described | {
            "parameters": {axis.name: value for axis, value in point},
            "outcomes": {name: _number(value, sweep.counts(name)) for (name, _), value in outcomes},
            "error": sweep.errors.get(run) if described is OF_A_FAILURE else None,
        }


def _number(value: Any, counts: bool = False) -> Any:
    if isinstance(value, np.ndarray):
        return list(map(_number, value.tolist()))
    return None if not math.isfinite(value) else int(value) if counts else value


def sweep_summary(sweep: Record) -> str:
    """Angles are in degrees. Of a long sweep, only both ends."""
    labels = [*sweep.parameters, *sweep.outcomes[:MOST_OUTCOMES]]
    count, end = len(sweep), MOST_ROWS // 5
    shown = range(count) if count <= MOST_ROWS else [*range(end), *range(count - end, count)]
    rows = []
    for run in shown:
        values = [*sweep.point(run), *sweep.cells(run)]
        cells = [_cell(value, label.unit) for label, value in zip(labels, values, strict=False)]
        if run in sweep.errors:
            cells[len(sweep.axes)] = "failed"
        rows.append(cells)
    if count > MOST_ROWS:
        rows.insert(end, ["..."] * len(labels))
    header = [name + f" ({_unit(unit)})" * bool(unit) for name, unit in labels]
    cut = count > MOST_ROWS or len(sweep.outcomes) > MOST_OUTCOMES
    more = " Many values show as their range and their count." * bool(sweep.lists)
    more += " The whole table is what --out writes." * (cut or bool(sweep.lists))
    return f"{output.table(header, rows)}\n\n{counted(count, 'run')}.{more}"


def _unit(unit: str) -> str:
    return unit.replace("rad", "deg") if unit.startswith("rad") else unit


def _cell(value: Any, unit: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, np.ndarray):
        ends = [value.min(), value.max()] if len(value) else [math.nan]
        span = " to ".join(dict.fromkeys(_cell(float(x), unit) for x in ends))
        return f"{span} ({len(value):,})"
    if isinstance(value, tuple):
        return f"[{','.join(_cell(item, unit) for item in value)}]"
    value = math.degrees(value) if unit.startswith("rad") else value
    whole = abs(value) < 1e9 and value == int(value)
    return "-" if math.isnan(value) else str(int(value)) if whole else f"{value:z.6g}"


def troubles(sweep: Record) -> list[str]:
    """The first failure and the first warning, and how many there are."""
    lines: list[str] = [sweep.doubt] if sweep.doubt else []
    for texts, what in ((sweep.errors, "failed"), (sweep.warnings, "gave warnings")):
        if texts:
            run = min(texts)
            point = zip(sweep.axes, sweep.point(run), strict=True)
            where = ", ".join(
                f"{axis.name} = {_cell(value, axis.unit)} {_unit(axis.unit)}".strip()
                for axis, value in point
            )
            lines.append(f"{len(texts):,} of {len(sweep):,} runs {what}. At {where}: {texts[run]}")
    return lines
