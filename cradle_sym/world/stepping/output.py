"""The state and the ledger at the times asked for, from within the steps. It changes no step."""

from cradle_sym.runtime.linking import kernel
from cradle_sym.world.formulas import potential_energy
from cradle_sym.world.stepping.balance import (
    angular_momentum,
    centre_of,
    mean_velocity,
    restore,
)
from cradle_sym.world.stepping.logs import now
from cradle_sym.world.stepping.motion import (
    get_turn,
    linear_of,
    nudged,
    orient,
    scaled_spin,
    spin_of,
    turned,
)
from cradle_sym.world.vectors import (
    Six,
    Vector,
    add,
    along,
    along_six,
    clamp,
    dot,
    dot_six,
    get,
    get_six,
    norm,
    put,
    put_six,
    scaled,
    sub,
    times,
)
from cradle_sym.world.workspace import (
    FRICTION,
    IMPACTS,
    MIDDLE,
    PUSHED,
    SOLVER,
    START,
    STAYED,
    WORK,
    Workspace,
)


@kernel
def sample(w: Workspace, i: int) -> None:
    """After the second kick, write the rows up to now of a body and of those that it has led."""
    record, departure, members = w.record, w.departure, w.islands.bodies
    if departure.moved[i] and not departure.leads[i]:
        return
    first = end = w.bodies.moving
    member, row, span = i, w.bodies.written[i], departure.span[i]
    while member >= 0:
        members[end], end = member, end + 1
        member = departure.next[member] if departure.moved[i] else -1
    while row < record.wanted and record.times[row] <= now(w) + 1e-12 * span:
        share = clamp((record.times[row] - departure.since[i]) / span, 0.0, 1.0) if span else 1.0
        for k in range(first, end):
            _interpolate(w, members[k], share)
        if share < 1.0 and departure.floats[i]:
            _balance(w, first, end, (1.0 - share) * span)
        for k in range(first, end):
            _write(w, members[k], row, share)
        row += 1
    for k in range(first, end):
        member = members[k]
        w.bodies.written[member], departure.moved[member], departure.span[member] = row, STAYED, 0.0


@kernel
def _energy(w: Workspace, i: int, position: Vector, z: Six) -> tuple[float, float]:
    gravity = get(w.settings.gravity, 0)
    g = norm(gravity)
    height = -dot(position, gravity) / g if g else 0.0
    return 0.5 * dot_six(z, z), potential_energy(height, w.bodies.mass[i], g)


@kernel
def _write(w: Workspace, i: int, row: int, share: float) -> None:
    """A body's columns, and its part of the energies."""
    bodies, departure, state = w.bodies, w.departure, w.departure.sampled[i]
    q, v, energy, ledger = w.record.q[row], w.record.v[row], w.record.energy[row], bodies.ledger[i]
    for k in range(7):
        q[7 * i + k] = state[k]
    put(v, 6 * i, scaled(get(state, 7), bodies.scale[i][0]))
    put(v, 6 * i + 3, times(get(state, 10), get(bodies.scale[i], 1)))
    kinetic, potential = _energy(w, i, get(state, 0), get_six(state, 7))
    energy[0] += kinetic
    energy[1] += potential
    if share == 1.0:
        for line in range(4):
            energy[2 + line] += ledger[line]
        return
    first = sum(_energy(w, i, get(departure.position[i], 0), get_six(departure.velocity[i], 0)))
    last = sum(_energy(w, i, get(bodies.position[i], 0), get_six(bodies.velocity[i], 0)))
    # What interpolation does to the energy is the solver's error too.
    error = first + share * (last - first) - kinetic - potential
    error += (1.0 - share) * ledger[START + SOLVER] + share * ledger[SOLVER]
    for line in (IMPACTS, FRICTION, WORK):
        start, middle, end = ledger[START + line], ledger[MIDDLE + line], ledger[line]
        straight = start + share * (end - start)
        curved = straight + 2.0 * share * (1.0 - share) * (2.0 * middle - start - end)
        curved = clamp(curved, min(start, middle, end), max(start, middle, end))
        energy[2 + line] += curved
        error += (straight - curved) * (-1.0 if line == WORK else 1.0)
    energy[2 + SOLVER] += error


@kernel
def _gentler(a: Vector, b: Vector) -> Vector:
    return a if dot(a, a) <= dot(b, b) else b


@kernel
def _interpolate(w: Workspace, i: int, share: float) -> None:
    """A parabola, bent by the gentler of the two kicks: a blow would bend it into the floor."""
    bodies, departure, span = w.bodies, w.departure, w.departure.span[i]
    position, turn = get(bodies.position[i], 0), get_turn(bodies.turn[i])
    z, state = get_six(bodies.velocity[i], 0), departure.sampled[i]
    if share < 1.0:
        drift, shift, moments = departure.drift[i], departure.shift[i], get(bodies.moments[i], 0)
        turn, spin = get_turn(departure.turn[i]), spin_of(w, i, drift)
        arriving = get(drift, 0) + scaled_spin(w, i, turned(turn, spin, moments, span)[1])
        early = along_six(get_six(drift, 0), -1.0, get_six(departure.velocity[i], 0))
        late, bend = along_six(z, -1.0, arriving), share * (share - 1.0) * span
        way = along(linear_of(w, i, shift), span, linear_of(w, i, drift))
        position = along(get(departure.position[i], 0), share, way)
        position = along(position, bend * bodies.scale[i][0], _gentler(early[:3], late[:3]))
        turn, spin = turned(turn, spin, moments, share * span)
        angle = scaled(times(_gentler(early[3:], late[3:]), get(bodies.scale[i], 1)), bend)
        turn = nudged(turn, along(angle, share, spin_of(w, i, shift)))
        z = along_six(get(drift, 0) + scaled_spin(w, i, spin), share - 1.0, early)
        z = along_six(z, share, late)
    put(state, 0, position)
    state[3], state[4], state[5], state[6] = turn
    put_six(state, 7, z)


@kernel
def _balance(w: Workspace, first: int, end: int, earlier: float) -> None:
    """Give a free island's interpolated state its true centre of mass and angular momentum."""
    touching = False
    for k in range(first, end):
        if w.bodies.loaded[w.islands.bodies[k]]:
            return
        touching |= w.departure.moved[w.islands.bodies[k]] == PUSHED
    if touching:
        momentum = angular_momentum(w, first, end)
        mean = along(mean_velocity(w, first, end), -0.5 * earlier, get(w.settings.gravity, 0))
        centre = along(centre_of(w, first, end), -earlier, mean)
        _exchange(w, first, end)
        offset = sub(centre, centre_of(w, first, end))
        for k in range(first, end):
            position = w.bodies.position[w.islands.bodies[k]]
            put(position, 0, add(get(position, 0), offset))
        restore(w, first, end, momentum)
        _exchange(w, first, end)


@kernel
def _exchange(w: Workspace, first: int, end: int) -> None:
    """Swap some bodies' true states with the sampled ones."""
    for k in range(first, end):
        i = w.islands.bodies[k]
        state = w.departure.sampled[i]
        for at, count, own in (
            (0, 3, w.bodies.position[i]),
            (3, 4, w.bodies.turn[i]),
            (7, 6, w.bodies.velocity[i]),
        ):
            for entry in range(count):
                own[entry], state[at + entry] = state[at + entry], own[entry]
        orient(w, i)
