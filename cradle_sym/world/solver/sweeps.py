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
from cradle_sym.world.solver.batches import (
    CHANGE,
    DIRECTION,
    FILLED,
    FRICTION,
    IMPULSE,
    INTEGERS,
    INVERSE,
    LEAST,
    MASS,
    TANGENT_MASS,
    TARGET,
    arrange,
    entry,
    gather,
    scatter,
    set_three,
    six,
    three,
)
from cradle_sym.world.solver.direct import leap, plan
from cradle_sym.world.vectors import add, along_six, dot, dot_six, get_six, put_six, scaled
from cradle_sym.world.workspace import Solver, Workspace

FIRST_LEAP, LATER = 3, 3  # the sweep of the first direct step, and how many times later the next
DEAREST = 48  # sweeps. One with the wrong rows shakes a stack, so it must be cheap to repeat.
BEFORE, WAY, PREVIOUS = 8, 16, 24  # columns of `search`


@kernel
def solve_rows(w: Workspace) -> None:
    solver, last, beta = w.solver, 0.0, 0.0
    velocity = w.bodies.shift if solver.displaces else w.bodies.velocity
    arrange(w, velocity)
    _begin(solver)
    effort, leap_at = 0, FIRST_LEAP
    for sweep in range(1, solver.sweeps + 1):
        change = _sweep(solver, beta)
        w.clock.effort += solver.count
        enough = solver.tolerance if sweep < solver.patience else solver.rough
        if solver.residual <= enough or sweep == solver.sweeps:
            break
        beta, last = change / last if change < last else 0.0, change
        if sweep == leap_at:
            effort, leap_at = effort or plan(solver), LATER * sweep
            if 0 < effort <= min(DEAREST, solver.sweeps - sweep) * solver.count:
                w.clock.effort += effort
                beta, last = (0.0, 0.0) if leap(w) else (beta, last)
        _extrapolate(solver, beta)
    _unpack(w, velocity)


@kernel
def _begin(solver: Solver) -> None:
    """Apply the first guess."""
    for index in range(solver.batch_count if solver.warm else 0):
        batch = solver.batches[index]
        for side in range(2):
            z = gather(solver, index, side, 0)
            for axis in range(3):
                z = along_six(z, entry(batch, IMPULSE + axis), six(batch, 12 * axis + 6 * side))
            scatter(solver, index, side, z)
    for place in range(2, solver.enrolled):
        put_six(solver.search[place], BEFORE, get_six(solver.search[place], 0))


@kernel
def _rate(batch: Floats, axis: int, a: Lanes, b: Lanes) -> Lanes:
    return dot_six(six(batch, 12 * axis), a) + dot_six(six(batch, 12 * axis + 6), b)


@kernel
def _sweep(solver: Solver, beta: float) -> float:
    """Returns the squared size of the change, and leaves its largest speed as the residual."""
    total, worst, rubs = zeros(), zeros(), not solver.displaces
    for index in range(solver.batch_count):
        batch = solver.batches[index]
        a, b = gather(solver, index, 0, 0), gather(solver, index, 1, 0)
        further = scaled(three(batch, DIRECTION), beta)
        old, old_x, old_y = add(three(batch, IMPULSE), further)
        way = add(further, three(batch, CHANGE))
        set_three(batch, DIRECTION, way[0], way[1], way[2])
        push = relaxed_impulse(old, _rate(batch, 0, a, b), entry(batch, TARGET), entry(batch, MASS))
        push = greater(entry(batch, LEAST), push)
        change, x, y = push - old, zeros(), zeros()
        a, b = along_six(a, change, six(batch, 0)), along_six(b, change, six(batch, 6))
        limit = entry(batch, FRICTION) * push
        if rubs and any_above(limit + old_x * old_x + old_y * old_y, 0.0):
            # One mass for both tangents, or friction would not oppose the slip exactly.
            x = relaxed_impulse(old_x, _rate(batch, 1, a, b), 0.0, entry(batch, TANGENT_MASS))
            y = relaxed_impulse(old_y, _rate(batch, 2, a, b), 0.0, entry(batch, TANGENT_MASS))
            if any_above(x * x + y * y, limit * limit):
                share = lesser(over_root(limit, x * x + y * y), 1.0)
                x, y = share * x, share * y
            a = along_six(along_six(a, x - old_x, six(batch, 12)), y - old_y, six(batch, 24))
            b = along_six(along_six(b, x - old_x, six(batch, 18)), y - old_y, six(batch, 30))
        scatter(solver, index, 0, a)
        scatter(solver, index, 1, b)
        changes = change, x - old_x, y - old_y
        set_three(batch, IMPULSE, push, x, y)
        set_three(batch, CHANGE, change, changes[1], changes[2])
        squared = dot(changes, changes) * entry(batch, INVERSE)
        total, worst = total + squared, greater(worst, squared * entry(batch, INVERSE))
    solver.residual = sqrt(max(lane(worst, 0), lane(worst, 1), lane(worst, 2), lane(worst, 3)))
    return (lane(total, 0) + lane(total, 1)) + (lane(total, 2) + lane(total, 3))


@kernel
def _extrapolate(solver: Solver, beta: float) -> None:
    """Velocities are linear in the impulses, which follow when the next sweep comes to them."""
    for place in range(2, solver.enrolled):
        search = solver.search[place]
        for at in range(0, 2 * LANES, LANES):
            z = load(search, at) + beta * load(search, WAY + at)
            store(search, WAY + at, z - load(search, BEFORE + at))
            store(search, BEFORE + at, z)
            store(search, at, z)


@kernel
def _unpack(w: Workspace, velocity: Table) -> None:
    """Hand back the velocities, the impulses, and the work that those have done."""
    solver = w.solver
    for place in range(2, solver.enrolled):
        put_six(velocity[solver.bodies[place]], 0, get_six(solver.search[place], 0))
    for index in range(0 if solver.displaces else solver.batch_count):
        batch = solver.batches[index]
        a, b = gather(solver, index, 0, PREVIOUS), gather(solver, index, 1, PREVIOUS)
        before = _rate(batch, 0, a, b), _rate(batch, 1, a, b), _rate(batch, 2, a, b)
        a, b = gather(solver, index, 0, 0), gather(solver, index, 1, 0)
        push, x, y = three(batch, IMPULSE)
        pushing = impulse_work(push, before[0], _rate(batch, 0, a, b))
        rubbing = impulse_work(x, before[1], _rate(batch, 1, a, b))
        rubbing = rubbing + impulse_work(y, before[2], _rate(batch, 2, a, b))
        impulses = transposed(push, x, y, zeros())
        works = transposed(pushing, rubbing, before[0], zeros())
        for k in range(solver.layout[INTEGERS * index + FILLED]):
            impulse = w.rows.impulse[solver.layout[INTEGERS * index + k]]
            store(impulse, 0, impulses[k])
            store(impulse, LANES, works[k])
