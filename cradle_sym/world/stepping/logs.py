"""The logs of impacts, of lasting contacts and of their forces."""

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.prefetching import prefetch
from cradle_sym.world.stepping.motion import linear_of, spin_of
from cradle_sym.world.vectors import get, get_six, put, put_six
from cradle_sym.world.workspace import AHEAD, CLOSED, POINTS, Workspace

UNBROKEN = 1e-6  # of a step: a contact that was open for less has lasted


@kernel
def now(w: Workspace) -> float:
    return w.clock.steps * w.settings.step + w.clock.into


@kernel
def log_impact(w: Workspace, row: int, t: float, speed: float, push: float, loss: float) -> None:
    record = w.record
    if t > w.settings.duration:
        return
    if record.impacts < record.log_limit:
        entry = record.log[record.impacts]
        put(entry, 0, (t, float(w.rows.first[row]), float(w.rows.second[row])))
        put(entry, 3, (speed, push, loss))
    record.impacts += 1


@kernel
def note_unlocated(w: Workspace, t: float) -> None:
    if t <= w.settings.duration:
        w.record.unlocated += 1
        w.record.first_unlocated = min(w.record.first_unlocated, t)


@kernel
def log_states(w: Workspace, island: int) -> None:
    """Of the bodies whose velocities are no longer those in `departure`."""
    record, bodies = w.record, w.bodies
    for k in range(w.islands.first_body[island], w.islands.first_body[island + 1]):
        i = w.islands.bodies[k]
        before, after = w.departure.velocity[i], bodies.velocity[i]
        if now(w) > w.settings.duration or get_six(before, 0) == get_six(after, 0):
            continue
        if record.state_count < 2 * record.log_limit:
            entry = record.states[record.state_count]
            entry[0], entry[1], entry[5] = now(w), float(i), bodies.turn[i][0]
            put(entry, 2, get(bodies.position[i], 0))
            put(entry, 6, get(bodies.turn[i], 1))
            put_six(entry, 9, linear_of(w, i, before) + spin_of(w, i, before))
            put_six(entry, 15, linear_of(w, i, after) + spin_of(w, i, after))
        record.state_count += 1


@kernel
def prolong_spells(w: Workspace, island: int, until: float) -> None:
    """A spell of contact begins with a push, and lasts for as long as a point stays closed."""
    rows, manifolds, record, t = w.rows, w.manifolds, w.record, now(w)
    row, end = w.islands.first_contact[island], w.islands.end_row[island]
    while row < end:
        coming = rows.point[min(row + AHEAD, end - 1)]
        prefetch(manifolds.force[coming], 0)
        prefetch(record.spells[max(manifolds.spell[coming // POINTS] - 1, 0)], 0)
        slot, closed, pushes = rows.point[row] // POINTS, False, False
        while row < end and rows.point[row] // POINTS == slot:
            if manifolds.state[rows.point[row]] == CLOSED:
                closed, pushes = True, pushes or manifolds.force[rows.point[row]][0] > 0.0
            row += 1
        spell = manifolds.spell[slot] - 1
        if spell >= 0 and record.spells[spell][3] >= t - UNBROKEN * w.settings.step:
            record.spells[spell][3] = until if closed else t
        elif pushes and t <= w.settings.duration:
            if record.spell_count < record.log_limit:
                entry, manifolds.spell[slot] = (
                    record.spells[record.spell_count],
                    record.spell_count + 1,
                )
                put(entry, 0, (float(rows.first[row - 1]), float(rows.second[row - 1]), t))
                entry[3] = until
            record.spell_count += 1


@kernel
def log_forces(w: Workspace) -> None:
    """The rows of output within the last step get the forces at its end."""
    record, pairs, first = w.record, w.pairs, w.record.forced
    if first == record.rows:
        return
    for pair in range(pairs.count):
        slot, force = pairs.slot[pair], 0.0
        for point in range(POINTS * slot, POINTS * slot + w.manifolds.count[slot]):
            if w.manifolds.state[point] == CLOSED:
                force += w.manifolds.force[point][0]
        if force > 0.0:
            entry = record.forces[record.force_count]
            entry[0], entry[1] = float(pairs.first[pair]), float(pairs.second[pair])
            put(entry, 2, (float(first), float(record.rows), force))
            record.force_count += 1
    for row in range(first, record.rows):
        for joint in range(w.joints.count):
            put_six(record.wrenches[row], 6 * joint, get_six(w.joints.wrench[joint], 0))
    record.forced = record.rows
