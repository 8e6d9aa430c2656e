"""All the state of a run.

The moving bodies come first, then the fixed solids, the planes, and last the ground of the joints.
So the first body of a pair always moves. A normal points from the first body to the second.

Velocities are scaled by the roots of the mass and of the principal moments, and spins are in the
principal axes. The mass matrix is then the identity, and one row serves both to measure a
contact's speed and to apply its impulse.
"""

from typing import NamedTuple

from cradle_sym.runtime.structs import LANES, Floats, Ints, Struct, Table, scratch

SPHERE, CAPSULE, CYLINDER, BOX, HULL, PLANE = range(6)
SWEEP, TREE, GRID = range(3)
RUNNING, FINISHED, CROWDED, OVERLAPPING, DIVERGED = range(5)
# A point of contact is open, or its impact is being located, or it is a lasting contact.
OPEN, WATCHED, CLOSED = range(3)
IMPACTS, FRICTION, WORK, SOLVER = range(4)  # lines of the ledger
START, MIDDLE = 4, 8  # a body's running sums are followed by those at these times of its drift
# Which impacts are located: FAST are those of pairs that could pass through each other.
NONE, FAST, BOUNCES, ALL = range(4)
STAYED, FLEW, PUSHED = range(3)  # what a body did in a step
POINTS = 4  # of a manifold
BILATERAL = -1.0  # as the friction of a row
FORCE_ROOM = 4096  # entries in the log of forces, after which Python empties it
BATCH_INTEGERS = 28  # of four lanes in the solver
AHEAD = 12  # a loop asks so many turns early for data that lies scattered
KEY_BITS = 20  # for each body of a pair
MOST_PARTS = 8  # of a problem
SKYLINE = 40_000  # numbers in the matrix of a direct step
DEEP = 0.25  # of the inner radius: a start that overlaps more is refused
MOST_CUTS = 4096  # of an island's step
MOST_VERTICES = 128  # of an expanding polytope
# The jobs that threads can share, after one that they cannot.
SOLVE, ARRANGE, START_AGAIN, RELAX, UNPACK = range(5)
BOUND, NARROW, BUILD, GUESS, DRIFT, KICK, CARRY = range(5, 12)
# Words of the threads' board. Those that are polled lie in different lines of the cache.
CLAIMS, JOB, FIRST, END, GRAIN, POSTS, DONE, STOP = 0, 1, 2, 3, 4, 5, 16, 32


class Sizes(NamedTuple):
    bodies: int = 0
    joints: int = 0
    pairs: int = 0
    points: int = 0
    rows: int = 0
    ends: int = 0  # two for each row
    integers: int = 0  # of batches
    ring: int = 0  # corners of a clipped face
    nodes: int = 0
    cells: int = 0
    entries: int = 0  # of the log of forces


class Shapes(Struct):
    """Each is a core with a skin of some `radius`: a sphere's core is a point."""

    kind: Ints
    half: Table  # of the box about the core
    radius: Floats
    inner: Floats  # the least distance from the centre to the surface
    outer: Floats  # the greatest
    friction: Floats
    restitution: Floats
    hull: Ints  # a box has the first, a cube that its half edges stretch
    first_vertex: Ints  # of each hull, and one more
    first_face: Ints
    first_edge: Ints
    first_corner: Ints  # of each face, and one more
    vertices: Table
    normals: Table
    corners: Table
    edges: Table  # one end, the way to the other, and the normals of the two faces


class Bodies(Struct):
    count: int
    moving: int
    solids: int  # those that are no plane
    mass: Floats
    moments: Table
    scale: Table  # one over the roots of the mass and the moments; zero for a fixed body
    mount: Table  # the quaternion from the shape's axes to the principal ones
    loads: Table  # a force in the world's axes, one in the shape's, and two such torques
    loaded: Ints
    position: Table
    turn: Table
    velocity: Table
    axes: Table = scratch("bodies", 9)  # principal
    frame: Table = scratch("bodies", 9)  # the shape's
    free: Table = scratch("bodies", 6)  # acceleration without contacts or joints
    trend: Table = scratch("bodies", 6)  # the best guess of the true one
    previous: Table = scratch("bodies", 6)  # velocity before the latest kick or impact
    shift: Table = scratch("bodies", 6)  # the displacement that removes overlap
    linear: Table = scratch("bodies", 3)  # in m/s
    swing: Floats = scratch("bodies")  # how fast turning can move the surface outward
    gain: Floats = scratch("bodies")  # how fast gravity and the loads can speed a point of it up
    pad: Floats = scratch("bodies")  # how far it may go in a step beyond what its speed says
    shock: Floats = scratch("bodies")  # the fastest approach of a neighbour
    noise: Floats = scratch("bodies")  # the residual of its island's recent solves
    held: Ints = scratch("bodies")
    asleep: Ints = scratch("bodies")
    still: Floats = scratch("bodies")  # for how long
    wander: Table = scratch("bodies", 6)  # how far it has gone in that time, scaled
    ledger: Table = scratch("bodies", 12)  # a contact or a joint is booked to one of its bodies
    debt: Floats = scratch("bodies")  # of its islands, for locating impacts
    locates: Ints = scratch("bodies")
    travel: Floats = scratch("bodies")  # a bound on the length of any point's path so far
    mended: Ints = scratch("bodies")  # it has just been displaced
    written: Ints = scratch("bodies")  # rows of output


class Departure(Struct):
    """The bodies at the start of their latest drifts, for output within those."""

    since: Floats = scratch("bodies")
    span: Floats = scratch("bodies")  # zero once the drift's second kick is done
    next: Ints = scratch("bodies")  # in the island that drifted together, or -1
    leads: Ints = scratch("bodies")  # it is the first of those
    floats: Ints = scratch("bodies")  # and nothing fixed was near them
    moved: Ints = scratch("bodies")
    position: Table = scratch("bodies", 3)
    turn: Table = scratch("bodies", 4)
    velocity: Table = scratch("bodies", 6)
    drift: Table = scratch("bodies", 6)
    shift: Table = scratch("bodies", 6)  # all the displacements since
    sampled: Table = scratch("bodies", 13)  # position, turn and velocity at a time of output


class Broad(Struct):
    method: int
    stale: Ints = scratch("bodies")  # its box has changed since the pairs were found
    body: int  # if not -1, only this one's box has changed
    former: Floats = scratch(6)  # from this
    found: int
    capacity: int
    boxes: Table = scratch("bodies", 6)  # with room to move in
    keys: Ints = scratch("pairs")  # the first body, and in the low bits the second
    sorted_keys: Ints = scratch("pairs")
    tally: Ints = scratch("nodes")
    order: Ints
    ordered: Table = scratch("bodies", 6)
    built_area: float
    node_box: Table = scratch("nodes", 6)
    node_first: Ints = scratch("nodes")
    node_count: Ints = scratch("nodes")
    cell: float
    buckets: int
    head: Ints = scratch("cells")
    link: Ints = scratch("cells")
    member: Ints = scratch("cells")
    member_cell: Table = scratch("cells", 3)
    large: Ints = scratch("bodies")
    jointed: Ints  # the sorted keys of pairs that never collide, and then one above all keys


class Pairs(Struct):
    """In the order of their keys, and then those added within the step.

    Each has a slot among the manifolds for as long as it lasts.
    """

    count: int
    first: Ints = scratch("pairs")
    second: Ints = scratch("pairs")
    slot: Ints = scratch("pairs")
    new_slot: Ints = scratch("pairs")
    slots: int  # ever used
    spares: int
    spare: Ints = scratch("pairs")
    looked_at: int  # how many the narrow phase is to look at
    chosen: Ints = scratch("pairs")
    linked: int  # how many are in their bodies' lists, or -1; an entry is 2 * pair + side
    head: Ints = scratch("bodies")
    tail: Ints = scratch("bodies")
    link: Ints = scratch("points")


class Manifolds(Struct):
    """By slot; a point's index is POINTS * slot + k."""

    count: Ints = scratch("pairs")
    near: Ints = scratch("pairs")  # how many of its points are within the margin
    clear: Floats = scratch("pairs")  # a gap that it has had, plus its bodies' travel until then
    normal: Table = scratch("pairs", 3)
    owner: Ints = scratch("pairs")  # the body with which the normal turns
    own_normal: Table = scratch("pairs", 3)
    pose: Table = scratch("pairs", 9)  # of the second in the first's frame, when it was made
    margin: Floats = scratch("pairs")
    fast: Ints = scratch("pairs")
    landing: Table = scratch("pairs", 4)  # time, speed, impulse and loss of an unlocated impact
    spell: Ints = scratch("pairs")  # its latest entry in the log of lasting contacts, from 1
    anchors: Table = scratch("points", 6)  # on each body, in its frame
    place: Table = scratch("points", 3)
    gap: Floats = scratch("points")
    force: Table = scratch("points", 4)  # normal, and friction in the world's axes
    state: Ints = scratch("points")


class Patch(Struct):
    """What the narrow phase finds for one pair, and its work arrays."""

    count: int
    gap: float  # no more than the true one
    owner: int
    normal: Floats = scratch(3)
    points: Table = scratch("ring", 4)  # on the first body, and the gap
    faces: Table = scratch("ring", 12)  # four outlines side by side
    kept: Table = scratch(POINTS, 11)  # the old manifold's anchors, forces and states
    vertices: Table = scratch(MOST_VERTICES, 6)  # of the difference, and their part on the first
    triangles: Ints = scratch(9 * MOST_VERTICES)
    planes: Table = scratch(3 * MOST_VERTICES, 4)
    horizon: Ints = scratch(18 * MOST_VERTICES)


class Joints(Struct):
    count: int
    first: Ints
    second: Ints  # it moves
    locks: Ints  # a bit for each of the six conditions
    frames: Table  # three directions and the anchor, in each body's principal axes
    row: Ints = scratch("joints")
    error: Table = scratch("joints", 6)
    factor: Table = scratch("joints", 36)  # what made its rows orthogonal
    force: Table = scratch("joints", 6)
    wrench: Table = scratch("joints", 6)  # on the second body, in the world's axes


class Islands(Struct):
    """Those awake at the start of the step. Within it, one may take in others and sleepers.

    Each has its own time. Its bodies, joints and pairs end where the next one's begin.
    """

    count: int
    parent: Ints = scratch("bodies")
    label: Ints = scratch("bodies")  # of a body's island; a sleeper keeps its root in `parent`
    woken: Ints = scratch("bodies")
    first_body: Ints = scratch("nodes")
    first_joint: Ints = scratch("nodes")
    first_pair: Ints = scratch("nodes")
    first_row: Ints = scratch("bodies")
    first_contact: Ints = scratch("bodies")  # its joints' rows come before
    end_row: Ints = scratch("bodies")
    room: Ints = scratch("bodies")  # for so many rows
    into: Floats = scratch("bodies")  # the step
    span: Floats = scratch("bodies")  # of its next drift
    due: Floats = scratch("bodies")  # when that ends, if within the step
    soonest: Ints = scratch("nodes")  # a tournament of those times
    cuts: Ints = scratch("bodies")  # of the step
    struck: Ints = scratch("bodies")  # this instant's impacts are done
    taken: Ints = scratch("bodies")  # by another island
    bodies: Ints = scratch("nodes")  # the second half is for output
    joints: Ints = scratch("joints")
    pairs: Ints = scratch("pairs")
    row: Ints = scratch("pairs")  # the first of each of those


class Rows(Struct):
    """A contact has a normal and two tangent rows in one; a joint has one for each condition."""

    count: int
    version: int  # it grows whenever rows are built
    needed: int
    capacity: int
    first: Ints = scratch("rows")
    second: Ints = scratch("rows")
    point: Ints = scratch("rows")
    jacobian: Table = scratch("rows", 36)
    tangents: Table = scratch("rows", 6)
    normal_mass: Floats = scratch("rows")
    tangent_mass: Floats = scratch("rows")
    friction: Floats = scratch("rows")
    target: Floats = scratch("rows")  # the least speed of parting
    impulse: Table = scratch("rows", 8)  # and from column 4 on, what `work_of` gives


class Solver(Struct):
    """One problem: the `chosen` rows."""

    count: int
    chosen: Ints = scratch("rows")
    sweeps: int
    tolerance: float
    patience: int  # after so many sweeps the rough tolerance will do
    rough: float
    warm: int  # the impulses have yet to be applied
    displaces: int  # it works on `shift`, without friction
    residual: float
    swept: int  # times so far
    beta: float
    packed: Ints = scratch("rows")  # the rows that the batches hold, with their friction
    packed_count: int
    packed_version: int
    stamp: int
    seen: Ints = scratch("bodies")
    place: Ints = scratch("bodies")  # in the tables below
    enrolled: int
    bodies: Ints = scratch("nodes")
    search: Table = scratch("nodes", 8)  # velocity
    before: Table = scratch("nodes", 8)  # the sweep
    way: Table = scratch("nodes", 8)  # the direction of the momentum
    previous: Table = scratch("nodes", 8)
    ready: Ints = scratch("nodes")  # the first batch that may have its next row
    seam_ready: Ints = scratch("nodes")
    turn: Ints = scratch("nodes")  # the last in which a row of it was placed
    lowest: Ints = scratch("nodes")  # the first with which it shares a row
    start: Ints = scratch("nodes")  # of its rows of the matrix
    skyline: Floats = scratch(SKYLINE)
    ends: Ints = scratch("ends")  # the places of each chosen row's bodies
    queue: Ints = scratch("rows")  # indices of `chosen`, by part
    seat: Ints = scratch("rows")
    parts: int  # the seam counts as one more
    first_entry: Ints = scratch(MOST_PARTS + 2)
    first_place: Ints = scratch(MOST_PARTS + 2)
    end_batch: Ints = scratch(MOST_PARTS + 1)
    sums: Table = scratch(MOST_PARTS + 1, 8)
    depth: int  # the most layers of a batch
    # In a chain each row has a batch to itself. What a pile leaves unused is never touched.
    layout: Ints = scratch("integers")
    heads: Table = scratch("rows", 21 * LANES)
    layers: Table = scratch("rows", 22 * LANES)
    impulses: Table = scratch("rows", 9 * LANES)


class Settings(Struct):
    step: float
    tolerance: float
    iterations: int
    law: int
    sleeps: int
    duration: float
    gravity: Floats


class Clock(Struct):
    steps: int
    begun: int  # the present step has had its look at all the bodies
    island: int  # one that has been cut and awaits its look, or -1
    into: float  # the time within the step of the island at hand
    mends: int  # of overlaps, since the drift
    rows: int  # at the start of the step
    crowd: int  # and with the waking bodies
    debt: float  # of all islands, for locating impacts
    effort: int


class Record(Struct):
    rows: int
    wanted: int
    times: Floats
    q: Table
    v: Table
    energy: Table  # kinetic, potential, and the ledger's lines
    log: Table  # time, first, second, speed, impulse, loss
    log_limit: int
    impacts: int
    states: Table  # time, body, position and turn, and velocities before and after
    state_count: int
    spells: Table  # of lasting contact: first, second, and the times of its start and its end
    spell_count: int
    forces: Table = scratch("entries", 5)  # first, second, first row, end row, force
    force_count: int  # Python empties the log
    forced: int  # rows that have their forces
    wrenches: Table
    unlocated: int
    first_unlocated: float
    first_lowered: float
    solves: int
    short_solves: int
    residual: float
    min_gap: float
    start_loss: float
    culprit: int  # a row that overlaps at the start


class Team(Struct):
    helpers: int
    leader: int  # the address of its workspace, in a helper's view
    give_way: int  # the address of a function
    job: int  # that is being shared, or 0
    shares: int  # of that job; a helper counts all that it has done
    board: Ints = scratch(STOP + 8)


class Workspace(Struct):
    status: int
    team: Team
    settings: Settings
    clock: Clock
    shapes: Shapes
    bodies: Bodies
    departure: Departure
    broad: Broad
    pairs: Pairs
    manifolds: Manifolds
    patch: Patch
    joints: Joints
    islands: Islands
    rows: Rows
    solver: Solver
    record: Record
