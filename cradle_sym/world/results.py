"""Reads a workspace into a run, and says what the user should know about it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.csv_tables import write_csv
from cradle_sym.files import PathLike
from cradle_sym.language import Message
from cradle_sym.model import M, M_co
from cradle_sym.run import Energy, Run
from cradle_sym.runtime.structs import Ints, Table
from cradle_sym.schedule import Schedule
from cradle_sym.world.histories import PAIR_IMPACT, impact_states, pair_logs
from cradle_sym.world.task import Assembly
from cradle_sym.world.workspace import POINTS, Workspace

NOTABLE_ERROR = 0.02  # of the energy that changed hands


class Accuracy(NamedTuple):
    """How well a time-stepping run was solved."""

    worst_overlap: float  # in m, at the end of any step
    final_overlap: float
    worst_residual: float  # the greatest change of a speed in a solve's last sweep, in m/s
    solves: int
    short_solves: int  # those that ran out of sweeps while far from the answer
    unlocated_impacts: int
    steps: int
    asleep: int  # bodies, at the end


@dataclass(frozen=True, eq=False, repr=False)
class SteppedRun(Run[M_co]):
    """A contact is a pair of bodies, which `pairs` gives by their places in the model.

    Its `impacts` also have those two, as `first` and `second`. Its `constraint_forces` have six
    columns for each joint: the force on its first body, and the torque about its anchor.
    """

    accuracy: Accuracy
    pairs: Ints = field(default_factory=lambda: np.zeros((0, 2), np.int64))

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"accuracy": self.accuracy._asdict()}

    def impacts_to_csv(self, path: PathLike) -> None:
        """Write the log of impacts, with contacts and bodies numbered from 1."""
        header = ["t (s)", "contact", "speed (m/s)", "impulse (N s)", "energy_lost (J)"]
        columns = [self.impacts[name] for name in PAIR_IMPACT.names or ()]
        numbered = [one + 1 if one.dtype.kind == "i" else one for one in columns]
        write_csv(path, [*header, "first", "second"], numbered)


def collect_run(
    model: M, task: Assembly, schedule: Schedule, w: Workspace, forces: Table
) -> SteppedRun[M]:
    record, rows = w.record, w.record.rows
    q, v = record.q[:rows], record.v[:rows]
    task.tidy(np.arange(w.bodies.moving), q.reshape(rows, -1, 7), v.reshape(rows, -1, 6))
    q[0], v[0] = task.q0, task.v0
    kinetic, potential, impacts, friction, work, solver = record.energy[:rows].T
    energy = Energy(kinetic, potential, impacts, np.zeros(rows), work, friction, solver)
    accuracy, logs = _accuracy(w), pair_logs(task, w, forces, schedule.start_time)
    return SteppedRun(
        model=model,
        t=schedule.start_time + schedule.times[:rows],
        q=q,
        v=v,
        energy=energy,
        impacts=logs.impacts,
        impact_count=record.impacts,
        impact_states=impact_states(task, w, schedule.start_time),
        contacts=logs.contacts,
        forces=logs.forces,
        constraint_forces=record.wrenches[:rows] * task.senses.repeat(6),
        min_gap=record.min_gap if record.min_gap < np.inf else None,
        warnings=_warnings(w, energy, accuracy, schedule.start_time) + logs.warnings,
        tolerance=schedule.tolerance,
        around_first_impact=None,
        accuracy=accuracy,
        pairs=logs.pairs,
    )


def _accuracy(w: Workspace) -> Accuracy:
    record, slots = w.record, w.pairs.slot[: w.pairs.count]
    used = np.arange(POINTS) < w.manifolds.count[slots, np.newaxis]
    last = w.manifolds.gap.reshape(-1, POINTS)[slots][used].min(initial=0.0)
    return Accuracy(
        max(0.0, -record.min_gap),
        max(0.0, -float(last)),
        record.residual,
        record.solves,
        record.short_solves,
        record.unlocated,
        w.clock.steps,
        int(w.bodies.asleep[: w.bodies.moving].sum()),
    )


def _warnings(w: Workspace, energy: Energy, accuracy: Accuracy, start: float) -> list[Message]:
    record, found = w.record, []
    if record.start_loss > 1e-9 * energy.kinetic[0]:
        found.append(
            Message(
                "joints-jerked",
                f"The starting velocities do not fit the joints, which took "
                f"{record.start_loss:.3g} J in a jerk at the start. Give each jointed body the "
                "spin that goes with its velocity.",
                f"初速度不满足关节约束，起始时的冲击损失了 {record.start_loss:.3g} J。"
                "请为有关节的物体给出与其速度相符的角速度。",
            )
        )
    if accuracy.short_solves:
        short, solves, residual = accuracy.short_solves, accuracy.solves, accuracy.worst_residual
        found.append(
            Message(
                "solver-stopped-short",
                f"The solver stopped short in {short:,} of {solves:,} solves, with a residual of "
                f"up to {residual:.2g} m/s. Raise iterations, or use a smaller step.",
                f"{solves:,} 次求解中有 {short:,} 次未收敛，残差最大为 {residual:.2g} m/s。"
                "请增大 iterations 或减小步长。",
            )
        )
    if count := accuracy.unlocated_impacts:
        t = start + record.first_unlocated
        found.append(
            Message(
                "impacts-not-located",
                f"From t = {t:.4g} s on there were too many impacts to locate them all in time. "
                f"{count:,} may be off by up to a step. A smaller step makes that error smaller.",
                f"从 t = {t:.4g} s 起碰撞过多，无法全部精确定位，其中 {count:,} 次的时刻可能相差"
                "一个步长。减小步长可以减小该误差。",
            )
        )
    if (t := start + record.first_lowered) < np.inf:
        found.append(
            Message(
                "restitution-lowered",
                f"At t = {t:.6g} s, and perhaps later, Newton's law would have gained energy "
                "through friction or unequal restitution, so the restitution was lowered.",
                f"在 t = {t:.6g} s 时（此后也可能如此），由于摩擦或恢复系数不同，牛顿碰撞定律会使"
                "能量增加，因此降低了该次碰撞的恢复系数。",
            )
        )
    error = abs(energy.lost_to_solver).max()
    moved = max(energy.kinetic.max(), np.ptp(energy.potential), abs(energy.work).max())
    # A stack at rest moves no energy, and then any error would be a large share.
    floor = (w.bodies.mass * w.shapes.inner)[: w.bodies.moving].sum() * 1e-3
    if error > NOTABLE_ERROR * moved + floor * np.linalg.norm(w.settings.gravity):
        found.append(
            Message(
                "solver-error",
                f"The solver's own error in the energy reached {error:.2g} J, where the motion "
                f"had {moved:.2g} J. Use a smaller step.",
                f"求解器自身的能量误差达到 {error:.2g} J，而运动的能量为 {moved:.2g} J。"
                "请减小步长。",
            )
        )
    return found
