"""Sharing a loop between threads. Its turns must not depend on each other.

    first, end = first_share(w, JOB, 0, count, grain)
    while first < end:
        ...
        first, end = next_share(w, JOB)

The leading thread posts the job and takes shares from the front. Helpers take them from the back,
so each tends to meet the data that it had last. The leader never waits for a helper to come, only
for one that holds a share. So on a busy machine it just does all the work itself.
"""

from cradle_sym.runtime.atomics import atomic_add, atomic_load, atomic_swap
from cradle_sym.runtime.intrinsics import call
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Ints
from cradle_sym.world.workspace import (
    CLAIMS,
    DONE,
    END,
    FIRST,
    GRAIN,
    JOB,
    POSTS,
    STOP,
    Workspace,
)

BITS = 20  # `CLAIMS` holds the shares taken from the front, those from the back, and their number
MASK = (1 << BITS) - 1
PATIENCE = 400_000  # looks at the board, about 0.2 ms. To yield sooner may cost a whole time slice.


@kernel
def first_share(w: Workspace, job: int, first: int, end: int, grain: int) -> tuple[int, int]:
    """A short loop, or one within a share of another, is done whole by the thread that meets it."""
    team, board = w.team, w.team.board
    if not team.helpers or team.job or end - first < 2 * grain:
        return first, end
    team.job, team.shares = job, (end - first + grain - 1) // grain
    board[JOB], board[FIRST], board[END], board[GRAIN], board[DONE] = job, first, end, grain, 0
    board[POSTS] += 1
    atomic_swap(board, CLAIMS, team.shares << 2 * BITS | 1)
    return first, first + grain


@kernel
def next_share(w: Workspace, job: int) -> tuple[int, int]:
    """It is empty once all are done, by whichever thread."""
    team, board, looks = w.team, w.team.board, 0
    if team.job != job:
        return 0, 0
    atomic_add(board, DONE, 1)
    first, end = claim(board, False)
    if first == end:
        while atomic_load(board, DONE) < team.shares and not atomic_load(board, STOP):
            looks += 1
            if looks > PATIENCE:
                call(team.give_way, ())
        team.job = 0
    return first, end


@kernel
def claim(board: Ints, from_back: bool) -> tuple[int, int]:
    """The job on the board stays as it is until this share is counted as done."""
    if _left(atomic_load(board, CLAIMS)) <= 0:
        return 0, 0
    claims = atomic_add(board, CLAIMS, 1 << BITS if from_back else 1)
    if _left(claims) <= 0:
        return 0, 0
    share = (claims & MASK) + (_left(claims) - 1 if from_back else 0)
    first = board[FIRST] + share * board[GRAIN]
    return first, min(first + board[GRAIN], board[END])


@kernel
def _left(claims: int) -> int:
    return (claims >> 2 * BITS) - (claims >> BITS & MASK) - (claims & MASK)
