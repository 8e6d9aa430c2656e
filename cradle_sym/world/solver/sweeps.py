"""Projected Gauss-Seidel on Coulomb's cone, with nonsmooth conjugate-gradient momentum (NNCG).

A sweep moves the impulses by some change g. The next starts from a point that is further on by
β = |g|²/|g before|² times the direction so far, and the direction starts anew where β exceeds 1.
The last sweep is a plain one, so the impulses end within their cones.
"""

from math import sqrt

from cradle_sym.runtime.lane_operators import (
    Lanes,
    any_above,
    greater,
    lane,
    lesser,
    over_root,
    transposed,
)
from cradle_sym.runtime.lanes import load, store, zeros
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import LANES, Floats, Table
from cradle_sym.world.formulas import impulse_work, relaxed_impulse
from cradle_sym.world.shares import first_share, next_share
from cradle_sym.world.solver.batches import (
    CHANGE,
    DEPTH,
    DIRECTION,
    ENTRY,
    FRICTION,
    IMPULSE,
    INVERSE,
    LAYER,
    LEAST,
    MASS,
    MOBILITY,
    ROWS,
    TANGENT_MASS,
    TARGET,
    arrange,
    entry,
    gather,
    layout_of,
    scatter,
    set_entry,
    set_three,
    three,
)
from cradle_sym.world.solver.direct import ROW_EFFORT, leap, plan
from cradle_sym.world.solver.packing import pack
from cradle_sym.world.solver.parts import divide, is_as_before, set_velocity, velocity_at
from cradle_sym.world.units import unit
from cradle_sym.world.vectors import add, along, dot, get_six, put_six, scaled
from cradle_sym.world.workspace import (
    ARRANGE,
    BILATERAL,
    RELAX,
    SOLVE,
    START_AGAIN,
    UNPACK,
    Solver,
    Workspace,
)

FIRST_LEAP, LATER = 3, 3  # the sweep of the first direct step, and how many times later the next
DEAREST = 48  # sweeps. One with the wrong rows shakes a stack, so it must be cheap to repeat.


@unit
def serve(w: Workspace, job: int, first: int, end: int) -> None:
    """Solve the problem, or do a job for some of its parts."""
    if job == SOLVE:
        _solve(w)
    else:
        _work(w, job, first, end)


@kernel
def _solve(w: Workspace) -> None:
    solver, last, effort, leap_at = w.solver, 0.0, 0, FIRST_LEAP
    if is_as_before(w):
        _for_all_parts(w, START_AGAIN)
    else:
        divide(w)
        _for_all_parts(w, ARRANGE)
    solver.beta = 0.0
    for sweep in range(1, solver.sweeps + 1):
        solver.swept = sweep - 1
        _for_all_parts(w, RELAX)
        change, worst = 0.0, 0.0
        for part in range(solver.parts + (solver.parts > 1)):
            change, worst = change + solver.sums[part][0], max(solver.sums[part][1], worst)
        solver.residual = sqrt(worst)
        w.clock.effort += solver.count
        enough = solver.tolerance if sweep < solver.patience else solver.rough
        if solver.residual <= enough or sweep == solver.sweeps:
            break
        solver.beta, last = change / last if change < last else 0.0, change
        affordable = DEAREST if _is_mostly_joints(w) else min(DEAREST, solver.sweeps - sweep)
        if sweep == leap_at and affordable > ROW_EFFORT:
            effort, leap_at = effort or plan(solver), LATER * sweep
            if 0 < effort <= affordable * solver.count:
                w.clock.effort += effort
                if leap(w):
                    solver.beta = last = 0.0
    _for_all_parts(w, UNPACK)


@kernel
def _is_mostly_joints(w: Workspace) -> bool:
    """Their rows come first. They always hold, so a direct step never has the wrong ones."""
    return w.rows.friction[w.solver.chosen[w.solver.count // 2]] == BILATERAL


@kernel
def _velocity(w: Workspace) -> Table:
    return w.bodies.shift if w.solver.displaces else w.bodies.velocity


@kernel
def _for_all_parts(w: Workspace, job: int) -> None:
    """And then for the seam."""
    first, end = first_share(w, job, 0, w.solver.parts, 1)
    while first < end:
        _work(w, job, first, end)
        first, end = next_share(w, job)
    if w.solver.parts > 1:
        _work(w, job, w.solver.parts, w.solver.parts + 1)


@kernel
def _work(w: Workspace, job: int, first: int, end: int) -> None:
    solver = w.solver
    for part in range(first, end):
        if job == RELAX:
            _extrapolate(solver, part)
            _sweep(solver, part)
        elif job == UNPACK:
            _unpack(w, part)
        else:
            if job == ARRANGE:
                arrange(w, part)
            pack(w, part, job == ARRANGE)
            _load_bodies(w, part)
            if solver.warm:
                _apply_guess(solver, part)


@kernel
def _load_bodies(w: Workspace, part: int) -> None:
    solver, velocity = w.solver, _velocity(w)
    for place in range(solver.first_place[part], solver.first_place[part + 1]):
        set_velocity(solver.search, place, get_six(velocity[solver.bodies[place]], 0))
        set_velocity(solver.previous, place, get_six(w.bodies.previous[solver.bodies[place]], 0))


@kernel
def _rate(jacobian: Floats, axis: int, a: Lanes, b: Lanes) -> Lanes:
    return dot(three(jacobian, 6 * axis), a) + dot(three(jacobian, 6 * axis + 3), b)


@kernel
def _rates(jacobian: Floats, a: Lanes, b: Lanes) -> Lanes:
    return _rate(jacobian, 0, a, b), _rate(jacobian, 1, a, b), _rate(jacobian, 2, a, b)


@kernel
def _pushed(jacobian: Floats, axis: int, impulse: Lanes, a: Lanes, b: Lanes) -> Lanes:
    at = 6 * axis
    return along(a, impulse, three(jacobian, at)), along(b, impulse, three(jacobian, at + 3))


@kernel
def _apply_guess(solver: Solver, part: int) -> None:
    for batch in range(solver.first_entry[part], solver.end_batch[part]):
        layout, total = layout_of(solver, batch), (zeros(), zeros(), zeros())
        (u, a), (v, b) = gather(solver.search, layout, 0), gather(solver.search, layout, 1)
        for layer in range(layout[LAYER], layout[LAYER] + layout[DEPTH]):
            impulse = three(solver.impulses[layer], IMPULSE)
            total = add(total, impulse)
            for axis in range(3):
                a, b = _pushed(solver.layers[layer], axis, impulse[axis], a, b)
        for axis in range(3):
            u, v = _pushed(solver.heads[batch], axis, total[axis], u, v)
        scatter(solver.search, layout, 0, u, a)
        scatter(solver.search, layout, 1, v, b)


@kernel
def _sweep(solver: Solver, part: int) -> None:
    """Leaves in `sums` the squared size of the change, and the square of its largest speed.

    A contact's directions are orthogonal, so through the bodies' translation an impulse changes
    only the speed along itself, by the sum of their inverse masses.
    """
    size, worst, rubs, beta = zeros(), zeros(), not solver.displaces, solver.beta
    for batch in range(solver.first_entry[part], solver.end_batch[part]):
        layout, head = layout_of(solver, batch), solver.heads[batch]
        (u, a), (v, b) = gather(solver.search, layout, 0), gather(solver.search, layout, 1)
        speed, total, total_x, total_y = _rate(head, 0, u, v), zeros(), zeros(), zeros()
        slip_x, slip_y = (_rate(head, 1, u, v), _rate(head, 2, u, v)) if rubs else (speed, speed)
        for index in range(layout[LAYER], layout[LAYER] + layout[DEPTH]):
            layer, impulses = solver.layers[index], solver.impulses[index]
            further = scaled(three(impulses, DIRECTION), beta)
            old, old_x, old_y = add(three(impulses, IMPULSE), further)
            set_three(impulses, DIRECTION, add(further, three(impulses, CHANGE)))
            rate = speed + entry(head, MOBILITY) * total + _rate(layer, 0, a, b)
            push = relaxed_impulse(old, rate, entry(layer, TARGET), entry(layer, MASS))
            push = greater(entry(head, LEAST), push)
            change, x, y = push - old, zeros(), zeros()
            # Each store comes before the Jacobian's second use, which LLVM then loads, not spills.
            set_entry(impulses, IMPULSE, push)
            a, b = _pushed(layer, 0, change, a, b)
            if rubs:
                # One mass for both tangents, or friction would not oppose the slip exactly.
                mass, limit = entry(layer, TANGENT_MASS), entry(head, FRICTION) * push
                rate = slip_x + entry(head, MOBILITY) * total_x + _rate(layer, 1, a, b)
                x = relaxed_impulse(old_x, rate, 0.0, mass)
                rate = slip_y + entry(head, MOBILITY) * total_y + _rate(layer, 2, a, b)
                y = relaxed_impulse(old_y, rate, 0.0, mass)
                if any_above(x * x + y * y, limit * limit):
                    share = lesser(over_root(limit, x * x + y * y), 1.0)
                    x, y = share * x, share * y
                set_entry(impulses, IMPULSE + 1, x)
                set_entry(impulses, IMPULSE + 2, y)
                a, b = _pushed(layer, 1, x - old_x, a, b)
                a, b = _pushed(layer, 2, y - old_y, a, b)
            changes = change, x - old_x, y - old_y
            total, total_x, total_y = add((total, total_x, total_y), changes)
            set_three(impulses, CHANGE, changes)
            squared = dot(changes, changes) * entry(layer, INVERSE)
            size, worst = size + squared, greater(worst, squared * entry(layer, INVERSE))
        u, v = _pushed(head, 0, total, u, v)
        if rubs:
            u, v = _pushed(head, 1, total_x, u, v)
            u, v = _pushed(head, 2, total_y, u, v)
        scatter(solver.search, layout, 0, u, a)
        scatter(solver.search, layout, 1, v, b)
    sums = solver.sums[part]
    sums[0] = (lane(size, 0) + lane(size, 1)) + (lane(size, 2) + lane(size, 3))
    sums[1] = max(lane(worst, 0), lane(worst, 1), lane(worst, 2), lane(worst, 3))


@kernel
def _extrapolate(solver: Solver, part: int) -> None:
    """Velocities are linear in the impulses, which follow when the sweep comes to them."""
    beta, moved = solver.beta, solver.swept
    for place in range(solver.first_place[part], solver.first_place[part + 1]):
        search, way, before = solver.search[place], solver.way[place], solver.before[place]
        for at in range(0, 2 * LANES, LANES):
            z = load(search, at)
            if moved:
                z = z + beta * load(way, at)
            store(way, at, z - load(before, at) if moved else zeros())
            store(before, at, z)
            store(search, at, z)


@kernel
def _unpack(w: Workspace, part: int) -> None:
    """Hand back the velocities, the impulses, and the work that those have done."""
    solver, velocity = w.solver, _velocity(w)
    for place in range(solver.first_place[part], solver.first_place[part + 1]):
        put_six(velocity[solver.bodies[place]], 0, velocity_at(solver.search, place))
    for batch in range(solver.first_entry[part], 0 if solver.displaces else solver.end_batch[part]):
        layout, head = layout_of(solver, batch), solver.heads[batch]
        (u, a), (v, b) = gather(solver.previous, layout, 0), gather(solver.previous, layout, 1)
        earlier = _rates(head, u, v)
        (u, c), (v, d) = gather(solver.search, layout, 0), gather(solver.search, layout, 1)
        later = _rates(head, u, v)
        for level in range(layout[DEPTH]):
            layer = solver.layers[layout[LAYER] + level]
            before, after = add(earlier, _rates(layer, a, b)), add(later, _rates(layer, c, d))
            push, x, y = three(solver.impulses[layout[LAYER] + level], IMPULSE)
            pushing = impulse_work(push, before[0], after[0])
            rubbing = impulse_work(x, before[1], after[1]) + impulse_work(y, before[2], after[2])
            impulses = transposed(push, x, y, zeros())
            works = transposed(pushing, rubbing, before[0], zeros())
            for k in range(LANES):
                if level < layout[ROWS + k]:
                    impulse = w.rows.impulse[solver.chosen[layout[ENTRY + k] + level]]
                    store(impulse, 0, impulses[k])
                    store(impulse, LANES, works[k])
