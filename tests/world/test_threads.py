"""Threads share a step, change no bit of it, and are gone when the run ends."""

import os
import threading

import numpy as np
import pytest

import cradle_sym as cs
from cradle_sym.progress import WATCHER
from cradle_sym.world import driver, threads

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def world():
    """A pile that the solver cuts into parts, and far from it many small islands of every kind."""
    random = np.random.default_rng(0)
    places = 0.2 * np.argwhere(np.ones((9, 9, 5))) + (0, 0, 0.1)
    pile = [
        cs.Box([0.1995] * 3, position=x, velocity=0.1 * random.normal(size=3))
        if x[2] < 0.7
        else cs.Sphere(0.0999, position=x, velocity=random.normal(size=3))
        for x in places
    ]
    makers = (
        lambda **pose: cs.Sphere(0.1, restitution=0.7, **pose),
        lambda **pose: cs.Cylinder(0.1, 0.1, **pose),
        lambda **pose: cs.Capsule(0.05, 0.1, **pose),
        lambda **pose: cs.Hull(random.uniform(-0.08, 0.08, (9, 3)), **pose),
    )
    strays = [
        makers[i % 4](
            position=[5 + 0.4 * (i // 10), 0.4 * (i % 10), random.uniform(0.15, 0.4)],
            velocity=random.normal(size=3),
            angular_velocity=3 * random.normal(size=3),
            name=f"stray{i}",
        )
        for i in range(100)
    ]
    joints = [cs.Joint("ball", f"stray{i}", anchor=strays[i].position) for i in range(0, 100, 7)]
    return cs.World([cs.Plane(restitution=1), *pile, *strays], joints=joints)


@pytest.fixture
def views(monkeypatch):
    """Those of the helpers, which here never rest, however busy the machine."""
    made, helped = [], driver.helped

    def noted(w, views, entry):
        made.extend(views)
        return helped(w, views, entry)

    monkeypatch.setattr(driver, "helped", noted)
    monkeypatch.setattr(threads, "OWN_CORE", 0)
    return made


def everything(run):
    arrays = run.q, run.v, run.impacts, run.contacts, run.forces, run.constraint_forces
    ledger = run.energy.lost_to_solver, run.energy.lost_to_friction, run.energy.total
    return [np.asarray(array).tobytes() for array in (*arrays, *ledger)], run.accuracy


def test_any_number_of_threads_gives_the_same_bits(world, views, monkeypatch):
    runs = []
    for count in (1, 2, 3 * (os.cpu_count() or 1)):
        monkeypatch.setenv("NUMBA_NUM_THREADS", str(count))
        views.clear()
        runs.append(everything(cs.simulate(world, *world.state(), duration=0.6, sample=0.05)))
        assert (sum(view.team.shares for view in views) > 0) == (count > 1)
    assert runs[0] == runs[1] == runs[2]


def test_an_interrupted_run_leaves_no_thread(world, monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "3")
    before, during = threading.active_count(), []

    def interrupt(share):
        during.append(threading.active_count())
        if share > 0.01:
            raise KeyboardInterrupt

    token = WATCHER.set(interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            cs.simulate(world, *world.state(), duration=10, sample=1)
    finally:
        WATCHER.reset(token)
    assert (during[-1], threading.active_count()) == (before + 2, before)


def test_the_runs_of_a_sweep_have_no_helpers(world, views, monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "2")
    run = cs.simulate(world, *world.state(), duration=0.02)
    assert views
    views.clear()
    cs.sweep(run, {"friction": [0.3, 0.4]}, workers=2)
    assert not [view for view in views if view.settings.duration == 0.02]  # a trial run is shorter


@pytest.mark.parametrize("count", ["0", "two", "-1"])
def test_a_bad_number_of_threads_is_refused(count, monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", count)
    with pytest.raises(cs.InputError, match=f"NUMBA_NUM_THREADS is '{count}'"):
        threads.thread_count(1000)
