"""A comparison in a few tables that a student can read."""

import math

import numpy as np

from cradle_sym.analysis.comparison import Comparison
from cradle_sym.analysis.motion import leading_coordinate
from cradle_sym.checks import listed
from cradle_sym.cli.output import MOST_ROWS, table
from cradle_sym.cli.summary import Summary, summary_of
from cradle_sym.run import Run

CLEAR = 10  # times the integrator's error: a smaller difference may be the integrator's doing


def comparison_summary(both: Comparison) -> str:
    linear = _facts(both.linear, both.swing_period["linear"])
    nonlinear = _facts(both.nonlinear, both.swing_period["nonlinear"])
    own = summary_of(both.nonlinear.model)
    parts = [
        own.heading() + _equilibrium(both, own),
        table(
            [f"over {both.linear.t[-1] - both.linear.t[0]:g} s", "linear", "nonlinear"],
            [[name, linear[name], nonlinear[name]] for name in linear],
        ),
        _difference(both, own),
        _impacts(both),
        _periods(both, own),
    ]
    return "\n\n".join(filter(None, parts))


def _facts(run: Run, period: float | None) -> dict[str, str]:
    impacts = {"impacts": f"{run.impact_count:,}"} if run.min_gap is not None else {}
    return impacts | {
        "from peak to peak (s)": _cell(period, "#.6g"),
        "energy at the start (J)": f"{run.energy.total[0]:.5g}",
        "energy at the end (J)": f"{run.energy.total[-1]:.5g}",
    }


def _equilibrium(both: Comparison, own: Summary) -> str:
    if both.equilibrium is None:
        return ""
    places = (f"{own.name(i)} = {value:z.6g}" for i, value in enumerate(both.equilibrium))
    return f"\nThe linear model is about {', '.join(places)}."


def _difference(both: Comparison, own: Summary) -> str:
    largest, error = both.largest, float(both.integrator_error.max())
    if not largest.size:
        return f"The two models give the same {own.coordinates}."
    unit = own.model.coordinates[largest.coordinate].unit

    def amount(value: float, form: str) -> str:
        shown = (math.degrees(value), "deg") if unit == "rad" else (value, unit)
        return f"{shown[0]:{form}} {shown[1]}".strip()

    limits, t = np.atleast_1d(both.apart), both.parting_time
    apart = amount(limits[0], ".6g")
    if np.ptp(limits):
        each = (f"{limit:.3g} in {own.name(i)}" for i, limit in enumerate(limits[:MOST_ROWS]))
        apart = listed(each, "or")
    verdict = (
        "so the difference is the models' own."
        if largest.size > CLEAR * error
        else "too much to tell the models apart. Try a smaller tolerance or a shorter run."
    )
    return (
        f"The {own.coordinates} differ by up to {amount(largest.size, '.3g')} "
        f"({own.name(largest.coordinate)}, at {largest.t:.4g} s).\n"
        + (f"They never part by {apart}." if t is None else f"They part by {apart} at {t:.4g} s.")
        + f"\nThe integrator's error is about {amount(error, '.1g')}, {verdict}"
    )


def _impacts(both: Comparison) -> str:
    rows = []
    for count, row in enumerate(both.impacts[:MOST_ROWS], 1):
        lag = None if row.linear is None or row.nonlinear is None else row.nonlinear - row.linear
        times = (_cell(t, "z.6f") for t in (row.linear, row.nonlinear, lag))
        rows.append([str(count), *times])
    if not rows:
        return ""
    shown = f", the first {MOST_ROWS} of {len(both.impacts):,}" * (len(both.impacts) > MOST_ROWS)
    header = ["number", "linear (s)", "nonlinear (s)", "later by (s)"]
    return f"Main impacts{shown}\n{table(header, rows)}"


def _periods(both: Comparison, own: Summary) -> str:
    if not both.period:
        return ""
    rows = [
        [
            f"{math.degrees(row.amplitude):.10g}",
            *(_cell(t, "#.7g") for t in (row.linear, row.series, row.nonlinear, row.measured)),
            f"{row.error_percent:z.3f}%",
            f"{row.nonlinear / row.linear - 1:z.3%}",
        ]
        for row in both.period
    ]
    header = ["degrees", "linear", "series", "exact", "measured", "linear's error", "longer by"]
    name = own.name(leading_coordinate(both.nonlinear))
    return f"Period (s) of {name} by amplitude, alone and undamped\n{table(header, rows)}"


def _cell(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)
