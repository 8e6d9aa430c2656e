"""A rigid body as the engine sees it: its points are contacts, and a pivot is three constraints."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from cradle_sym.engine.driver import simulate
from cradle_sym.errors import SimulationError
from cradle_sym.generated import rigid_motion as rigid
from cradle_sym.models.body import layout
from cradle_sym.models.body.loads import Load
from cradle_sym.models.body.model import RigidBody
from cradle_sym.models.body.parameters import LAWS
from cradle_sym.models.body.start import checked_start
from cradle_sym.problem import Kernels, Problem
from cradle_sym.run import Array, Label, Run

STEPS_WITH_FUNCTIONS = 2000  # a function may hide a pulse, of which no step warns
LABELS = (
    *(Label(axis, "m") for axis in "xyz"),
    *(Label(f"q{part}") for part in "wxyz"),
    *(Label(f"v{axis}", "m/s") for axis in "xyz"),
    *(Label(f"omega_{axis}", "rad/s") for axis in "xyz"),
)


class BodyRun:
    """One run of a body, with what its loads need while it lasts."""

    def __init__(self, body: RigidBody) -> None:
        self.body = body
        self.loads: list[Load] = []

    def simulate(self, *start: Any, **settings: Any) -> Run:
        try:
            run = simulate(self, *start, **settings)
        except SimulationError as error:
            error.run = self._finished(error.run)
            raise
        return self._finished(run)

    def _problem(self, q0: Any, v0: Any, start_time: float) -> Problem:
        body = self.body
        q, v = checked_start(body, q0, v0)
        rows, points = _rows(body, q), len(body.contact_points)
        self.p = _parameters(body, rows)
        loads = [getattr(body, name) for name in layout.LOAD_NAMES]
        for index, load in enumerate(loads):
            if callable(load):
                self.loads.append(Load(index, load, self.p))
                self.loads[-1].check_start(start_time, q, v)
            elif load is not None:
                self.p[layout.LOADS + 3 * index :][:3] = load
        return Problem(
            kernels=_kernels,
            parameters=self.p,
            q0=q,
            v0=v,
            labels=LABELS,
            law=LAWS[body.contact],
            first_body=np.zeros(len(rows), np.int64),
            restitution=np.append(np.full(points, body.restitution), np.ones(len(rows) - points)),
            gap_size=np.linalg.norm(rows[:, :3], axis=1) + abs(rows[:, 6]),
            constraints=len(rows) - points,
            switches=body.switch_times,
            fewest_steps=STEPS_WITH_FUNCTIONS if self.loads else Problem.fewest_steps,
            q_scale=np.array([body._size] * 3 + [1.0] * 4),
            rough=bool(self.loads),  # nothing is known of a user's function
            driven=any(load is not None for load in loads),
        )

    def _finished(self, run: Run) -> Run:
        """No formula depends on the quaternion's norm, so scaling it changes nothing else."""
        for q in (run.q, run.impact_states["q"]):
            norm = np.linalg.norm(q[:, 3:], axis=1, keepdims=True)
            q[:, 3:] /= np.where(abs(norm - 1) > 4 * np.finfo(float).eps, norm, 1.0)
        run = replace(run, model=self.body)
        for load in self.loads:
            if isinstance(load.error, Exception):
                raise SimulationError(load.failure, run) from load.error
            if load.error is not None:
                raise load.error
        if self.p[layout.FAILED]:  # Ctrl-C came before a load could catch anything
            raise KeyboardInterrupt
        return run


def _rows(body: RigidBody, q: Array) -> Array:
    normal, offset = body._plane
    rows = [(*point, *normal, offset) for point in body.contact_points]
    if body.pivot is not None:
        held = [(*body.pivot, *axis) for axis in np.eye(3)]
        rows += [(*row, rigid.gap(*(*q, *row, 0.0))) for row in held]
    return np.array(rows).reshape(-1, layout.ROW_SIZE)


def _parameters(body: RigidBody, rows: Array) -> Array:
    p = np.append(np.zeros(layout.ROWS), rows)
    p[layout.MASS], p[layout.GRAVITY], p[layout.POINTS] = body.mass, body.gravity, len(rows)
    p[layout.MOMENTS : layout.AXES], p[layout.AXES : layout.INERTIA] = body._principal
    p[layout.INERTIA : layout.LOADS] = np.ravel(body.inertia)
    return p


@cache
def _kernels() -> Kernels:
    from cradle_sym.engine.machine_code import compile_kernels  # imports Numba

    source = Path(__file__).with_name("kernels.py").read_text(encoding="utf-8")
    return compile_kernels("body", source, {"rigid": rigid}, [Path(layout.__file__).read_bytes()])
