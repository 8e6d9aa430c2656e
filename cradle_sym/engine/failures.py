"""Why a run stopped short, and what the user can do about it."""

from cradle_sym.engine.workspace import (
    ACCUMULATED,
    CONSTRAINT_VIOLATED,
    DIVERGED,
    ENDLESS,
    JAMMED,
    NEGATIVE_FRICTION,
    NONE,
    RESET_BREAKS_CONSTRAINT,
    RESET_INSIDE_WALL,
    STALLED,
    STATIC_BELOW_SLIDING,
    Workspace,
)
from cradle_sym.errors import SimulationError, UnfitInputError
from cradle_sym.model import M
from cradle_sym.run import Run

FAILURES = {
    DIVERGED: "the motion blows up there, or a formula has no finite value. "
    "Check the forces and the parameters, or end the run sooner",
    JAMMED: "the contacts are jammed, and no forces or impulses satisfy them all. "
    "Leave the bodies some room",
    ENDLESS: "elastic impacts go on past the limit of a hundred million in one instant. "
    "Leave the bodies some room, or use a lower restitution or less unequal masses",
    STALLED: "contacts keep opening and closing while time stands still. "
    "Leave the bodies some room, and give each side of a corner its own contact",
    CONSTRAINT_VIOLATED: "a constraint has jumped away from zero, as atan2 does once a turn. "
    "Write it so that it is continuous",
}
FAULTS = {
    NEGATIVE_FRICTION: "{friction} has become negative. Write it so that it is at least zero in "
    "every state, as with Max(0, ...)",
    STATIC_BELOW_SLIDING: "the static value of {friction} is below the sliding one. Write it so "
    "that it is at least as great in every state",
    RESET_INSIDE_WALL: "the reset of event {event} lands inside the wall of contact {contact}, at "
    "q = ({q}). Write the reset so that the gap is at least zero after it",
    RESET_BREAKS_CONSTRAINT: "the reset of event {event} breaks a constraint. Reset every "
    "coordinate and rate that the constraints tie to those that it changes",
    ACCUMULATED: "event {event} comes back ever sooner after a reset, so infinitely many would "
    "follow in a finite time. End the run sooner, or use a Contact, which can come to rest",
}


def failure(w: Workspace, run: Run[M]) -> SimulationError:
    start = f"the run stopped at t = {run.t[-1]:.9g} s"
    if w.status in FAILURES:
        return SimulationError(f"{start}: {FAILURES[w.status]}.", run)
    culprit = w.event.culprit
    q = ", ".join(f"{x:.6g}" for x in run.events["q_after"][-1:].ravel())
    friction = _friction_name(w, culprit) if "{friction}" in FAULTS[w.status] else ""
    cause = FAULTS[w.status].format(
        friction=friction, q=q, event=culprit + 1, contact=w.event.victim + 1
    )
    return UnfitInputError(f"{start}: {cause}.", run)


def _friction_name(w: Workspace, f: int) -> str:
    contacts = w.model.loaded_by.tolist()
    if contacts[f] == NONE:
        return f"the force of friction {contacts[: f + 1].count(NONE)}"
    return f"the friction of contact {contacts[f] + 1}"
