"""What a model hands to an engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Protocol

import numpy as np

from cradle_sym.language import Message
from cradle_sym.laws import SEQUENTIAL
from cradle_sym.runtime.structs import Floats, Ints


class Task(ABC):
    """A model with a checked start, in the form that one engine takes.

    Attributes:
        engine: Its `solve(model, task, schedule)` as "module:name", imported when first needed.
        methods: The steppers that it can be asked for.
        most_default_values: Of the output, where no sample is given.
        longest_run: A duration beyond which the run is known to need too many steps.
    """

    engine: ClassVar[str]
    methods: ClassVar[tuple[str, ...]] = ("auto",)
    most_default_values: ClassVar[float] = np.inf
    q0: Floats
    v0: Floats
    longest_run: float

    @property
    @abstractmethod
    def columns(self) -> int:
        """The numbers that each row of the output takes."""


class Kernels(NamedTuple):
    """The addresses of a model's compiled functions. They write into their last arguments.

    `p` is the parameter array. Where a function takes `count` bodies from `first` on, all its
    arrays start at that body, or at that body's first contact.

    motion(t, q, v, p, first, count, dq, dv, dissipated, supplied)
        The rates without contact, and each body's lost and supplied power. dq is linear in v.
    probe(t, q, v, p, first, count, gaps, rates, watches)
        The gaps that lie among the bodies and their rates, and the watches body by body.
    row(t, q, v, p, contact, jacobian, terms)
        From the contact's first body on: the J of gap' = J v + wall_rate, and the terms gap,
        wall_rate and bias, where gap'' = J v' + bias. A rolling constraint has a gap of zero, in
        `probe` too, and J v + wall_rate is what it holds at zero. The slips follow the contacts:
        each has a gap of zero, and is J v + wall_rate. Last come the events, whose terms are
        `when`, the size of its terms, and the bias in when' = J v' + bias.
    mass(t, q, p, first, count, matrices)
    energy(t, q, v, p, terms)
        The kinetic and the potential energy of the whole model. If wanted, a third term: work
        that is a function of the state, such as that of a moving frame.
    push(gap, rate, p, contact, terms)
        A compliant contact's force, the elastic part of it, and its stored energy.
    grip(t, q, v, p, friction, terms)
        From its first body on: the sliding and the static coefficient, or for a known load the
        sliding and the static force.
    react(t, q, v, p, event, state, terms)
        The whole q and v after an event's reset, and then 1 if its condition holds, or else 0.
    """

    motion: int
    probe: int
    row: int
    mass: int
    energy: int
    push: int = 0
    grip: int = 0
    react: int = 0


class Expansion(NamedTuple):
    """A model's compiled Taylor series, for flight: it knows nothing of contact forces.

    expand(t, span, p, first, count, series)
        `series` has `rows` rows of TERMS coefficients for each body, and `spare_rows` more. They
        are its q and v, whose first coefficients are given; its two ledgers; its watches; the gaps
        of the contacts that start at it; the `when` of each event; and `guards` functions that must
        stay above zero. The variable is the time since t, divided by `span`.
    """

    address: int
    rows: int
    guards: int
    spare_rows: int
    products: int  # of two series, for each body: the measure of its work


class Code(Protocol):
    """See `tapes.mechanism.Mechanism`."""

    def kernels(self) -> Kernels: ...

    def expansion(self, insist: bool) -> Expansion | str: ...


class FastRate(NamedTuple):
    """An input that can keep the steps short, for the message if the run could never end."""

    rate: float  # in 1/s: steps are not much longer than its inverse
    given: str  # "damping is 1e+15 1/s"
    remedy: str  # "less damping", to follow "Use a shorter duration, or"
    lasting: bool = True  # it cannot die away, so there is no need to wait and see


class Coulomb(NamedTuple):
    """One place where dry friction acts."""

    contact: int | None  # whose force is its load; None if `grip` gives the forces themselves
    slips: int = 1  # along a line, or 2 over a plane
    first_body: int = 0  # its rows span `reach` bodies from this one on


class Trigger(NamedTuple):
    """What an event does."""

    direction: int = 0  # of the crossings that count: 1 upward, -1 downward, 0 both
    resets: bool = False
    stops: bool = False


@dataclass(frozen=True)
class Problem(Task):
    """For the event-driven engine: a row of `bodies` with the same number of coordinates each.

    Attributes:
        code: Compiles on demand, so that bad input is refused first.
        first_body: For each contact, ascending. It joins `reach` bodies from that one on.
        constraints: How many of the last contacts are held at zero from both sides. Their
            restitution is 1. Only a model of one body may have any.
        rolling: How many of the last constraints hold only the rates.
        constraint_order: For each constraint as the user numbers them, its place among these.
        frictions: With any, or with `events`, all bodies are stepped together.
        switches: Times at which a force jumps. A step ends between each two, so none is missed.
        fewest_steps: So that steady motion cannot pass over a narrow feature of a force or a gap.
        fast_rates: Called only if the steps turn out too short.
        gap_size: For each contact, the size of the constants in its gap, which sets its rounding.
        q_scale: For each coordinate of a body, a size that it is known to have, or zero.
            Coordinate i stands for how far velocity i moves the body.
        watches: For each quantity that should stay above zero, its warning from the time and body.
            None ignores it.
        rough: Whether a force has corners, as |v| v has. Steps are then more cautious.
        cornered: Whether a gap has corners, which a lasting contact may slide into or off.
        damped, driven: Whether `motion` ever reports lost power, or anything supplies work.
        notes: Warnings that are known before the run, such as that the start was moved.
        tidy: Changes rows of coordinates in place, once the engine has stopped.
        fault: What Python code that the kernels called has raised, if anything.
    """

    engine = "cradle_sym.engine.driver:solve"
    methods = ("auto", "taylor", "dop853")

    code: Code
    parameters: Floats
    q0: Floats
    v0: Floats
    bodies: int = 1
    reach: int = 1
    law: int = SEQUENTIAL
    first_body: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    restitution: Floats = field(default_factory=lambda: np.zeros(0))
    gap_size: Floats = field(default_factory=lambda: np.zeros(0))
    constraints: int = 0
    rolling: int = 0
    constraint_order: Ints | slice = field(default_factory=lambda: slice(None))
    frictions: Sequence[Coulomb] = ()
    events: Sequence[Trigger] = ()
    switches: Sequence[float] = ()
    fewest_steps: int = 64
    longest_run: float = np.inf
    fast_rates: Callable[[], Sequence[FastRate]] = tuple
    q_scale: Floats | float = 0.0
    watches: Sequence[Callable[[float, int], Message] | None] = ()
    rough: bool = False
    cornered: bool = False
    damped: bool = False
    driven: bool = False
    notes: Sequence[Message] = ()
    tidy: Callable[[Floats], None] | None = None
    fault: Callable[[], BaseException | None] | None = None

    @property
    def columns(self) -> int:
        return len(self.q0) + len(self.v0) + self.contacts + 3 * len(self.frictions)

    @property
    def nq(self) -> int:
        return len(self.q0) // self.bodies

    @property
    def nv(self) -> int:
        return len(self.v0) // self.bodies

    @property
    def contacts(self) -> int:
        return len(self.first_body)
