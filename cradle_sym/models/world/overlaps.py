"""Refusing a start that overlaps deeply, before anything is compiled.

This looks at the likeliest pairs of a small world. The engine looks at all, when the run starts.
"""

import numpy as np

from cradle_sym.models.world.assembly import to_world
from cradle_sym.quantities import Array
from cradle_sym.world.task import Assembly
from cradle_sym.world.workspace import DEEP

MOST_BODIES, MOST_SUSPECTS = 300, 8


def refuse_deep_overlap(task: Assembly, poses: Array) -> None:
    if task.bodies["count"] > MOST_BODIES:
        return
    poses = np.vstack((task.q0.reshape(-1, 7), poses[task.bodies["moving"] :]))
    if suspects := _suspects(task, poses)[:MOST_SUSPECTS]:
        from cradle_sym.world.driver import refuse_overlaps

        refuse_overlaps(task, suspects)


def _suspects(task: Assembly, poses: Array) -> list[tuple[int, int]]:
    """The pairs whose boxes overlap deeply along all their axes and between their centres."""
    moving, solids, count = (task.bodies[name] for name in ("moving", "solids", "count"))
    half, skin, inner, outer = (task.shapes[name] for name in ("half", "radius", "inner", "outer"))
    offsets = poses[:-1, :3] - poses[:moving, np.newaxis, :3]
    near = np.triu(np.linalg.norm(offsets, axis=2) < outer[:moving, np.newaxis] + outer[:-1], 1)
    first, second = np.sort([task.joints["first"], task.joints["second"]], axis=0)
    near[first[second < count - 1], second[second < count - 1]] = False
    a, b = np.nonzero(near)
    frames, offset, plane = (
        to_world(poses[:, np.newaxis, 3:], np.eye(3)),
        offsets[a, b],
        b >= solids,
    )
    between = offset / np.linalg.norm(offset, axis=1, keepdims=True).clip(1e-100)
    between = np.where(between.any(axis=1, keepdims=True), between, frames[a, 0])
    axes = np.concatenate((frames[a], frames[b], between[:, np.newaxis]), axis=1)
    reach = sum(
        np.einsum("pkj,pj->pk", abs(axes @ frames[i].swapaxes(1, 2)), half[i]) + skin[i, np.newaxis]
        for i in (a, b)
    )
    apart = np.einsum("pkj,pj->pk", axes, offset)
    depth = np.where(plane, (reach + apart)[:, 5], (reach - abs(apart)).min(axis=1))
    depth /= np.where(b < moving, np.minimum(inner[a], inner[b]), inner[a])
    return [(a[k], b[k]) for k in np.argsort(-depth, kind="stable") if depth[k] > DEEP]
