"""A point of unit mass in the plane, written straight against the engine.

p.x and p.y hold the terms of  force + ramp t + shake sin(pace t) + drag v^2,
and each item those of a gap:
    nx x + ny y + offset + wave sin(number x) + lift sin(beat t) + round |(x, y) - (cx, 0)|.
"""

from numpy import cos, sin, sqrt


def gap_terms(t, q, v, p, c, rounded):
    x, y = q[0] - c.cx, q[1]
    wave, lift = c.wave * p.wavy, c.lift * p.lifted
    gap = c.nx * q[0] + c.ny * y + c.offset + wave * sin(c.number * q[0]) + lift * sin(c.beat * t)
    jx, jy = c.nx + wave * c.number * cos(c.number * q[0]), c.ny
    bias = -wave * (c.number * v[0]) ** 2 * sin(c.number * q[0])
    bias -= lift * c.beat**2 * sin(c.beat * t)
    if rounded:
        r = sqrt(x * x + y * y)
        gap, jx, jy = gap + c.round * r, jx + c.round * x / r, jy + c.round * y / r
        bias += c.round * (x * v[1] - y * v[0]) ** 2 / r**3
    return (jx, jy), (gap, lift * c.beat * cos(c.beat * t), bias)


def motion(t, q, v, p):
    dv, dissipated, supplied = [], 0.0, 0.0
    for (force, ramp, shake, pace, drag), speed in zip((p.x, p.y), v, strict=True):
        driving, braking = ramp * t + shake * sin(pace * t), drag * speed**2
        dv.append(force + driving + braking)
        supplied += driving * speed
        dissipated -= braking * speed
    return v, dv, dissipated, supplied


def gaps(t, q, v, p):
    found = [gap_terms(t, q, v, p, p.item(k), rounded) for k, rounded in enumerate(p.rounded)]
    rates = [jx * v[0] + jy * v[1] + terms[1] for (jx, jy), terms in found]
    return [terms[0] for _, terms in found], rates


def rows(t, q, v, p):
    return [gap_terms(t, q, v, p, p.item(), rounded) for rounded in (False, True)]


def mass(t, q, p):
    return 1.0, 0.0, 1.0


def energy(t, q, v, p):
    return (v[0] ** 2 + v[1] ** 2) / 2, -p.x[0] * q[0] - p.y[0] * q[1]
