"""What the methods share. A box is its lower corner and its upper one."""

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats
from cradle_sym.world.workspace import KEY_BITS, Workspace


@kernel
def overlap(a: Floats, b: Floats) -> bool:
    across = (a[1] <= b[4]) & (b[1] <= a[4]) & (a[2] <= b[5]) & (b[2] <= a[5])
    return across & (a[0] <= b[3]) & (b[0] <= a[3])


@kernel
def report(w: Workspace, i: int, j: int) -> None:
    """Pairs that find no room are still counted."""
    first, second = min(i, j), max(i, j)
    if first < w.bodies.moving:
        if w.broad.found < w.broad.capacity:
            w.broad.keys[w.broad.found] = first << KEY_BITS | second
        w.broad.found += 1
