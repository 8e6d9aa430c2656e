"""What a helping thread does: it takes shares of whatever job the leader posts."""

from cradle_sym.runtime.atomics import atomic_add, atomic_load
from cradle_sym.runtime.intrinsics import call, caster
from cradle_sym.runtime.linking import kernel
from cradle_sym.world.narrow.manifolds import update_manifolds
from cradle_sym.world.shares import claim
from cradle_sym.world.solver.sweeps import serve
from cradle_sym.world.stepping.detection import bound_bodies, build_rows
from cradle_sym.world.stepping.drift import carry_islands, drift_bodies
from cradle_sym.world.stepping.kicks import guess_impulses, kick_islands
from cradle_sym.world.workspace import (
    BOUND,
    BUILD,
    CARRY,
    DONE,
    DRIFT,
    GUESS,
    JOB,
    KICK,
    NARROW,
    RUNNING,
    STOP,
    Workspace,
)

# It goes back to Python after so many turns without work, a millisecond or two; or after about ten
# milliseconds in all, where a share counts as so many turns.
IDLE, STINT, SHARE = 4_000, 24_000, 60

_at = caster(Workspace)


@kernel
def assist(own: Workspace) -> None:
    """`own` has the leader's arrays, but a patch, a solver and counters to itself."""
    board, idle, turns = own.team.board, 0, 0
    while idle < IDLE and turns < STINT and not atomic_load(board, STOP):
        first, end = claim(board, True)
        if first < end:
            _work(own, _at(own.team.leader), board[JOB], first, end)
            atomic_add(board, DONE, 1)
            own.team.shares += 1
            idle, turns = 0, turns + SHARE
        else:
            call(own.team.give_way, ())
            idle, turns = idle + 1, turns + 1


@kernel
def _work(own: Workspace, w: Workspace, job: int, first: int, end: int) -> None:
    if job == BOUND:
        bound_bodies(w, first, end)
    elif job == NARROW:
        update_manifolds(own, first, end)
    elif job == BUILD:
        build_rows(w, first, end)
    elif job == GUESS:
        guess_impulses(w, first, end)
    elif job == DRIFT:
        drift_bodies(w, first, end)
    elif job in (KICK, CARRY):
        own.clock.steps, own.clock.rows = w.clock.steps, w.clock.rows
        own.rows.version = w.rows.version
        if job == KICK:
            kick_islands(own, first, end, False)
        else:
            carry_islands(own, first, end, False)
        if own.status != RUNNING:
            w.status = own.status
    else:
        serve(w, job, first, end)
