"""Writes the two recordings beside it. They are simulated, with the noise of a 30 Hz video."""

from pathlib import Path

import numpy as np

import cradle_sym as cs

HERE, rng = Path(__file__).parent, np.random.default_rng(0)

pendulum = cs.Cradle(1, length=0.6, damping=0.015, drag=0.025)
run = cs.simulate(pendulum, [np.radians(45)], duration=40, sample=1 / 30)
x, y = 0.6 * np.sin(run.q[:, 0]), -0.6 * np.cos(run.q[:, 0])
points = np.column_stack([0.5 + x, 0.8 + y]) + rng.normal(0, 0.001, (len(run.t), 2))
table = np.column_stack([run.t, points])
np.savetxt(HERE / "swing.csv", table, "%.4f", ",", header="t (s),x (m),y (m)", comments="")

cradle = cs.Cradle(5, restitution=0.96, damping=0.03)
run = cs.simulate(cradle, cradle.lift(degrees=30), duration=8, sample=1 / 30)
angles = np.degrees(run.q[:, [0, 4]]) + rng.normal(0, 0.2, (len(run.t), 2))
table, header = np.column_stack([run.t, angles]), "t (s),first (deg),last (deg)"
np.savetxt(HERE / "cradle.csv", table, ["%.4f", "%.2f", "%.2f"], ",", header=header, comments="")
