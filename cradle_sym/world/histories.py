"""From the engine's logs to a run's impacts, lasting contacts and forces."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cradle_sym.engine.results import CONTACT, IMPACT, LOG_SHORTENED
from cradle_sym.language import Message
from cradle_sym.runtime.structs import Ints, Table
from cradle_sym.world.task import Assembly
from cradle_sym.world.workspace import Workspace

PAIR_IMPACT = np.dtype([*IMPACT.descr, ("first", "i8"), ("second", "i8")])
STATE = np.dtype(
    [("t", "f8"), ("body", "i8"), ("q", "f8", 7), ("v_before", "f8", 6), ("v_after", "f8", 6)]
)
MOST_FORCES = 20_000_000  # rows times pairs, unless q and v hold more


class PairLogs(NamedTuple):
    pairs: Ints
    impacts: NDArray[np.void]
    contacts: NDArray[np.void]
    forces: Table
    warnings: list[Message]


def _in_order(log: Table, column: int) -> Table:
    """Islands write their entries in turn, each at its own time."""
    return log[np.argsort(log[:, column], kind="stable")]


def _filled(dtype: np.dtype[np.void], *columns: Table | Ints) -> NDArray[np.void]:
    log = np.empty(len(columns[0]), dtype)
    for name, column in zip(dtype.names or (), columns, strict=True):
        log[name] = column
    return log


def pair_logs(task: Assembly, w: Workspace, forces: Table, start: float) -> PairLogs:
    """Pairs are numbered in the order of their first impacts, and then those that had none."""
    record, count = w.record, w.bodies.count
    blows = _in_order(record.log[: record.impacts], 0)
    spells = _in_order(record.spells[: record.spell_count], 2)
    ends = task.numbers[np.vstack((blows[:, 1:3], spells[:, :2], forces[:, :2])).astype(np.int64)]
    keys = np.minimum(*ends.T) * count + np.maximum(*ends.T)
    keys, earliest, which = np.unique(keys, return_index=True, return_inverse=True)
    order = earliest.argsort()
    pairs = np.column_stack(np.divmod(keys[order], count))
    struck, held, pressed = np.split(order.argsort()[which], np.cumsum([len(blows), len(spells)]))
    impacts = _filled(PAIR_IMPACT, start + blows[:, 0], struck, *blows.T[3:], *pairs[struck].T)
    end = record.times[record.rows - 1] - 1e-6 * w.settings.step
    opened = np.where(spells[:, 3] < end, start + spells[:, 3], np.nan)
    contacts = _filled(CONTACT, held, start + spells[:, 2], opened)
    warnings = _shortened(w)
    if record.rows * len(pairs) <= max(MOST_FORCES, record.rows * task.columns):
        table = _table(forces, pressed, (record.rows, len(pairs)))
    else:
        table = np.zeros((record.rows, 0))
        warnings.append(_forces_left_out(record.rows, len(pairs)))
    return PairLogs(pairs, impacts, contacts, table, warnings)


def _table(forces: Table, pairs: Ints, shape: tuple[int, int]) -> Table:
    """An entry of the log stands for all the rows within one step."""
    table, (first, end) = np.zeros(shape), forces[:, 2:4].astype(np.int64).T
    entry = np.repeat(np.arange(len(forces)), end - first)
    rows = np.arange(len(entry)) + (end - np.cumsum(end - first))[entry]
    table[rows, pairs[entry]] = forces[entry, 4]
    return table


def impact_states(task: Assembly, w: Workspace, start: float) -> NDArray[np.void]:
    log = _in_order(w.record.states[: w.record.state_count], 0)
    bodies, q, before, after = log[:, 1].astype(np.int64), log[:, 2:9], log[:, 9:15], log[:, 15:]
    task.tidy(bodies, q.copy(), before)
    task.tidy(bodies, q, after)
    return _filled(STATE, start + log[:, 0], bodies, q, before, after)


def _shortened(w: Workspace) -> list[Message]:
    record = w.record
    logs = (
        (record.log, record.impacts, f"of {record.impacts:,} impacts", "碰撞"),
        (record.states, record.state_count, "states at impacts", "碰撞时的状态"),
        (record.spells, record.spell_count, "lasting contacts", "持续接触"),
    )
    cut = [(f"{len(log):,}", en, zh) for log, count, en, zh in logs if count > len(log)]
    english = " and ".join(f"the first {kept} {en}" for kept, en, _ in cut)
    chinese = "、".join(f"前 {kept} 条{zh}" for kept, _, zh in cut)
    message = Message(
        LOG_SHORTENED,
        f"The log was shortened to {english}. The motion, the count and the energy ledger include "
        "them all.",
        f"记录只保留了{chinese}。运动、碰撞次数和能量收支仍包含全部事件。",
    )
    return [message] if cut else []


def _forces_left_out(rows: int, pairs: int) -> Message:
    most = MOST_FORCES // pairs
    return Message(
        "forces-left-out",
        f"The run keeps no contact forces, since {pairs:,} pairs of bodies have touched, which is "
        f"too many for {rows:,} rows. For the forces, choose a sample that gives {most:,} at most.",
        f"共有 {pairs:,} 对物体发生过接触，{rows:,} 行的接触力数据过大，因此未予保留。"
        f"如需接触力，请增大 sample，使行数不超过 {most:,}。",
    )
