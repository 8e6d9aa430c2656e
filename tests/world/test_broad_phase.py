"""Each method against all pairs. Nothing is compiled."""

import numpy as np
import pytest

import cradle_sym as cs
from cradle_sym.models.world.assembly import assembly_of, layout_of
from cradle_sym.schedule import Schedule
from cradle_sym.world.broad.pairs import update_pairs
from cradle_sym.world.driver import grown, workspace_for
from cradle_sym.world.workspace import CROWDED, RUNNING

COUNT, MOVING = 60, 50


@pytest.mark.parametrize("spread", [0.0, 1.2], ids=["even", "uneven"])
@pytest.mark.parametrize("method", ["sweep", "tree", "grid"])
def test_it_finds_just_the_boxes_that_overlap(method, spread):
    world = cs.World([cs.Sphere(1, fixed=i >= MOVING) for i in range(COUNT)], broad_phase=method)
    w, sizes = workspace_for(
        assembly_of(world, layout_of(world), *world.state()), Schedule(0.0, np.zeros(1), 1e-10)
    )
    random, slots = np.random.default_rng(0), {}
    centres, half = (
        random.uniform(-3, 3, (COUNT, 3)),
        np.exp(spread * random.normal(size=(COUNT, 3))),
    )
    centres[:4] = centres[4]
    for move, first in ((0, 0), (0.1, 5), (2, 5), (2, MOVING - 3), (0.5, MOVING - 3)):
        changed = (np.arange(COUNT) >= first) & (
            np.arange(COUNT) < (MOVING if first > 5 else COUNT)
        )
        centres += move * random.normal(size=centres.shape) * changed[:, None]
        w.broad.stale[:COUNT] = changed  # a few are patched in, whatever the method
        low, high = (np.round(centres + side * half / 2, 1) for side in (-1, 1))  # some just touch
        w.broad.boxes[:COUNT] = np.hstack((low, high + 0.1))
        update_pairs(w)
        if w.status == CROWDED:
            sizes, w.status = grown(w, sizes), RUNNING
            update_pairs(w)
        meet = (low[:, None] <= high + 0.1).all(axis=2)
        wanted = [(i, j) for i, j in np.argwhere(np.triu(meet & meet.T, 1)).tolist() if i < MOVING]
        count = w.pairs.count
        found = list(zip(w.pairs.first[:count], w.pairs.second[:count], strict=True))
        assert found == wanted
        assert len(wanted) > 20
        now = dict(zip(found, w.pairs.slot[:count].tolist(), strict=True))
        assert len(set(now.values())) == count
        assert all(now[pair] == slots[pair] for pair in now.keys() & slots.keys())
        slots = now
