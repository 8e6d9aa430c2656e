"""Where things lie in a packed state of the island, or in its rates.

It holds the q of all its bodies, all their v, their ledgers one after the other, and then the
integrals of each closed row.
"""

from cradle_sym.engine.workspace import Workspace
from cradle_sym.runtime.intrinsics import tail
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats


@kernel
def velocities(w: Workspace, y: Floats) -> Floats:
    """The v of a packed state, or the accelerations of its rates."""
    return tail(y, w.island.count * w.model.nq)


@kernel
def packed_place(w: Workspace, count: int, i: int, c: int) -> int:
    """Of entry c of the q and v of the ith of `count` bodies."""
    nq = w.model.nq
    return i * nq + c if c < nq else count * nq + i * w.model.nv + c - nq


@kernel
def integrals_start(w: Workspace, n: int) -> int:
    """Where the integrals of the island's nth closed row start."""
    model = w.model
    return w.island.count * (model.nq + model.nv + model.ledgers) + model.integrands * n


@kernel
def state_size(w: Workspace) -> int:
    """The entries in use, without padding."""
    return integrals_start(w, w.island.closed_count)


@kernel
def contacts_within(w: Workspace, first: int, count: int) -> tuple[int, int]:
    """The range of the contacts that lie wholly among consecutive bodies."""
    before = w.model.contacts_before
    return before[first], before[max(first, first + count - w.model.reach + 1)]


@kernel
def slips_of(w: Workspace, f: int) -> tuple[int, int]:
    """The range of a friction's rows."""
    return w.model.first_slip[f], w.model.first_slip[f + 1]


@kernel
def copy(source: Floats, target: Floats, count: int) -> None:
    """target[:count] = source[:count]."""
    for i in range(count):
        target[i] = source[i]


@kernel
def neighbourhood(w: Workspace) -> tuple[int, int]:
    """The island, with the bodies that its contacts reach, as the first and the count."""
    margin = w.model.reach - 1
    first = max(0, w.island.first - margin)
    return first, min(w.model.bodies, w.island.first + w.island.count + margin) - first
