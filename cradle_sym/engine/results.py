"""Reads a finished workspace into a Run, and says what the user should know about it."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cradle_sym.engine.workspace import Record, Workspace
from cradle_sym.language import Message
from cradle_sym.model import M
from cradle_sym.problem import Problem
from cradle_sym.run import STICKING, Energy, Run, State, event_type
from cradle_sym.runtime.structs import Table

IMPACT = np.dtype(
    [("t", "f8"), ("contact", "i8"), ("speed", "f8"), ("impulse", "f8"), ("energy_lost", "f8")]
)
CONTACT = np.dtype([("contact", "i8"), ("closed", "f8"), ("opened", "f8")])
LEDGER_TOLERANCE = 1e-6  # of the greatest energy
LOG_SHORTENED = "log-shortened"


def collect_run(model: M, problem: Problem, w: Workspace) -> Run[M]:
    record = w.record
    elapsed = record.times[: record.rows].copy()
    if record.rows < len(record.times) or not w.window.last or w.window.now < w.window.end:
        elapsed[-1] = w.window.origin + w.window.now
    # It may have stopped on a grid point. At the start, though, an impact lies between the two.
    rows = record.rows - (record.rows > 2 and elapsed[-1] <= elapsed[-2])
    energy = Energy(*record.energy[:rows].T)
    energy.work[:] -= energy.work[0]
    contacts = w.model.unilateral
    multipliers = record.forces[:rows, contacts : problem.contacts]
    run = Run(
        model=model,
        t=w.model.start_time + elapsed[:rows],
        q=record.q[:rows],
        v=record.v[:rows],
        energy=energy,
        impacts=_log(record.impacts, record.impact_count, IMPACT),
        impact_count=record.impact_count,
        impact_states=_log(record.states, record.state_count, _state_type(problem.nq, problem.nv)),
        contacts=_log(record.contacts, record.contact_count, CONTACT),
        forces=record.forces[:rows, :contacts],
        constraint_forces=multipliers[:, problem.constraint_order],
        min_gap=record.min_gap if contacts else None,
        warnings=run_warnings(problem, record)
        + ledger_warning(record.energy[:rows], record.least_energy),
        tolerance=w.model.tolerance,
        around_first_impact=_first_collision(record, len(problem.q0)),
        **_friction(problem, record, rows),
        **_events(problem, record),
    )
    if problem.tidy:
        problem.tidy(run.q)
        problem.tidy(run.impact_states["q"])
        problem.tidy(run.events["q"])
        problem.tidy(run.events["q_after"])
    return run


def _friction(problem: Problem, record: Record, rows: int) -> dict[str, Any]:
    if not problem.frictions:
        return {}
    slips = [friction.slips for friction in problem.frictions]
    forces = np.zeros((rows, len(slips), max(slips)))
    forces[:, np.arange(max(slips)) < np.c_[slips]] = record.forces[:rows, problem.contacts :]
    return {
        "friction_contacts": tuple(friction.contact for friction in problem.frictions),
        "friction_forces": forces if max(slips) > 1 else forces[:, :, 0],
        "friction_limits": record.limits[:rows],
        "sticking": _log(record.sticking, record.sticking_count, STICKING),
    }


def _events(problem: Problem, record: Record) -> dict[str, Any]:
    if not problem.events:
        return {}
    kind = event_type(len(problem.q0), len(problem.v0))
    return {"events": _log(record.events, record.event_count, kind)}


@cache
def _state_type(nq: int, nv: int) -> np.dtype[np.void]:
    vectors = [("q", "f8", (nq,)), ("v_before", "f8", (nv,)), ("v_after", "f8", (nv,))]
    return np.dtype([("t", "f8"), ("body", "i8"), *vectors])


def _log(table: Table, count: int, kind: np.dtype[np.void]) -> NDArray[np.void]:
    """The rows as records. Every field is 8 bytes wide, and just one is an index."""
    if not count:
        return np.empty(0, kind)
    rows = table[:count].copy()
    index = 0 if kind is CONTACT or kind is STICKING else 1
    rows.view(np.int64)[:, index] = table[:count, index]
    return rows.view(kind)[:, 0]


def _first_collision(record: Record, nq: int) -> tuple[State, State] | None:
    if record.snapshots < 2:
        return None
    before, after = (State(float(r[0]), r[1 : 1 + nq], r[1 + nq :]) for r in record.first_collision)
    return before, after


def run_warnings(problem: Problem, record: Record) -> list[Message]:
    alarms = zip(problem.watches, record.alarms.tolist(), strict=True)
    raised = [describe(t, int(body)) for describe, (t, body) in alarms if describe and t < np.inf]
    warnings = [*problem.notes, *raised]
    if record.gain_time < np.inf:
        warnings.append(
            Message(
                "restitution-lowered",
                f"At t = {record.gain_time:.6g} s, and perhaps later, simultaneous impacts with "
                "unequal restitution would have gained energy, so they all took the smallest.",
                f"在 t = {record.gain_time:.6g} s 时（此后也可能如此），恢复系数不同的同时碰撞"
                "会使能量增加，因此都取了最小的恢复系数。",
            )
        )
    if record.friction_gain_time < np.inf:
        warnings.append(
            Message(
                "restitution-lowered",
                f"At t = {record.friction_gain_time:.6g} s, and perhaps later, an impact with "
                "friction would have gained energy, so its restitution was lowered until it did "
                "not.",
                f"在 t = {record.friction_gain_time:.6g} s 时（此后也可能如此），带摩擦的碰撞"
                "会使能量增加，因此降低了恢复系数，直到能量不再增加。",
            )
        )
    if record.paradox_time < np.inf:
        warnings.append(
            Message(
                "painleve-paradox",
                f"At t = {record.paradox_time:.6g} s, and perhaps later, no finite force could "
                "keep a contact sliding (Painlevé's paradox), so an impulse ended its slip.",
                f"在 t = {record.paradox_time:.6g} s 时（此后也可能如此），没有有限的力能使接触点"
                "继续滑动（潘勒韦悖论），因此由一次冲量终止了滑动。",
            )
        )
    if record.estimate_time < np.inf:
        warnings.append(
            Message(
                "collapse-assumed",
                f"At t = {record.estimate_time:.6g} s, and perhaps later, a hundred million "
                "impacts in one instant had not come to an end, so the rest were taken as plastic. "
                "Too much energy may have been lost. Use less unequal masses.",
                f"在 t = {record.estimate_time:.6g} s 时（此后也可能如此），同一瞬间的碰撞"
                "超过一亿次仍未结束，其余碰撞按完全非弹性处理，损失的能量可能偏大。请减小质量之比。",
            )
        )
    counts = {
        "impacts": record.impact_count,
        "impact states": record.state_count,
        "contacts": record.contact_count,
        "spells of sticking": record.sticking_count,
        "events": record.event_count,
    }
    if cut := [f"{count:,} {name}" for name, count in counts.items() if count > record.log_limit]:
        warnings.append(
            Message(
                LOG_SHORTENED,
                f"The log was shortened to the first {record.log_limit:,} of {' and '.join(cut)}. "
                "The motion, the count and the energy ledger include them all.",
                f"记录只保留了前 {record.log_limit:,} 条。运动、碰撞次数和能量收支仍包含全部事件。",
            )
        )
    return warnings


def ledger_warning(ledger: Table, least: float = 0.0) -> list[Message]:
    residual, size = abs(Energy(*ledger.T).residual).max(), abs(ledger).max()
    if not residual > max(LEDGER_TOLERANCE * size, least):
        return []
    return [
        Message(
            "ledger-open",
            f"The energy ledger does not close: it is off by {residual:.2g} J, "
            f"{residual / size:.1g} of the energy. Use a smaller tolerance.",
            f"能量收支不平衡，相差 {residual:.2g} J。请减小误差容限。",
        )
    ]
