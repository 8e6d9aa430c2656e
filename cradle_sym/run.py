"""What a simulation returns."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cradle_sym.csv_tables import write_csv
from cradle_sym.files import PathLike
from cradle_sym.language import Message
from cradle_sym.model import M_co
from cradle_sym.quantities import Array, Label

_LEFT_OUT: Any = None  # becomes zeros, or an empty table, of the right shape
STICKING = np.dtype([("friction", "i8"), ("stuck", "f8"), ("slipped", "f8")])


@cache
def event_type(nq: int, nv: int) -> np.dtype[np.void]:
    sizes = {"q": nq, "v": nv, "q_after": nq, "v_after": nv}
    return np.dtype([("t", "f8"), ("event", "i8"), *((x, "f8", (n,)) for x, n in sizes.items())])


@dataclass(frozen=True, eq=False)
class Energy:
    """The energy ledger in joules, on the times of the run. Losses and work add up from zero.

    `lost_to_solver` is no physics: it is what a time-stepping solver knows that it took, or if
    negative gave. The event-driven engine has no such entry, and leaves it at zero.
    """

    kinetic: Array
    potential: Array
    lost_in_impacts: Array
    lost_to_damping: Array
    work: Array
    lost_to_friction: Array = _LEFT_OUT
    lost_to_solver: Array = _LEFT_OUT

    def __post_init__(self) -> None:
        for name in ("lost_to_friction", "lost_to_solver"):
            if getattr(self, name) is None:
                object.__setattr__(self, name, np.zeros(np.shape(self.kinetic)))

    @property
    def total(self) -> Array:
        return self.kinetic + self.potential

    @property
    def residual(self) -> Array:
        """Initial energy plus work, less present energy and losses: zero but for error."""
        total = self.total
        left = total[0] + self.work - total - self.lost_in_impacts - self.lost_to_damping
        return left - self.lost_to_friction - self.lost_to_solver


class State(NamedTuple):
    """A whole model at one instant."""

    t: float
    q: Array
    v: Array


@dataclass(frozen=True, eq=False, repr=False)
class Run(Generic[M_co]):
    """A simulated motion, in SI units and radians. Contacts and bodies index from 0.

    Attributes:
        t, q, v: An even grid of times that ends on the end time, and the states on it.
        impacts: One row for each impulse: t, contact, speed, impulse, energy_lost.
        impact_count: The true number of impulses, also where `impacts` was shortened.
        impact_states: One row for each body and instant of impact: t, body, q, v_before, v_after.
            A model of one body has its whole state in each.
        contacts: One row for each lasting contact: contact, closed, opened (NaN if it never did).
        forces: The lasting or elastic force at each contact, shape (len(t), contacts).
        constraint_forces: The multiplier of each constraint: its force, if it is a distance.
        min_gap: The smallest gap at any time, or None for a model without contacts.
        friction_contacts: For each place where friction acts, the contact whose force is its
            load, or None where the load is known.
        friction_forces: Along the slip, shape (len(t), places). If any place slips over a plane,
            a last axis holds both components.
        friction_limits: The greatest size that each of those could have at the time: the static
            limit while it sticks, the force itself while it slides, and zero while it is apart.
        sticking: One row for each time that a place sticks: friction, stuck, slipped (NaN if it
            never did).
        events: One row for each event: t, event, q and v before its reset, q_after and v_after.
        planned_end: When the run would have ended, if an event has `stopped` it; or else None.
    """

    model: M_co
    t: Array
    q: Array
    v: Array
    energy: Energy
    impacts: NDArray[np.void]
    impact_count: int
    impact_states: NDArray[np.void]
    contacts: NDArray[np.void]
    forces: Array
    constraint_forces: Array
    min_gap: float | None
    warnings: list[Message]
    tolerance: float
    around_first_impact: tuple[State, State] | None  # just before it and just after it
    friction_contacts: tuple[int | None, ...] = field(default=(), kw_only=True)
    friction_forces: Array = field(default=_LEFT_OUT, kw_only=True)
    friction_limits: Array = field(default=_LEFT_OUT, kw_only=True)
    sticking: NDArray[np.void] = field(default=_LEFT_OUT, kw_only=True)
    events: NDArray[np.void] = field(default=_LEFT_OUT, kw_only=True)
    planned_end: float | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if self.friction_forces is None:
            none = np.empty((len(self.t), 0))
            vars(self).update(friction_forces=none, friction_limits=none)
        if self.sticking is None:
            vars(self).update(sticking=np.empty(0, STICKING))
        if self.events is None:
            vars(self).update(events=np.empty(0, event_type(self.q.shape[1], self.v.shape[1])))

    @property
    def stopped(self) -> bool:
        """Whether an event ended it early."""
        return self.planned_end is not None

    @property
    def time_stuck(self) -> Array:
        """For each place where friction acts, how long it stuck in all."""
        log = self.sticking
        spans = np.nan_to_num(log["slipped"], nan=self.t[-1]) - log["stuck"]
        return np.bincount(log["friction"], spans, len(self.friction_contacts)).astype(float)

    def summary(self) -> dict[str, Any]:
        """The object that `cradle-sym run --json` prints."""
        energy = self.energy
        return {
            "final": {"t": float(self.t[-1]), "q": self.q[-1].tolist(), "v": self.v[-1].tolist()},
            "impacts": {
                "count": self.impact_count,
                "first": float(self.impacts["t"][0]) if len(self.impacts) else None,
            },
            "energy": {
                "initial": float(energy.total[0]),
                "final": float(energy.total[-1]),
                "lost_in_impacts": float(energy.lost_in_impacts[-1]),
                "lost_to_damping": float(energy.lost_to_damping[-1]),
                "work": float(energy.work[-1]),
                "residual": float(energy.residual[-1]),
                "lost_to_friction": float(energy.lost_to_friction[-1]),
                "lost_to_solver": float(energy.lost_to_solver[-1]),
            },
            "min_gap": self.min_gap,
            "warnings": list(map(str, self.warnings)),
            "events": {
                "count": len(self.events),
                "first": float(self.events["t"][0]) if len(self.events) else None,
                "last": float(self.events["t"][-1]) if len(self.events) else None,
                "stopped": self.stopped,
            },
            "sticking": [self._sticking_at(k, time) for k, time in enumerate(self.time_stuck)],
        }

    def _sticking_at(self, place: int, time: float) -> dict[str, Any]:
        log = self.sticking[self.sticking["friction"] == place]
        slips = log["slipped"][np.isfinite(log["slipped"])]
        return {
            "count": len(log),
            "time": float(time),
            "first_stuck": float(log["stuck"].min()) if len(log) else None,
            "first_slipped": float(slips.min()) if len(slips) else None,
            "at_end": len(slips) < len(log),
        }

    def to_csv(self, path: PathLike) -> None:
        """Write the times, the states and the energy ledger."""
        ledger = ["kinetic", "potential", "total", "lost_in_impacts", "lost_to_damping", "work"]
        ledger += ["lost_to_friction", "lost_to_solver"]
        header = [Label("t", "s"), *self.model.labels, *(Label(name, "J") for name in ledger)]
        columns = [self.t, *self.q.T, *self.v.T, *(getattr(self.energy, name) for name in ledger)]
        write_csv(path, map(str, header), columns)

    def impacts_to_csv(self, path: PathLike) -> None:
        """Write the log of impacts, with contacts numbered from 1."""
        log = self.impacts
        # A user's own gap may as well be an angle as a length.
        speed, impulse = ("m/s", "N s") if self.model.labels[0].unit else ("", "")
        header = [Label("speed", speed), Label("impulse", impulse), Label("energy_lost", "J")]
        write_csv(
            path,
            ["t (s)", "contact", *map(str, header)],
            [log["t"], log["contact"] + 1, log["speed"], log["impulse"], log["energy_lost"]],
        )

    def events_to_csv(self, path: PathLike) -> None:
        """Write the log of events, numbered from 1, with the state before each one's reset."""
        log, header = self.events, ["t (s)", "event", *map(str, self.model.labels)]
        write_csv(path, header, [log["t"], log["event"] + 1, *log["q"].T, *log["v"].T])

    def sticking_to_csv(self, path: PathLike) -> None:
        """Write the log of sticking, with places numbered from 1. One that lasts has no end."""
        log = self.sticking
        ends = np.where(np.isnan(log["slipped"]), "", log["slipped"].astype(object))
        header = ["friction", "stuck (s)", "slipped (s)"]
        write_csv(path, header, [log["friction"] + 1, log["stuck"], ends])

    def __repr__(self) -> str:
        return (
            f"<Run from {self.t[0]:g} s to {self.t[-1]:g} s: {len(self.t)} rows, "
            f"{self.q.shape[1]} coordinates, {self.impact_count} impacts>"
        )
