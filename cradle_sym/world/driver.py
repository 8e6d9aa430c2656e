"""Runs an assembly on the compiled engine, and gives it room as it needs more."""

from collections.abc import Callable, Iterable
from math import prod

import numpy as np

from cradle_sym.errors import InputError, SimulationError
from cradle_sym.model import M
from cradle_sym.progress import Progress
from cradle_sym.runtime.structs import Floats, Ints, Struct, is_struct
from cradle_sym.schedule import Schedule
from cradle_sym.world.results import SteppedRun, collect_run
from cradle_sym.world.task import Assembly
from cradle_sym.world.threads import helped, thread_count
from cradle_sym.world.units import compiled_loop
from cradle_sym.world.workspace import (
    BATCH_INTEGERS,
    CROWDED,
    DEEP,
    FINISHED,
    FORCE_ROOM,
    KEY_BITS,
    OVERLAPPING,
    POINTS,
    RUNNING,
    STOP,
    Sizes,
    Workspace,
)

LOG_LIMIT = 100_000
MOST_PAIRS = 2_000_000  # some gigabytes
ROUND_CORNERS = 12
NEARBY = 8  # slots
FEW_STRAYS, STRAYS = 100, 0.08  # so many, and such a share of all, may lie farther from the last


def solve(model: M, task: Assembly, schedule: Schedule) -> SteppedRun[M]:
    w, sizes = workspace_for(task, schedule)
    helpers = thread_count(w.bodies.moving) - 1
    advance, record, forces = compiled_loop(), w.record, []
    with Progress("Simulating", schedule.times[-1]) as progress:
        while w.status == RUNNING:
            with helped(w, [_view(w, sizes) for _ in range(helpers)], advance):
                while w.status == RUNNING and not w.team.board[STOP]:
                    advance(w.address)
                    forces.append(record.forces[: record.force_count].copy())
                    record.force_count = 0
                    if w.status == RUNNING and not w.clock.begun:
                        _sort_slots(w)
                    progress.show(min(w.clock.steps * w.settings.step, schedule.times[-1]))
            if w.status == CROWDED and w.broad.found <= MOST_PAIRS:
                sizes, w.status = grown(w, sizes), RUNNING
    if w.status == OVERLAPPING:
        row = w.record.culprit
        raise _overlap(
            task, w.rows.first[row], w.rows.second[row], w.manifolds.gap[w.rows.point[row]]
        )
    run = collect_run(model, task, schedule, w, np.vstack(forces))
    if w.status != FINISHED:
        reason = "the motion blows up there. Check the loads and the speeds, or use a smaller step"
        if w.status == CROWDED:
            reason = (
                f"more than {MOST_PAIRS:,} pairs of bodies could touch within a step. "
                "Check the positions, or use a smaller step"
            )
        raise SimulationError(f"the run stopped at t = {run.t[-1]:.9g} s: {reason}.", run)
    return run


def refuse_overlaps(task: Assembly, pairs: Iterable[tuple[int, int]]) -> None:
    """By the narrow phase as plain Python, which is quick enough for a few pairs."""
    from cradle_sym.world.narrow.patches import find_patch
    from cradle_sym.world.stepping.motion import orient

    w, inner = workspace_for(task, Schedule(0.0, np.zeros(1), 0.0))[0], task.shapes["inner"]
    for a, b in pairs:
        orient(w, a)
        orient(w, b)
        find_patch(w, a, b, 0.0)
        gap = w.patch.points[: w.patch.count, 3].min(initial=0.0)
        if gap < -DEEP * min(inner[a], inner[b if b < w.bodies.moving else a]):
            raise _overlap(task, a, b, gap)


def _overlap(task: Assembly, a: int, b: int, gap: float) -> InputError:
    return InputError(
        f"{task.names[a]} and {task.names[b]} overlap by {-gap:.3g} m at the start. "
        "Move them apart: a position is that of the centre of mass."
    )


def workspace_for(task: Assembly, schedule: Schedule) -> tuple[Workspace, Sizes]:
    w = Workspace.allocate(Sizes())
    for part in ("settings", "shapes", "bodies", "joints"):
        for name, value in getattr(task, part).items():
            setattr(getattr(w, part), name, np.array(value) if np.ndim(value) else value)
    w.settings.tolerance, w.settings.duration = schedule.tolerance, schedule.times[-1]
    count, broad, joints = w.bodies.count, w.broad, w.joints
    broad.method, broad.order, broad.stale = task.broad_phase, np.arange(count), np.ones(count, int)
    broad.body = -1
    broad.buckets = 1 << (4 * count).bit_length()
    low, high = np.sort([joints.first, joints.second], axis=0)
    broad.jointed = np.append(np.sort(low << KEY_BITS | high), count << KEY_BITS)
    record, rows = w.record, len(schedule.times)
    record.times, record.wanted = schedule.times, rows
    record.q, record.v = np.empty((rows, len(task.q0))), np.empty((rows, len(task.v0)))
    record.energy, record.wrenches = np.zeros((rows, 6)), np.zeros((rows, 6 * joints.count))
    record.states, record.spells = np.empty((2 * LOG_LIMIT, 21)), np.empty((LOG_LIMIT, 4))
    record.log, record.log_limit = np.empty((LOG_LIMIT, 6)), LOG_LIMIT
    record.min_gap = record.first_unlocated = record.first_lowered = np.inf
    corners = np.diff(w.shapes.first_corner).max(initial=ROUND_CORNERS)
    sizes = Sizes(count, joints.count, ring=4 * int(corners), nodes=2 * count + 2, cells=8 * count)
    return w, grown(w, sizes)


def grown(w: Workspace, sizes: Sizes) -> Sizes:
    """Make room for the pairs and the rows that were last found, and for half as many again."""
    pairs, rows = (
        have if 0 < have >= needed else max(16, 3 * needed // 2)
        for have, needed in ((sizes.pairs, w.broad.found), (sizes.rows, w.rows.needed))
    )
    sizes = sizes._replace(
        pairs=pairs,
        points=POINTS * pairs,
        rows=rows,
        ends=2 * rows,
        integers=BATCH_INTEGERS * rows,
        entries=pairs + FORCE_ROOM,
    )
    w.broad.capacity, w.rows.capacity = pairs, rows
    _provide(w, sizes)
    return sizes


def _view(w: Workspace, sizes: Sizes) -> Workspace:
    """For a helping thread: the same arrays, but a patch, a solver and counters of its own."""
    view = Workspace.allocate(Sizes())
    view.words[: Workspace.size] = w.words[: Workspace.size]
    view.team.helpers = view.team.shares = 0
    view.record.solves = view.record.short_solves = view.solver.packed_count = 0
    _provide(view.patch, sizes)
    _provide(view.solver, sizes)
    return view


def _sort_slots(w: Workspace) -> None:
    """Put the manifolds that have points together, in the order in which the stages read them."""
    pairs = w.pairs
    slots = pairs.slot[: pairs.count]
    empty = w.manifolds.count[slots] == 0
    steps = np.diff(slots[~empty])
    if np.count_nonzero((steps < 0) | (steps > NEARBY)) < FEW_STRAYS + STRAYS * len(steps):
        return
    order = np.argsort(empty, kind="stable")
    for name in w.manifolds.fields:
        field = getattr(w.manifolds, name).reshape(w.broad.capacity, -1)
        field[: len(slots)] = field.take(slots[order], axis=0)
    slots[order], pairs.slots, pairs.spares = np.arange(len(slots)), len(slots), 0


def _aligned(make: Callable[[int], Floats], *shape: int) -> Floats:
    """Lanes that straddle two lines of the cache take twice as long to load."""
    memory = make(prod(shape) + 8)
    return memory[-memory.ctypes.data % 64 // 8 :][: prod(shape)].reshape(shape)


def _provide(struct: Struct, sizes: Sizes) -> None:
    """Give each scratch array its size, and keep what it holds."""
    for name, field in struct.fields.items():
        if is_struct(field.kind):
            _provide(getattr(struct, name), sizes)
        elif field.shape is not None:
            shape = [getattr(sizes, n) if isinstance(n, str) else n for n in field.shape]
            old = struct.bound.get(struct.base + field.offset)
            if old is None or len(old) < shape[0]:
                new = (
                    np.zeros(shape, np.int64) if field.kind is Ints else _aligned(np.zeros, *shape)
                )
                if old is not None:
                    new[: len(old)] = old
                setattr(struct, name, new)
