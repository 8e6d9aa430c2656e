"""Each contact's row of the Jacobian, and how the group answers a push on it."""

from cradle_sym.engine.workspace import Workspace
from cradle_sym.runtime.intrinsics import call, tail
from cradle_sym.runtime.ldl import dot, factorise, substitute
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats, Ints


@kernel
def contacts_within(w: Workspace, first: int, count: int) -> tuple[int, int]:
    """The range of the contacts that lie wholly among consecutive bodies."""
    before = w.model.contacts_before
    return before[first], before[max(first, first + count - w.model.reach + 1)]


@kernel
def velocities(w: Workspace, y: Floats) -> Floats:
    """The v of a packed state of the group, or the accelerations of its rates."""
    return tail(y, w.group.count * w.model.nq)


@kernel
def update_rows(w: Workspace, t: float, y: Floats, listed: Ints, count: int) -> None:
    """Evaluate the listed contacts in a packed state of the group."""
    model, group, contacts = w.model, w.group, w.contacts
    nv, p, terms = model.nv, model.parameters, contacts.terms
    call(model.mass, (t, y, p, group.first, group.count, group.masses))
    for i in range(group.count):
        factorise(tail(group.masses, i * nv * nv), nv)
    for i in range(count):
        k = listed[i]
        body = model.first_body[k] - group.first
        jacobian, response = contacts.jacobian[k], contacts.response[k]
        q, v = tail(y, body * model.nq), tail(velocities(w, y), body * nv)
        call(model.row, (t, q, v, p, k, jacobian, terms))
        contacts.gap[k], contacts.wall_rate[k], contacts.bias[k] = terms[0], terms[1], terms[2]
        for c in range(model.reach * nv):
            response[c] = jacobian[c]
        for j in range(model.reach):
            substitute(tail(group.masses, (body + j) * nv * nv), nv, tail(response, j * nv))
        contacts.mobility[k] = dot(jacobian, response, model.reach * nv)
    w.effort += 10 * count * nv


@kernel
def project(w: Workspace, k: int, v: Floats) -> float:
    """J v, for velocities or accelerations of the group."""
    at = (w.model.first_body[k] - w.group.first) * w.model.nv
    return dot(w.contacts.jacobian[k], tail(v, at), w.model.reach * w.model.nv)


@kernel
def gap_rate(w: Workspace, k: int, v: Floats) -> float:
    return project(w, k, v) + w.contacts.wall_rate[k]


@kernel
def push(w: Workspace, k: int, amount: float, v: Floats) -> None:
    """Add the effect of an impulse to velocities, or that of a force to accelerations."""
    at = (w.model.first_body[k] - w.group.first) * w.model.nv
    response = w.contacts.response[k]
    for c in range(w.model.reach * w.model.nv):
        v[at + c] += amount * response[c]


@kernel
def coupling(w: Workspace, left: int, right: int) -> float:
    """J M⁻¹ Jᵀ between two contacts, the lower number first."""
    model = w.model
    shift = (model.first_body[right] - model.first_body[left]) * model.nv
    shared = model.reach * model.nv - shift
    if shared <= 0:
        return 0.0
    return dot(tail(w.contacts.jacobian[left], shift), w.contacts.response[right], shared)
