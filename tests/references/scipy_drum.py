"""The drum and its ball in SciPy, with a rotation matrix and angular momentum in the world."""

from itertools import pairwise

import numpy as np
from scipy.integrate import solve_ivp

from references.rows import damping_ratio


def play(drum, ball, until, level=0.0, speed=0.0):
    """The drum's axis at the end, and the ball's position and velocity after each strike."""
    M, r, h, g, n = drum.mass, drum.radius, drum.height, drum.gravity, drum.players
    bearings = 2 * np.pi * np.arange(n) / n
    outward = np.column_stack([np.cos(bearings), np.sin(bearings), np.zeros(n)])
    hands = (r + np.sqrt(drum.rope**2 - drum.sag**2)) * outward + [0, 0, drum.sag]
    inverse = np.diag(1 / (M * np.array([r**2 / 2 + h**2 / 12] * 2 + [r**2])))
    start, stop = np.full(n, drum.start), np.full(n, np.inf if drum.stop is None else drum.stop)
    shifts = np.arange(8)[:, None] * (drum.period or 0)

    k = drum.stiffness or 0
    c = k and 2 * damping_ratio(drum.restitution) * np.sqrt(k / (1 / M + 1 / drum.ball_mass))

    def parts(y):
        return y[:3], y[3:6], y[6:9], y[9:12], y[12:15], y[15:].reshape(3, 3)

    def rates(t, y, tension):
        x, v, momentum, b, w, R = parts(y)
        knots = r * outward @ R.T
        ropes = hands - x - knots
        forces = ropes * (tension / np.linalg.norm(ropes, axis=1))[:, None]
        turning = np.cross(R @ inverse @ R.T @ momentum, R, axisb=0, axisc=0)
        torque, down = np.cross(knots, forces).sum(0), np.array([0, 0, -g])
        normal = R[:, 2]
        closing = normal @ (v - w) - turning[:, 2] @ (b - x)
        push = normal * pressed * max(0, c * closing - k * gap(t, y, tension))
        torque -= np.cross(b - x, push)
        drum_rates = [v, (forces.sum(0) - push) / M + down, torque]
        return np.concatenate([*drum_rates, w, down + push / drum.ball_mass, turning.ravel()])

    def gap(t, y, tension):
        x, _, _, b, _, R = parts(y)
        return R[:, 2] @ (b - x) - h / 2

    def strike(y):
        x, v, momentum, b, w, R = parts(y)
        normal, mobility = R[:, 2], R @ inverse @ R.T
        arm = np.cross(b - x, normal)
        closing = normal @ (v - w) + arm @ mobility @ momentum
        give = 1 / M + 1 / drum.ball_mass + arm @ mobility @ arm
        impulse = (1 + drum.restitution) * closing / give
        v -= impulse * normal / M
        momentum -= impulse * arm
        w += impulse * normal / drum.ball_mass
        return b.copy(), w.copy()

    gap.terminal, gap.direction, pressed = True, -1, False
    y, strikes = np.concatenate([[0, 0, level, 0, 0, speed, 0, 0, 0], ball, np.eye(3).flat]), []
    switches = np.clip([start + shifts, stop + shifts], 0, until).ravel()
    for t, end in pairwise(np.unique([0, *switches, until])):
        middle = (t + end) / 2
        pulling = ((start + shifts <= middle) & (middle < stop + shifts)).any(0)
        tension = np.where(pulling, drum.force, M * g * drum.rope / (n * drum.sag))
        while t < end:
            options = {"rtol": 1e-11, "atol": 1e-12, "max_step": 0.02, "events": gap}
            piece = solve_ivp(rates, (t, end), y, "DOP853", args=(tension,), **options)
            t, y = piece.t[-1], piece.y[:, -1].copy()
            if piece.status == 1 and k:
                strikes += [parts(y.copy())[3:5]] * pressed
                gap.direction, pressed = -gap.direction, not pressed
            elif piece.status == 1:
                strikes.append(strike(y))
    return parts(y)[-1][:, 2], strikes
