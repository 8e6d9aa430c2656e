"""Everything that the compiled loop reads and writes during one run.

A model is a row of like bodies that move independently until a contact joins them. Times are
local: they count from the window's origin. `packing` describes a packed state.

The rows of the Jacobian are sorted by kind: unilateral contacts, holonomic constraints, rolling
constraints, slips, and the triggers of a model's own events. The first three count as contacts,
and with the slips they are the carriers of force.
"""

from typing import NamedTuple

from cradle_sym.runtime.structs import LANES, Floats, Ints, Struct, Table, scratch

OPEN, CLOSED = range(2)  # a closed one carries force: persistent if rigid, compressed if compliant
GATHER, CASCADE, STEP, COMMIT = range(4)  # what the loop does next
RUNNING, FINISHED, DIVERGED, JAMMED, ENDLESS, STALLED, ABANDONED, CONSTRAINT_VIOLATED = range(8)
NEGATIVE_FRICTION, STATIC_BELOW_SLIDING = range(8, 10)  # these and the next are faults of input
RESET_INSIDE_WALL, RESET_BREAKS_CONSTRAINT, ACCUMULATED = range(10, 13)
NONE = -1
# The modes of the touching contacts. One that is RESTING ends up LEAVING or HOLDING.
GRAZING, MOVING, RESTING, LEAVING, HOLDING = range(5)
APART, SLIDING, STICKING = range(3)  # the modes of a friction
UNILATERAL, BILATERAL, GRIPPING, DRAGGING = range(4)  # the roles of the rows of `Cones`
ADD_FORCES, BEGIN_STEP, STRIKE, SUPPORT, ENFORCE_MODES = range(5)  # see `requests`

DISSIPATED, SUPPLIED, LEDGERS = range(3)  # the energies integrated for each body, and their count
IMPULSE, LOSS, LIMIT = range(3)  # what is integrated for each closed row; the last with friction

STAGES = 16  # twelve for the step, one at its end, three for dense output
END_STAGE = 12  # its state is the step's result
COEFFICIENTS = 8  # of the interpolant, whose degree is seven
DENSE_SUMS = 4  # the highest of those, which take the last three stages
FIFTH_ORDER, THIRD_ORDER, ESTIMATES = range(3)  # the estimates of a step's error, and their count
TERMS = 16  # of a Taylor series; a multiple of LANES
NUDGES = 8  # rates of nudged states that are held at once
SEARCH_DEPTH = 64  # halvings; a double cannot tell finer times apart
START, MIDDLE, END, NODES = range(4)  # where in a window the search begins, and their count
SINGLE = NODES  # the row of the search's tables that a probe at any other time writes to


class Sizes(NamedTuple):
    """What the shapes of the scratch arrays follow from. See `Model`."""

    bodies: int
    nq: int
    nv: int
    contacts: int
    reach: int
    bandwidth: int
    watches: int
    frictions: int = 0
    slips: int = 0
    triggers: int = 0
    series_rows: int = 0
    spare_rows: int = 0

    @property
    def expansion(self) -> int:
        return self.bodies * self.series_rows + self.spare_rows

    @property
    def second_expansion(self) -> int:
        return self.expansion * (self.bodies == 1)

    @property
    def motion_series(self) -> int:
        return self.bodies * (self.nq + self.nv + LEDGERS) * (self.series_rows > 0)

    @property
    def carriers(self) -> int:
        return self.contacts + self.slips

    @property
    def rows(self) -> int:
        return self.carriers + self.triggers

    @property
    def cone_rows(self) -> int:
        return self.carriers if self.frictions else 0

    @property
    def integrands(self) -> int:
        return LIMIT + 1 if self.frictions else LIMIT

    @property
    def state(self) -> int:
        """The longest packed state, padded to whole lanes."""
        entries = self.bodies * (self.nq + self.nv + LEDGERS) + self.integrals
        return entries + -entries % LANES

    @property
    def velocities(self) -> int:
        return self.bodies * self.nv

    @property
    def integrals(self) -> int:
        return self.integrands * self.carriers

    @property
    def width(self) -> int:
        """Of a contact's row of the Jacobian."""
        return self.reach * self.nv

    @property
    def band(self) -> int:
        return self.bandwidth + 1

    @property
    def redundant(self) -> int:
        """The contacts that may depend on others. Each in a plain row has a body to itself."""
        return self.contacts if self.bandwidth >= self.reach else 0

    @property
    def gram(self) -> int:
        return min(self.redundant, self.velocities) ** 2

    @property
    def masses(self) -> int:
        return self.bodies * self.nv**2

    @property
    def tree(self) -> int:
        """Twice the leaves of a queue, which are a power of two, and at least one."""
        return 4 * self.rows + 2

    @property
    def body_watches(self) -> int:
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
    grip: int
    react: int
    expand: int  # see `Expansion`; zero if only DOP853 is to step
    series_rows: int
    series_guards: int
    series_effort: int
    parameters: Floats
    bodies: int
    nq: int
    nv: int
    ledgers: int  # how many are integrated: none, DISSIPATED, or that and SUPPLIED
    contacts: int
    unilateral: int  # contacts from this one on are constraints: always closed, and they may pull
    holonomic: int  # and from this one on they hold only the rates
    carriers: int
    rows: int
    integrands: int  # for each closed row
    frictions: int
    gripping: int  # some contact has friction
    triggers: int
    reach: int
    bandwidth: int  # contacts further apart than this share no body
    watches: int
    law: int
    rough: int
    cornered: int
    first_body: Ints  # for each row
    friction_of: Ints  # for each carrier, or NONE
    first_slip: Ints  # for each friction, and one more
    loaded_by: Ints  # for each friction its contact, or NONE
    direction: Ints  # for each trigger, like the next two
    resets: Ints
    halts: Ints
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


class Effort(Struct):
    """Work done, in roughly tens of nanoseconds. It decides only when Python gets a turn.

    So the constants named EFFORT need be no more than estimates.
    """

    spent: int  # in this call of the loop
    allowed: int  # for a call
    overdue: int  # see `effort.heed_signals`


class Window(Struct):
    """The stretch of time over which every body has a polynomial."""

    origin: float  # time since the start
    origin_error: float  # what round-off has dropped from the origin
    now: float
    end: float
    next_stop: int
    last: int  # it ends with the run
    uninterrupted: int  # all bodies took one step of DOP853 to its end, and no event came
    drifted: int  # a closed contact needs putting back in place at its end
    start: Floats = scratch("bodies")  # of each body's step
    inverse_span: Floats = scratch("bodies")
    polynomials: Table = scratch("state", COEFFICIENTS)  # body by body, then contact by contact
    expanded: Ints = scratch("bodies")  # a body's polynomials are in `series` instead
    series: Table = scratch("motion_series", TERMS)
    sampled: Floats = scratch("state")  # q and v as last read from them, for the model to be given


class Stepper(Struct):
    """The step of the island that is under way, or was taken last."""

    proposal: float  # the length of the next step
    forced: int  # steps in a row that were accepted only because they could not shrink
    accepted: int
    stage_state: Floats = scratch("state")
    y_new: Floats = scratch("state")  # at the end of the step
    stages: Table = scratch(STAGES, "state")  # the rates at each
    errors: Table = scratch(ESTIMATES, "state")
    dense_sums: Table = scratch(DENSE_SUMS, "state")


class Taylor(Struct):
    """The series of the island and its neighbours, from the present on. See `Expansion`."""

    intact: int  # every step of this window was Taylor's, the last one too
    first: int  # the body whose rows come first
    span: float
    rows: Table = scratch("expansion", TERMS)
    later_rows: Table = scratch("second_expansion", TERMS)  # see `stepping.truncation`
    powers: Floats  # the Bernstein coefficients of 1, then those of x, and so on
    pieces: Table = scratch(SEARCH_DEPTH, TERMS)  # see `events.bernstein`
    piece_ends: Floats = scratch(SEARCH_DEPTH)


class Nudges(Struct):
    """The island's state with its last digits changed, which shows the round-off in its rates."""

    y: Floats = scratch("state")
    rates: Table = scratch(NUDGES, "state")
    # For each velocity, in `stairs`.
    ceiling: Floats = scratch("nv")
    roughness: Floats = scratch("velocities")
    candidate: Floats = scratch("velocities")


class Scales(Struct):
    """The greatest sizes so far, for each coordinate of a body. All thresholds follow them."""

    q: Floats
    q_ahead: Floats = scratch("nq")  # just that at the last step's end, which may never be reached
    v: Floats = scratch("nv")
    a: Floats = scratch("nv")
    roundoff: Floats = scratch("nv")  # in an acceleration, from that in the state
    propagated: Floats = scratch("nv")  # and from the round-off in the other accelerations
    clock: Floats = scratch("nv")  # and from that in the time, for the present step alone
    reach: Floats = scratch("nv")  # stands in for v while a slip that broke away has no speed yet
    inertia: Floats = scratch("nv")  # at the start, to compare the velocities by their energy
    potential: float  # the size of the potential energy there
    wall: Floats = scratch("carriers")  # speed of a moving obstacle
    struck: Floats = scratch("carriers")  # of an impact, which a body may pass on at once


class Island(Struct):
    """Consecutive bodies that are stepped or meet together: those that contacts join, or all."""

    first: int
    count: int
    y: Floats = scratch("state")  # packed, at the present time
    mass_factors: Floats = scratch("masses")  # L D Lᵀ of each body's mass matrix
    closed_count: int
    closed: Ints = scratch("carriers")  # ascending
    integrals: Floats = scratch("integrals")  # of each of those, up to the start of the step
    touching_count: int
    touching: Ints = scratch("contacts")  # the contacts of the present event, ascending


class Contacts(Struct):
    """Each carrier as it was last evaluated: at an event, or in a stage while it is closed."""

    state: Ints = scratch("carriers")
    jacobian: Table = scratch("carriers", "width")  # J, from the contact's first body on
    response: Table = scratch("carriers", "width")  # M⁻¹ Jᵀ: the change of v for a unit impulse
    inverse_effective_mass: Floats = scratch("carriers")  # J M⁻¹ Jᵀ
    gap: Floats = scratch("carriers")
    wall_rate: Floats = scratch("carriers")  # the gap's rate at v = 0
    bias: Floats = scratch("carriers")  # its acceleration at constant v
    force: Floats = scratch("carriers")  # of a closed one


class Queue(Struct):
    """A priority queue of contacts. See `events.queue`."""

    leaves: int
    keys: Floats = scratch("tree")


class Search(Struct):
    """The search for events in the window. Its tables have a row for each node, then SINGLE."""

    gaps: Table = scratch(NODES + 1, "contacts")
    rates: Table = scratch(NODES + 1, "contacts")
    watches: Table = scratch(NODES + 1, "body_watches")
    stack: Table = scratch(SEARCH_DEPTH, 4)  # pieces yet to search: see `crossings.push_piece`
    gradient: Floats = scratch("width")  # of a single gap
    horizon: float  # how far the search got, if it gave up on a step with too many features
    unresolved: int  # a gap had features shorter than the step
    # Foreseen on the present polynomials; they count only once their time has come.
    lowest: Floats = scratch("contacts")
    lowest_time: Floats = scratch("contacts")
    alarm_time: Floats = scratch("body_watches")


class Complementarity(Struct):
    """A mixed linear complementarity problem: find x, and the slack A x + b.

    In a unilateral row both are at least zero, and one of them is zero. In a bilateral row the
    slack is zero and x has no bound. A = U W Uᵀ, for a banded U and positive weights W.
    """

    count: int
    columns: int
    width: int
    bandwidth: int  # rows further apart than this share no column
    may_be_redundant: int  # else the last three arrays need have no room
    rows: Table = scratch("contacts", "width")  # of U, each from its first column on
    first: Ints = scratch("contacts")  # those columns, ascending
    weights: Floats = scratch("velocities")
    b: Floats = scratch("contacts")
    bilateral: Ints = scratch("contacts")
    tolerance: Floats = scratch("contacts")  # how far below zero a slack, or A[i, i] x[i], may be
    contacts: Ints = scratch("contacts")  # whose rows these are, ascending; not read by the solver
    # The solution.
    direct: int  # it was found by `direct`, which writes only x, `active` and `diagonal`
    x: Floats = scratch("contacts")
    y: Floats = scratch("velocities")  # Uᵀ x, with the digits that great forces would cancel
    slack: Floats = scratch("contacts")
    active: Ints = scratch("contacts")  # the rows whose slack is held at zero
    neglected: float  # the greatest share of a row that was dropped to make it redundant
    # The rest is the solver's own.
    diagonal: Floats = scratch("contacts")  # of A
    lengths: Floats = scratch("contacts")  # of the rows of U
    shift: Floats = scratch("contacts")  # added to b, to end a conflict
    leeway: Floats = scratch("contacts")  # the tolerance, widened where round-off demands it
    roundoff: Floats = scratch("contacts")  # in a slack, from its own terms
    noise: float  # in the slack of a row of unit length, from those of the others
    trial: Floats = scratch("contacts")  # x if the active rows were bilateral
    rank: int
    redundant: int  # some active rows are not in the basis
    basis: Ints = scratch("contacts")  # independent active rows, ascending
    on_basis: Floats = scratch("contacts")  # their part of `trial`
    vector: Floats = scratch("contacts")  # another with an entry for each of them
    factor: Table = scratch("contacts", "band")
    remainders: Table = scratch("redundant", "velocities")  # of the rows, less those of the basis
    combinations: Table = scratch("redundant", "redundant")  # C, with a column for each row
    gram: Floats = scratch("gram")  # the factors of CᵀC


class Event(Struct):
    """The instant at which the island's touching contacts take impulses, close or open."""

    trigger: int  # the row that raised it, or NONE
    repeats: int  # events in a row at one instant
    culprit: int  # the friction or the trigger whose fault has stopped the run
    victim: int  # the row that a reset has violated
    v_before: Floats = scratch("velocities")


class Cascade(Struct):
    """The impulses of the present event."""

    impulses: int
    drift: float  # the rates left out of its persistent contacts, as a share of their scales
    # For `collapse`, which reviews a long cascade after each stretch of impulses.
    review_at: int
    stretch: int
    faded: float  # the logarithm of how far its oscillations have shrunk
    slowest: float  # the least speed of an impact in this stretch
    slowest_before: float
    overdamped: int
    strikes: Ints = scratch("contacts")  # in this stretch
    creeping: Ints = scratch("contacts")  # and in the one before
    closing: Queue  # by the gap's rate, with contacts counted from the island's first
    rate_offset: Floats = scratch("contacts")  # a gap's rate less J v
    still_speed: Floats = scratch("contacts")  # infinite for a contact that is not touching
    members: Ints = scratch("contacts")  # the contacts that take the next impulses, ascending
    components: Ints = scratch("contacts")  # for each member: see `impulses.add_component`
    pending: Ints = scratch("contacts")  # members whose neighbours are yet to be visited


class Settling(Struct):
    """The choice of the contacts that persist after the present event."""

    modes: Ints = scratch("contacts")  # for each touching contact
    holds: Ints = scratch("contacts")  # for each contact that is RESTING: whether it is to close
    free_rates: Floats = scratch("state")  # of the island without contact forces
    accelerations: Floats = scratch("velocities")  # with those of the resting contacts
    displaced: Floats = scratch("state")  # q, and in place of v the way out of the overlaps
    correction: Floats = scratch("state")  # its rates, which begin with the change of q


class Cones(Struct):
    """A frictional contact problem: find x, and the slack A x + b.

    UNILATERAL and BILATERAL rows are as in `Complementarity`. The others are slips, one or two to
    a cone, whose radius is `coefficient` times the x of the row `normal`, or with none just that;
    less `margin`, down to zero.
    A GRIPPING slip has no slack while x is inside, and else x is on the cone and opposes the slack.
    A DRAGGING one has x on the cone, against `direction`.
    """

    count: int
    matrix: Table = scratch("cone_rows", "cone_rows")
    b: Floats = scratch("cone_rows")
    role: Ints = scratch("cone_rows")
    first: Ints = scratch("cone_rows")  # the rows that share its cone, or itself
    last: Ints = scratch("cone_rows")
    normal: Ints = scratch("cone_rows")
    coefficient: Floats = scratch("cone_rows")
    margin: Floats = scratch("cone_rows")
    direction: Floats = scratch("cone_rows")
    stiffness: Floats = scratch("cone_rows")  # by which redundant rows share a change of load
    tolerance: Floats = scratch("cone_rows")  # of a slack
    rows: Ints = scratch("cone_rows")  # of the model; not read by the solvers
    # The solution.
    x: Floats = scratch("cone_rows")
    slack: Floats = scratch("cone_rows")
    mass: Floats = scratch("cone_rows")  # the inverse of the diagonal, alike within a cone
    noise: float  # in the slack of a row of unit mass
    redundant: int
    # The rest is the solvers' own.
    trial: Floats = scratch("cone_rows")
    anchor: Floats = scratch("cone_rows")
    best: Floats = scratch("cone_rows")
    residual: Floats = scratch("cone_rows")
    jacobian: Table = scratch("cone_rows", "cone_rows")
    swaps: Ints = scratch("cone_rows")
    rank: int
    basis: Ints = scratch("cone_rows")
    remainder: Floats = scratch("cone_rows")  # of the diagonal, less what the basis explains
    influence: Table = scratch("cone_rows", "cone_rows")


class Grips(Struct):
    """The state of each friction."""

    mode: Ints = scratch("frictions")
    sliding: Floats = scratch("frictions")  # its coefficients, as they were last evaluated
    static: Floats = scratch("frictions")
    reach: Floats = scratch("frictions")  # the speed that a step could give it as it broke away
    backlash: Floats = scratch("frictions")  # what drift had left of its slip, against the motion
    lead: Floats = scratch("frictions")  # see `friction.forces.turn`
    # For each row.
    direction: Floats = scratch("cone_rows")  # of a sliding slip, at the start of the step
    preload: Floats = scratch("cone_rows")  # forces from which redundant rows share any change
    stiffness: Floats = scratch("cone_rows")  # with which they do
    sag: Floats = scratch("cone_rows")  # how far round-off can move an open contact that touches
    index: Ints = scratch("cone_rows")  # where it is in `Cones`, or NONE
    # While the modes are being chosen.
    choice: Ints = scratch("frictions")
    at_rest: Ints = scratch("frictions")
    broken: Ints = scratch("frictions")  # the static coefficient no longer applies
    margin: float  # by which the last preload was inside the cones, over the widest of them
    jitter: float  # the share of the forces that round-off in the directions may reach
    starting: int  # the next forces are those at the start of a step
    struck: int  # an impulse has ended a slip, so the event must begin again


class Triggers(Struct):
    """A model's own events. See `events.triggers`."""

    side: Floats = scratch("triggers")  # the sign of `when`, or zero while that is not known
    extent: Floats = scratch("triggers")  # its greatest size so far
    band: Floats = scratch("triggers")
    was_reset: int  # at the start of the window
    state: Floats = scratch("state")  # q and v after a reset
    gap_before: Floats = scratch("carriers")
    rate_before: Floats = scratch("carriers")


class Record(Struct):
    """The run's output. `output` names the columns of its tables."""

    times: Floats  # since the start
    rows: int
    q: Table
    v: Table
    energy: Table
    forces: Table  # of the carriers
    limits: Table  # of the frictions
    lost: float  # in impacts that are over
    lost_to_friction: float  # in impacts, and at contacts that have opened since
    work: float  # of moving obstacles in impacts
    min_gap: float
    held_time: float  # in which forces may have cancelled: all but that of flight in Taylor steps
    least_energy: float  # what round-off could give a body that is held still
    log_limit: int  # rows that each log has room for now
    log_margin: int  # with fewer rows left than this, the loop returns for more
    impact_count: int
    impacts: Table
    state_count: int
    states: Table
    contact_count: int
    contacts: Table
    sticking_count: int
    sticking: Table
    sticking_row: Ints = scratch("frictions")
    event_count: int
    events: Table
    contact_row: Ints = scratch("contacts")  # of a closed contact in the log of contacts
    impact_row: Ints = scratch("contacts")  # of a compression under way, counted from 1
    compressions: int  # impacts under way
    snapshots: int
    first_collision: Table  # t, q, v before it and after it
    alarms: Table  # for each watch, the first time and body
    gain_time: float  # when unequal restitutions first would have gained energy
    friction_gain_time: float  # and when friction first would have
    paradox_time: float  # of the first impulse that had to end a slip
    estimate_time: float  # of the first collapse that had to be taken on trust


class Workspace(Struct):
    status: int
    phase: int
    effort: Effort
    model: Model
    window: Window
    stepper: Stepper
    taylor: Taylor
    nudges: Nudges
    scales: Scales
    island: Island
    contacts: Contacts
    events: Queue  # by the local time of each row's next event
    search: Search
    lcp: Complementarity
    event: Event
    cascade: Cascade
    settling: Settling
    cones: Cones
    grips: Grips
    triggers: Triggers
    record: Record
