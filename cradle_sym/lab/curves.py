"""The numbers behind the page's plots. Times count from the start of the run."""

import base64
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from cradle_sym.analysis.motion import leading_coordinate, motion_of, velocity_trace
from cradle_sym.figures.catalogue import names_of
from cradle_sym.figures.energies import ledger_lines
from cradle_sym.figures.letters import NO_WIDTH
from cradle_sym.figures.names import Names
from cradle_sym.lab.limits import MOST_ROWS
from cradle_sym.quantities import Array
from cradle_sym.run import Run

MOST_COLUMNS = 12  # of the coordinates, and of the velocities
MOST_IMPACTS = 5_000


def packed(values: Array) -> str:
    """As little-endian float32, which is finer than any screen."""
    with np.errstate(over="ignore"):
        return base64.b64encode(np.asarray(values, "<f4").tobytes()).decode()


def plotted_columns(run: Run) -> list[int]:
    """All, or of many the leading coordinate and those that range widest."""
    count, leading = run.q.shape[1], leading_coordinate(run)
    reach = np.ptp(run.q, axis=0)
    reach[[one.rate is None for one in run.model.coordinates]] = -1  # places before quaternions
    reach[leading] = np.inf
    widest = sorted(np.argsort(-reach, kind="stable")[:MOST_COLUMNS].tolist())
    fastest = np.argsort(-np.ptp(run.v, axis=0), kind="stable")[:MOST_COLUMNS] + count
    return widest + sorted(fastest.tolist())


def lines(run: Run, columns: Sequence[int], names: Names) -> dict[int, dict[str, Any]]:
    """By column, in the units of a figure. A coordinate also has its `rate`."""
    count, found = run.q.shape[1], {}
    # Both sides of each impact are among the points, unless they are too many to tell apart.
    exact = len(run.impact_states) <= MOST_ROWS
    rates = None if exact else run.model.rates(run.q, run.v)
    for i in columns:
        scale, more = names.scale(i), {}
        if i >= count:
            t, y = velocity_trace(run, i - count) if exact else (run.t, run.v[:, i - count])
        else:
            if rates is None:
                t, y, rate = (motion := motion_of(run, i)).t, motion.q, motion.v
            else:
                t, y, rate = run.t, run.q[:, i], rates[:, i]
            more = {"rate": packed(rate * scale)}
        found[i] = {"t": packed(t - run.t[0]), "y": packed(y * scale), **more}
    return found


def curves(run: Run) -> dict[str, Any]:
    both, columns = [names_of(run, lang) for lang in ("en", "zh")], plotted_columns(run)
    names, leading = both[0], leading_coordinate(run)

    def words(say: Callable[[Names], str]) -> list[str]:
        """Without what only Matplotlib needs."""
        return [say(one).replace(NO_WIDTH, "").replace(r"\$", "$") for one in both]

    def described(i: int) -> dict[str, Any]:
        return {"column": i, "name": words(lambda one: one.name(i)), "unit": names.unit(i)}

    def group(members: list[int]) -> dict[str, Any]:
        return {"title": words(lambda one: _title(one, members)), "columns": members}

    ledgers = [ledger_lines(run, one) for one in both]
    return {
        "start": float(run.t[0]),
        "span": float(run.t[-1] - run.t[0]),
        "lines": [described(i) | line for i, line in lines(run, columns, names).items()],
        "groups": list(map(group, Names.grouped(names, columns))),
        "leading": leading,
        "energy": [
            {"key": one.key, "name": (one.label, other.label)}
            | {"t": packed(one.t - run.t[0]), "y": packed(one.values)}
            for one, other in zip(*ledgers, strict=True)
        ],
        "residual": float(np.abs(run.energy.residual).max()),
        "impacts": _impacts(run, words(lambda one: one.contact_axis("Impulse", "冲量", "N s"))),
    }


def _title(names: Names, members: list[int]) -> str:
    first = members[0]
    if first < names.count and names.run.model.coordinates[first].rate is None:  # a quaternion
        return names.say("Orientation", "姿态")
    return Names.quantity(names, first)


def _impacts(run: Run, title: list[str]) -> dict[str, Any]:
    """Of very many, the strongest."""
    log = run.impacts
    log = log[np.sort(np.argsort(-log["impulse"], kind="stable")[:MOST_IMPACTS])]
    return {
        "title": title,
        "count": run.impact_count,
        "possible": run.min_gap is not None,
        "t": packed(log["t"] - run.t[0]),
        "y": packed(log["impulse"]),
        "contacts": packed(log["contact"] + 1),
    }
