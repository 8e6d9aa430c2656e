"""Everything that the compiled loop reads and writes during one run.

A model is a row of like bodies that move independently until a contact joins them. A packed
state holds some consecutive bodies: all their q, all their v, their ledger entries, and then two
entries for each contact that carries force. Times are local: they count from the window's origin.
"""

from typing import NamedTuple

from cradle_sym.runtime.structs import LANES, Floats, Ints, Struct, Table, scratch

SEQUENTIAL, SIMULTANEOUS, COMPLIANT = range(3)  # how contacts act
OPEN, CLOSED = range(2)  # a closed contact carries force: lasting if rigid, compressed if compliant
GATHER, CASCADE, STEP, COMMIT = range(4)  # what the loop does next
RUNNING, FINISHED, DIVERGED, JAMMED, ENDLESS, STALLED, TOO_STIFF, TORN = range(8)
NONE = -1

STAGES = 16  # twelve for the step, one at its end, three for dense output
END_STAGE = 12  # its state is the step's result
COEFFICIENTS = 8
SEARCH_DEPTH = 64
NODES = 3  # a search starts from both ends of a segment and its middle


class Sizes(NamedTuple):
    bodies: int
    nq: int
    nv: int
    contacts: int
    reach: int
    bandwidth: int
    watches: int

    @property
    def state(self) -> int:
        entries = self.bodies * (self.nq + self.nv + 2) + 2 * self.contacts
        return entries + -entries % LANES

    @property
    def width(self) -> int:
        return self.reach * self.nv

    @property
    def band(self) -> int:
        return self.bandwidth + 1

    @property
    def masses(self) -> int:
        return self.bodies * self.nv**2

    @property
    def tree(self) -> int:
        return 4 * self.contacts + 2

    @property
    def signals(self) -> int:
        return self.bodies * self.watches


class Model(Struct):
    """See `Problem` for what the fields mean, and `Kernels` for the functions."""

    constant = True

    motion: int
    probe: int
    row: int
    mass: int
    energy: int
    push: int
    parameters: Floats
    bodies: int
    nq: int
    nv: int
    ledgers: int  # integrated for each body: none, the damping loss, or that and the work
    contacts: int
    unilateral: (
        int  # the contacts from this one on are constraints: always closed, and they may pull
    )
    reach: int
    bandwidth: int  # contacts further apart than this share no body
    watches: int
    law: int
    rough: int
    cornered: int
    first_body: Ints
    contacts_before: Ints  # for each body, how many contacts start left of it
    restitution: Floats
    gap_size: Floats
    start: Floats  # the first q and v, packed
    stops: Floats  # times since the start that no step may pass over; the last is the duration
    start_time: float
    duration: float
    longest_step: float
    tolerance: float
    until_parted: int


class Window(Struct):
    """The stretch of time over which every body has a polynomial."""

    origin: float  # time since the start
    origin_error: float  # what rounding has dropped from the origin
    now: float
    end: float
    next_stop: int
    last: int  # it ends with the run
    unbroken: int  # all bodies took one step to its end, and no event came
    drifted: int  # a closed contact needs putting back in place at its end
    start: Floats = scratch("bodies")  # of each body's step
    inverse_span: Floats = scratch("bodies")
    polynomials: Table = scratch("state", COEFFICIENTS)  # body by body, then contact by contact
    spare: Floats = scratch("state")


class Stepper(Struct):
    proposal: float
    forced: int  # steps in a row that were accepted only because they could not shrink
    accepted: int
    checked: int  # steps, and the time, when the pace was last checked
    checked_time: float
    stages: Table = scratch(STAGES, "state")
    sums: Table = scratch(4, "state")  # of stages: error estimates, then dense output
    trial: Floats = scratch("state")
    new: Floats = scratch("state")


class Scales(Struct):
    """The greatest sizes so far, for each coordinate of a body. All thresholds follow them."""

    q: Floats
    ahead: Floats = scratch("nq")  # q at the end of the last step, which may never be reached
    v: Floats = scratch("nv")
    a: Floats = scratch("nv")
    jitter: Floats = scratch("nv")  # of an acceleration, from rounding in the state
    echo: Floats = scratch("nv")  # and from the jitter of the other accelerations
    wall: Floats = scratch("contacts")  # speed of a moving obstacle


class Group(Struct):
    """The consecutive bodies that are being stepped or are meeting."""

    first: int
    count: int
    y: Floats = scratch("state")
    before: Floats = scratch("state")
    rates: Floats = scratch("state")
    masses: Floats = scratch("masses")
    closed_count: int
    closed: Ints = scratch("contacts")
    touching_count: int
    touching: Ints = scratch("contacts")


class Contacts(Struct):
    state: Ints = scratch("contacts")
    jacobian: Table = scratch("contacts", "width")
    response: Table = scratch("contacts", "width")  # change of v for a unit impulse
    mobility: Floats = scratch("contacts")  # change of the gap's rate for a unit impulse
    gap: Floats = scratch("contacts")
    wall_rate: Floats = scratch("contacts")  # the gap's rate at v = 0
    bias: Floats = scratch("contacts")  # its acceleration at constant v
    terms: Floats = scratch(3)


class Queue(Struct):
    leaves: int
    keys: Floats = scratch("tree")


class Search(Struct):
    gaps: Table = scratch(NODES + 1, "contacts")  # the last row serves single probes
    rates: Table = scratch(NODES + 1, "contacts")
    signals: Table = scratch(NODES + 1, "signals")
    stack: Table = scratch(SEARCH_DEPTH, 4)
    horizon: float  # how far the search got, if it gave up on a step with too many features
    crowded: int  # a gap had features shorter than the step
    # Foreseen on the present polynomials; they count only once their time has come.
    lowest: Floats = scratch("contacts")
    lowest_time: Floats = scratch("contacts")
    alarm_time: Floats = scratch("signals")


class Complementarity(Struct):
    """Find x >= 0 with A x + b >= 0, and x = 0 wherever that is not an equality."""

    count: int
    contacts: Ints = scratch("contacts")  # ascending
    b: Floats = scratch("contacts")
    slack: Floats = scratch("contacts")  # how far each inequality may be broken
    two_sided: Ints = scratch("contacts")  # an equality whose x may have either sign
    active: Ints = scratch("contacts")
    x: Floats = scratch("contacts")
    matrix: Table = scratch("contacts", "band")  # [i][d] is A[i, i - d]
    factor: Table = scratch("contacts", "band")
    stresses: Table = scratch("band", "contacts")


class Event(Struct):
    trigger: int  # the contact that raised it, or NONE
    repeats: int  # events in a row at one instant
    impulses: int
    patience: int  # impulses after which the cascade is taken to its limit
    elastic: int
    closing: Queue
    offset: Floats = scratch("contacts")
    stillness: Floats = scratch("contacts")  # infinite for a contact that is not touching
    members: Ints = scratch("contacts")
    marks: Ints = scratch("contacts")
    pending: Ints = scratch("contacts")


class Record(Struct):
    times: Floats  # since the start
    rows: int
    q: Table
    v: Table
    energy: Table
    forces: Table
    lost: float
    work: float
    min_gap: float
    log_limit: int  # rows that each log has room for now
    log_margin: int  # with fewer rows left than this, the loop returns for more
    impact_count: int
    impacts: Table
    state_count: int
    states: Table
    contact_count: int
    contacts: Table
    contact_row: Ints = scratch("contacts")
    impact_row: Ints = scratch("contacts")  # of a compression under way, counted from 1
    compressions: int  # impacts under way
    snapshots: int
    first_collision: Table  # t, q, v before it and after it
    alarms: Table  # for each watch, the first time and body
    gain_time: float  # when unequal restitutions first would have gained energy


class Workspace(Struct):
    status: int
    phase: int
    effort: int  # roughly tens of nanoseconds; the loop returns to Python when it has done enough
    model: Model
    window: Window
    stepper: Stepper
    scales: Scales
    group: Group
    contacts: Contacts
    events: Queue
    search: Search
    lcp: Complementarity
    event: Event
    record: Record
