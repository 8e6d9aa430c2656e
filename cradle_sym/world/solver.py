"""Projected Gauss-Seidel on Coulomb's cone, with nonsmooth conjugate-gradient momentum (NNCG).

A sweep moves the impulses by some change g. The next starts from a point that is further on by
β = |g|²/|g before|² times the direction so far, and the direction starts anew where β exceeds 1.
The last sweep is a plain one, so the impulses end within their cones.
"""

from math import sqrt

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Table
from cradle_sym.world.formulas import relaxed_impulse
from cradle_sym.world.vectors import (
    STILL,
    add,
    along_six,
    dot_six,
    get,
    get_six,
    put,
    put_six,
    scaled,
)
from cradle_sym.world.workspace import BILATERAL, Workspace

CHANGE, DIRECTION = 3, 6  # columns of `impulse`


@kernel
def solve_rows(w: Workspace) -> None:
    solver = w.solver
    velocity = w.bodies.shift if solver.displaces else w.bodies.velocity
    bodies, last, beta = _begin(w, velocity), 0.0, 0.0
    for sweep in range(1, solver.sweeps + 1):
        change = _sweep(w, velocity, beta)
        w.clock.effort += solver.count
        enough = solver.tolerance if sweep < solver.patience else solver.rough
        if solver.residual <= enough or sweep == solver.sweeps:
            break
        beta, last = change / last if change < last else 0.0, change
        _extrapolate(w, velocity, bodies, beta)


@kernel
def _begin(w: Workspace, velocity: Table) -> int:
    """Apply the first guess, and list the bodies that the rows move. Returns their number."""
    solver, rows, count = w.solver, w.rows, 0
    solver.stamp += 1
    for k in range(solver.count):
        row = solver.chosen[k]
        impulse, jacobian = rows.impulse[row], rows.jacobian[row]
        put_six(impulse, CHANGE, STILL)
        for side in range(2):
            body = rows.second[row] if side else rows.first[row]
            if solver.seen[body] != solver.stamp:
                solver.seen[body], solver.bodies[count] = solver.stamp, body
                count += 1
            if solver.warm and impulse[0] != 0.0:
                z = get_six(velocity[body], 0)
                for axis in range(3 if rows.friction[row] > 0.0 else 1):
                    z = along_six(z, impulse[axis], get_six(jacobian, 12 * axis + 6 * side))
                put_six(velocity[body], 0, z)
    for k in range(count):
        body = solver.bodies[k]
        put_six(solver.search[body], 0, get_six(velocity[body], 0))
        put_six(solver.search[body], 6, STILL)
    return count


@kernel
def _sweep(w: Workspace, velocity: Table, beta: float) -> float:
    """Returns the squared size of the change, and leaves its largest speed as the residual."""
    solver, rows = w.solver, w.rows
    total, worst, rubs = 0.0, 0.0, not solver.displaces
    for k in range(solver.count):
        row = solver.chosen[k]
        impulse, j, friction = rows.impulse[row], rows.jacobian[row], rows.friction[row]
        first, second = velocity[rows.first[row]], velocity[rows.second[row]]
        a, b, mass = get_six(first, 0), get_six(second, 0), rows.normal_mass[row]
        further = scaled(get(impulse, DIRECTION), beta)
        old, old_x, old_y = add(get(impulse, 0), further)
        put(impulse, DIRECTION, add(further, get(impulse, CHANGE)))
        speed = dot_six(get_six(j, 0), a) + dot_six(get_six(j, 6), b)
        push = relaxed_impulse(old, speed, rows.target[row], mass)
        if push <= 0.0 and friction != BILATERAL:
            if old == 0.0 and old_x == 0.0 and old_y == 0.0:
                put_six(impulse, 0, STILL)
                continue
            push = 0.0
        change, x, y = push - old, 0.0, 0.0
        a, b = along_six(a, change, get_six(j, 0)), along_six(b, change, get_six(j, 6))
        squared = change * change
        if rubs and friction > 0.0:
            # One mass for both tangents, or friction would not oppose the slip exactly.
            slip_x = dot_six(get_six(j, 12), a) + dot_six(get_six(j, 18), b)
            slip_y = dot_six(get_six(j, 24), a) + dot_six(get_six(j, 30), b)
            x = relaxed_impulse(old_x, slip_x, 0.0, rows.tangent_mass[row])
            y = relaxed_impulse(old_y, slip_y, 0.0, rows.tangent_mass[row])
            limit = friction * push
            if x * x + y * y > limit * limit:
                share = limit / sqrt(x * x + y * y)
                x, y = share * x, share * y
            dx, dy = x - old_x, y - old_y
            a = along_six(along_six(a, dx, get_six(j, 12)), dy, get_six(j, 24))
            b = along_six(along_six(b, dx, get_six(j, 18)), dy, get_six(j, 30))
            squared += dx * dx + dy * dy
        put_six(first, 0, a)
        put_six(second, 0, b)
        put(impulse, 0, (push, x, y))
        put(impulse, CHANGE, (change, x - old_x, y - old_y))
        inverse = 1.0 / mass
        total += squared * inverse
        worst = max(worst, squared * inverse * inverse)
    solver.residual = sqrt(worst)
    return total


@kernel
def _extrapolate(w: Workspace, velocity: Table, bodies: int, beta: float) -> None:
    """Velocities are linear in the impulses, which follow when the next sweep comes to them."""
    solver = w.solver
    for k in range(bodies):
        z, search = velocity[solver.bodies[k]], solver.search[solver.bodies[k]]
        for axis in range(6):
            z[axis] += beta * search[6 + axis]
            search[6 + axis], search[axis] = z[axis] - search[axis], z[axis]
