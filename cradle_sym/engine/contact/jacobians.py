"""Each contact's row of the Jacobian J, and how the island answers an impulse on it."""

from cradle_sym.engine.workspace import Workspace
from cradle_sym.runtime.intrinsics import call, part, stack, tail
from cradle_sym.runtime.ldl import dot, factorise, substitute
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

ROW_EFFORT = 10  # for each velocity of a body


@kernel
def factorise_masses(w: Workspace, t: float, y: Floats) -> None:
    """Write `island.mass_factors` for a packed state."""
    model, island = w.model, w.island
    nv, count = model.nv, island.count
    q, matrices = part(y, 0, count * model.nq), part(island.mass_factors, 0, count * nv * nv)
    call(model.mass, (t, q, model.parameters, island.first, count, matrices))
    for i in range(count):
        factorise(tail(matrices, i * nv * nv), nv)


@kernel
def update_row(w: Workspace, t: float, y: Floats, k: int) -> None:
    """Evaluate a contact into `w.contacts`, in a packed state whose masses are factorised."""
    model, island, contacts = w.model, w.island, w.contacts
    nq, nv, width = model.nq, model.nv, model.reach * model.nv
    body = model.first_body[k] - island.first
    q, v = part(y, body * nq, model.reach * nq), part(y, island.count * nq + body * nv, width)
    jacobian, response, terms = part(contacts.jacobian[k], 0, width), contacts.response[k], stack(3)
    call(model.row, (t, q, v, model.parameters, k, jacobian, terms))
    contacts.gap[k], contacts.wall_rate[k], contacts.bias[k] = terms[0], terms[1], terms[2]
    for c in range(width):
        response[c] = jacobian[c]
    for j in range(model.reach):
        substitute(tail(island.mass_factors, (body + j) * nv * nv), nv, tail(response, j * nv))
    contacts.inverse_effective_mass[k] = dot(jacobian, response, width)
    w.effort.spent += ROW_EFFORT * nv


@kernel
def project(w: Workspace, k: int, v: Floats) -> float:
    """J v, for velocities or accelerations of the island."""
    at = (w.model.first_body[k] - w.island.first) * w.model.nv
    return dot(w.contacts.jacobian[k], tail(v, at), w.model.reach * w.model.nv)


@kernel
def gap_rate(w: Workspace, k: int, v: Floats) -> float:
    """J v, and what a moving obstacle adds."""
    return project(w, k, v) + w.contacts.wall_rate[k]


@kernel
def delassus_entry(w: Workspace, left: int, right: int) -> float:
    """J M⁻¹ Jᵀ between two contacts, the lower number first. Only shared bodies add to it."""
    model = w.model
    shift = (model.first_body[right] - model.first_body[left]) * model.nv
    shared = model.reach * model.nv - shift
    if shared <= 0:
        return 0.0
    return dot(tail(w.contacts.jacobian[left], shift), w.contacts.response[right], shared)


@kernel
def add_response(w: Workspace, k: int, amount: float, v: Floats) -> None:
    """Add the effect of an impulse to velocities, or that of a force to accelerations."""
    at = (w.model.first_body[k] - w.island.first) * w.model.nv
    response = w.contacts.response[k]
    for c in range(w.model.reach * w.model.nv):
        v[at + c] += amount * response[c]
