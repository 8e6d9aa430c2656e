"""Writes the contacts and their slips into `w.cones`, and applies the forces found there."""

from math import sqrt

from cradle_sym.engine.contact.jacobians import add_response, delassus_entry, gap_rate, project
from cradle_sym.engine.friction.equalities import cancel_slacks, factorise_held, follow_loads
from cradle_sym.engine.packing import slips_of
from cradle_sym.engine.thresholds import ROUNDOFF
from cradle_sym.engine.workspace import BILATERAL, NONE, UNILATERAL, Workspace
from cradle_sym.runtime.intrinsics import call, part, stack
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

ENTRY_EFFORT = 1


@kernel
def read_grip(w: Workspace, f: int, t: float, y: Floats) -> None:
    """Write a friction's sliding and static coefficient in a packed state."""
    model, terms = w.model, stack(2)
    body, nq, nv = model.first_body[model.first_slip[f]], model.nq, model.nv
    q = part(y, body * nq, model.reach * nq)
    v = part(y, model.bodies * nq + body * nv, model.reach * nv)
    call(model.grip, (t, q, v, model.parameters, f, terms))
    w.grips.sliding[f], w.grips.static[f] = terms[0], terms[1]


@kernel
def slip_speed(w: Workspace, f: int, v: Floats) -> float:
    start, stop = slips_of(w, f)
    square = 0.0
    for k in range(start, stop):
        square += gap_rate(w, k, v) ** 2
    return sqrt(square)


@kernel
def length(w: Workspace, values: Floats, i: int) -> float:
    """Of the entries that belong to the slips from row i on."""
    last = w.cones.last[i]
    return sqrt(values[i] ** 2 + (last > i) * values[last] ** 2)


@kernel
def limit_of(w: Workspace, i: int) -> float:
    """The radius of a slip's cone."""
    c = w.cones
    return c.coefficient[i] * (1.0 if c.normal[i] == NONE else c.x[c.normal[i]])


@kernel
def clear(w: Workspace) -> None:
    w.cones.count = 0
    for k in range(w.model.carriers):
        w.grips.index[k] = NONE


@kernel
def add_contact(w: Workspace, k: int) -> None:
    """Append a row. Contacts must come before their slips."""
    c, i = w.cones, w.cones.count
    c.rows[i], c.role[i] = k, UNILATERAL if k < w.model.unilateral else BILATERAL
    c.first[i] = c.last[i] = w.grips.index[k] = i
    c.normal[i], c.margin[i], c.count = NONE, 0.0, i + 1


@kernel
def is_loaded(w: Workspace, f: int) -> bool:
    """Whether a friction's load is known, or is the force of one of the rows."""
    contact = w.model.loaded_by[f]
    return contact == NONE or w.grips.index[contact] != NONE


@kernel
def add_slips(w: Workspace, f: int, role: int, coefficient: float) -> None:
    """Append the rows of a friction that `is_loaded`."""
    c, contact, first = w.cones, w.model.loaded_by[f], w.cones.count
    start, stop = slips_of(w, f)
    for k in range(start, stop):
        i = c.count
        add_contact(w, k)
        c.role[i], c.first[i], c.last[i] = role, first, first + stop - start - 1
        c.normal[i] = NONE if contact == NONE else w.grips.index[contact]
        c.coefficient[i], c.direction[i] = coefficient, w.grips.direction[k]


@kernel
def assemble(w: Workspace) -> None:
    """Write the Delassus matrix of the rows."""
    c, first_body = w.cones, w.model.first_body
    for i in range(c.count):
        for j in range(i):
            left, right = c.rows[j], c.rows[i]
            if first_body[left] > first_body[right]:
                left, right = right, left
            c.matrix[i][j] = c.matrix[j][i] = delassus_entry(w, left, right)
        c.matrix[i][i] = w.contacts.inverse_effective_mass[c.rows[i]]
    w.effort.spent += ENTRY_EFFORT * c.count * c.count


@kernel
def apply_forces(w: Workspace, x: Floats, v: Floats) -> None:
    """Add the effect of forces on the rows to accelerations, or that of impulses to velocities."""
    for i in range(w.cones.count):
        add_response(w, w.cones.rows[i], x[i], v)


@kernel
def update_slacks(w: Workspace, v: Floats, offsets: Floats) -> None:
    c = w.cones
    for i in range(c.count):
        c.slack[i] = project(w, c.rows[i], v) + offsets[c.rows[i]]


@kernel
def hold(w: Workspace, v: Floats, offsets: Floats, preloaded: bool) -> None:
    """With the modes fixed, write the x that brings J v + offsets to zero, and apply it to v.

    A second pass takes out the round-off of the first, which would let a stuck body creep, and
    keep the steps short.
    """
    c = w.cones
    assemble(w)
    for i in range(c.count):
        c.stiffness[i] = w.grips.stiffness[c.rows[i]] if preloaded else 1.0
    factorise_held(c)
    for i in range(c.count):
        c.x[i] = w.grips.preload[c.rows[i]] if preloaded and c.redundant else 0.0
    follow_loads(c, c.x, 1.0)
    apply_forces(w, c.x, v)
    for _ in range(2 * (c.rank > 0)):
        update_slacks(w, v, offsets)
        cancel_slacks(c)
        apply_forces(w, c.trial, v)
        for i in range(c.count):
            c.x[i] += c.trial[i]


@kernel
def flush(w: Workspace, v: Floats, scale: Floats) -> None:
    """Zero what two passes of `hold` have left of a velocity, so that stuck means exactly still."""
    nv = w.model.nv
    for body in range(w.model.bodies):
        for c in range(nv):
            if abs(v[body * nv + c]) < ROUNDOFF * ROUNDOFF * scale[c]:
                v[body * nv + c] = 0.0
