"""What a sweep keeps of a world's run."""

import numpy as np

from cradle_sym.models.world.model import World
from cradle_sym.run import Run
from cradle_sym.sweeps.outcomes import Outcome, Outcomes


def farthest_move(run: Run) -> float:
    """Of any centre, from the start to the end."""
    return float(np.linalg.norm((run.q[-1] - run.q[0]).reshape(-1, 7)[:, :3], axis=1).max())


class WorldOutcomes(Outcomes[World]):
    """`final` has thirteen columns for each body, so it is kept only when asked for."""

    own = {
        **Outcomes.own,
        "farthest_move": Outcome(("Farthest move of a body", "物体的最大位移"), farthest_move, "m"),
        "worst_overlap": Outcome(
            ("Worst overlap", "最大重叠"), lambda run: run.accuracy.worst_overlap, "m"
        ),
    }
    usual = ("farthest_move", "impacts", "final_energy", "worst_overlap")
