"""A ball on a shaking table: one bounce in each shake, then period doubling, then chaos.

The ball bounces once in each shake from Γ = π(1 − e)/(1 + e) on, where Γ is the table's greatest
acceleration over g. That orbit doubles at Γ² = (π(1 − e)/(1 + e))² + (2(1 + e²)/(1 + e)²)².
"""

import numpy as np
import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

y, t = dynamicsymbols("y"), dynamicsymbols._t
g, omega, Gamma, e = sp.symbols("g omega Gamma e", positive=True)

# At t = 0 the table is at y = 0, in the phase at which that orbit leaves it, if there is one.
phase = sp.acos(sp.Min(1, sp.pi * (1 - e) / (1 + e) / Gamma))
table = Gamma * g / omega**2 * (sp.sin(omega * t + phase) - sp.sin(phase))

system = cs.System(
    [y],
    kinetic=y.diff() ** 2 / 2,
    potential=g * y,
    contacts=[cs.Contact(y - table, restitution=e)],
    points={"ball": (0, y), "table": (0, table)},
    title="A ball on a shaking table",
)
values = {g: 9.81, omega: 2 * np.pi, Gamma: 1.3, e: 0.5}  # one shake a second
start = {"q0": [0], "v0": [0.99 * 9.81 / 2]}  # nearly fast enough to fly for that second


def flights(run):
    """The times from bounce to bounce in the last 100 s."""
    times = run.impacts["t"]
    return np.diff(times[times > run.t[-1] - 100])


if __name__ == "__main__":
    model = system.compile(values)
    run = cs.simulate(model, **start, duration=10)
    shaking, outcomes = {Gamma: np.linspace(1, 1.8, 400)}, {"Time of flight (s)": flights}
    sweep = cs.sweep(model, shaking, outcomes=outcomes, **start, duration=400, sample=400)
    once = [np.allclose(times, 1, atol=1e-3) for times in sweep["Time of flight (s)"]]
    low, high = sweep["Gamma"][once][[0, -1]]
    print(f"One bounce in each shake from Gamma = {low:.2f} to {high:.2f}; in theory 1.05 to 1.53.")
    cs.plot(sweep).savefig("shaking_table.png")
