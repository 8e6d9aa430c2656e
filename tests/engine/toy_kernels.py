"""A point of unit mass in the plane with two contacts, written straight against the engine.

p holds, for each axis, the terms of  force + ramp t + shake sin(pace t) + drag v^2;
and then, for each contact, those of its gap:
    nx x + ny y + offset + wave sin(number x) + lift sin(beat t) + round |(x, y) - (cx, 0)|.
"""

from math import cos, hypot, sin

from cradle_sym.runtime.intrinsics import tail
from cradle_sym.runtime.linking import kernel

AXIS, CONTACT, CONTACTS_START = 5, 9, 11


@kernel
def gap_terms(t, q, v, p, k):
    c = tail(p, CONTACTS_START + CONTACT * k)
    x, y = q[0] - c[8], q[1]
    gap = c[0] * q[0] + c[1] * y + c[2] + c[3] * sin(c[4] * q[0]) + c[5] * sin(c[6] * t)
    jx, jy = c[0] + c[3] * c[4] * cos(c[4] * q[0]), c[1]
    bias = -c[3] * (c[4] * v[0]) ** 2 * sin(c[4] * q[0]) - c[5] * c[6] ** 2 * sin(c[6] * t)
    if c[7]:
        r = hypot(x, y)
        gap, jx, jy = gap + c[7] * r, jx + c[7] * x / r, jy + c[7] * y / r
        bias += c[7] * (x * v[1] - y * v[0]) ** 2 / r**3
    return gap, jx, jy, c[5] * c[6] * cos(c[6] * t), bias


def motion(t, q, v, p, first, count, dq, dv, dissipated, supplied):
    supplied[0] = dissipated[0] = 0.0
    for i in range(2):
        c = tail(p, 1 + AXIS * i)
        driving, drag = c[1] * t + c[2] * sin(c[3] * t), c[4] * v[i] ** 2
        dq[i], dv[i] = v[i], c[0] + driving + drag
        supplied[0] += driving * v[i]
        dissipated[0] -= drag * v[i]


def probe(t, q, v, p, first, count, gaps, rates, watches):
    for k in range(int(p[0])):
        gaps[k], jx, jy, wall_rate, _ = gap_terms(t, q, v, p, k)
        rates[k] = jx * v[0] + jy * v[1] + wall_rate


def row(t, q, v, p, k, jacobian, terms):
    terms[0], jacobian[0], jacobian[1], terms[1], terms[2] = gap_terms(t, q, v, p, k)


def mass(t, q, p, first, count, matrix):
    matrix[0], matrix[1], matrix[2], matrix[3] = 1.0, 0.0, 0.0, 1.0


def energy(t, q, v, p, terms):
    terms[0], terms[1] = (v[0] ** 2 + v[1] ** 2) / 2, -p[1] * q[0] - p[1 + AXIS] * q[1]
