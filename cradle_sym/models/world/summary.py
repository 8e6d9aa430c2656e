"""A world on the command line."""

from collections import Counter

import numpy as np

from cradle_sym.checks import listed
from cradle_sym.cli.output import MOST_ROWS, table
from cradle_sym.cli.summary import Summary, ledger, span_sentence
from cradle_sym.models.world.model import World
from cradle_sym.run import Run
from cradle_sym.world.results import SteppedRun


class WorldSummary(Summary[World]):
    plots = ("overview", "momentum")

    def heading(self) -> str:
        world = self.model
        counts = Counter(body.shape for body in world.bodies) + Counter(joint=len(world.joints))
        parts = [
            f"{count:,} {noun}{'' if count == 1 else 'es' if noun == 'box' else 's'}"
            for noun, count in counts.items()
        ]
        gravity = ", ".join(f"{x:g}" for x in np.atleast_1d(world.gravity))
        return (
            f"A world of {listed(parts)}.\nGravity {gravity} m/s^2, friction {world.friction:g}, "
            f"restitution {world.restitution:g}, in steps of {world.step:.4g} s."
        )

    def text(self, run: Run[World]) -> str:
        assert isinstance(run, SteppedRun)
        accuracy, world = run.accuracy, self.model
        solver = (
            f"The worst overlap was {accuracy.worst_overlap:.2g} m, and the worst residual "
            f"{accuracy.worst_residual:.2g} m/s.\nAsleep at the end: {accuracy.asleep:,} of "
            f"{len(world.moving):,}."
        )
        parts = [f"{self.heading()}\n{span_sentence(run)}", self._ends(run), ledger(run), solver]
        return "\n\n".join(parts)

    def _ends(self, run: Run[World]) -> str:
        start, end = (run.q[i].reshape(-1, 7)[:, :3] for i in (0, -1))
        speeds = np.linalg.norm(run.v[-1].reshape(-1, 6)[:, :3], axis=1)
        values = np.column_stack((end, np.linalg.norm(end - start, axis=1), speeds))
        rows = [
            [self.model.names[i], *(f"{round(x, 12):z.5g}" for x in row)]
            for i, row in zip(self.model.moving, values.tolist(), strict=True)
        ]
        if len(rows) > MOST_ROWS:
            rows[MOST_ROWS // 2 : -MOST_ROWS // 2] = [["..."] * 6]
        return table(["at the end", "x (m)", "y (m)", "z (m)", "moved (m)", "speed (m/s)"], rows)
