"""What holds for any scene: conservation, repeatability, sleeping, and the warnings."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import cradle_sym as cs

pytestmark = pytest.mark.slow


def random_world(seed, isolated=False, **options):
    random, bodies = np.random.default_rng(seed), [] if isolated else [cs.Plane()]
    for place in 0.5 * np.argwhere(np.ones((2, 2, 3))) + (-0.25, -0.25, 0.35):
        shape, *size = [
            (cs.Sphere, 0.15),
            (cs.Box, random.uniform(0.1, 0.25, 3)),
            (cs.Cylinder, 0.12, 0.2),
            (cs.Capsule, 0.07, 0.2),
            (cs.Hull, random.uniform(-0.11, 0.11, (12, 3))),
        ][random.integers(5)]
        motion = {
            "position": place + random.uniform(-0.02, 0.02, 3),
            "orientation": Rotation.random(random_state=random),
            "velocity": 0.5 * random.normal(size=3) - 3 * isolated * (place - (0, 0, 0.85)),
            "angular_velocity": 3 * random.normal(size=3),
        }
        bodies.append(shape(*size, density=random.uniform(300, 3000), **motion))
    laws = {"restitution": (0, 0.5, 1, 0.2)[seed % 4], "friction": (0.5, 0, 1)[seed % 3]}
    laws["contact"] = ("sequential", "simultaneous")[seed % 5 == 1]
    return cs.World(bodies, gravity=0 if isolated else 9.81, **laws | options)


def run_of(world, duration=1.5, **options):
    return cs.simulate(world, *world.state(), duration=duration, **options)


def codes(run):
    return [warning.code for warning in run.warnings]


@pytest.mark.parametrize("seed", range(8))
def test_a_heap_loses_no_body_and_gains_no_energy(seed):
    run = run_of(random_world(seed))
    energy = run.energy
    assert run.impact_count > 10
    assert run.q[:, 2::7].min() > 0
    assert run.accuracy.worst_overlap < 1e-3
    assert (energy.total - np.minimum.accumulate(energy.total)).max() < 1e-4 * energy.total[0]
    assert abs(energy.residual).max() < 1e-11 * energy.total[0]
    assert abs(energy.lost_to_solver).max() < 5e-3 * energy.total[0]


@pytest.mark.parametrize("seed", range(8))
def test_isolated_bodies_keep_both_momenta(seed):
    world = random_world(seed, isolated=True)
    run = run_of(world, sample=world.step / 2)
    assert run.impact_count > 3
    assert run.energy.total.max() < run.energy.total[0] * (1 + 1e-9)
    for momentum in (world.linear_momentum(run), world.angular_momentum(run)):
        assert abs(momentum - momentum[0]).max() < 1e-9


def test_threads_broad_phases_and_sampling_change_no_bit():
    worlds = [random_world(1, broad_phase=name) for name in ("sweep", "tree", "grid", "sweep")]
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda world: run_of(world, 1, sample=2**-7), worlds)
    for other in others:
        assert (other.q == first.q).all() and (other.v == first.v).all()
    sparse = run_of(worlds[0], 0.75, sample=2**-2)
    assert (sparse.q == first.q[:97:32]).all() and (sparse.v == first.v[:97:32]).all()


def test_an_overlap_is_removed_without_adding_speed():
    run = run_of(cs.World([cs.Plane(), cs.Box([1, 1, 1], position=[0, 0, 0.45])]))
    assert run.q[-1, 2] == pytest.approx(0.5, abs=1e-5)
    assert run.q[:, 2].max() <= 0.5
    assert abs(run.v).max() < 1e-9
    assert run.accuracy.worst_overlap == pytest.approx(0.05)


def test_a_deep_overlap_is_refused_by_name():
    world = cs.World([cs.Box([1, 1, 1], name="crate"), cs.Sphere(0.5, position=[0.6, 0, 0])])
    with pytest.raises(cs.InputError, match="box 'crate' and sphere 'sphere2' overlap by 0.4 m"):
        run_of(world)


def test_a_sleeper_wakes_when_its_support_is_knocked_away():
    bodies = [
        cs.Plane(friction=0),
        cs.Box([0.2] * 3, position=[0, 0, 0.1], friction=0, name="support"),
        cs.Box([0.2] * 3, position=[0, 0, 0.3], name="top"),
        cs.Sphere(0.1, position=[-4, 0, 0.1], velocity=[3, 0, 0], mass=50),
    ]
    world = cs.World(bodies, restitution=0.3)
    assert run_of(world, 1).accuracy.asleep == 2
    run, awake = run_of(world, 3), run_of(world.with_parameters(sleep=False), 3)
    assert world.path(run, "top")[-1, 2] < 0.15
    assert run.q[run.t < 1.35] == pytest.approx(awake.q[run.t < 1.35], abs=1e-6)
    assert awake.accuracy.asleep == 0


def test_a_pile_sleeps_in_spite_of_the_solvers_noise():
    places = [(1.05 * (i + k / 2), 0, k + 0.5) for k in range(20) for i in range(20 - k)]
    world = cs.World([cs.Plane(), *(cs.Box([1, 1, 1], position=x) for x in places)])
    assert run_of(world, sample=1).accuracy.asleep == 210


def test_a_slow_ball_does_not_fall_asleep():
    ball = cs.Sphere(0.1, position=[0, 0, 0.1], velocity=[1e-6, 0, 0])
    assert run_of(cs.World([cs.Plane(), ball]), 5).v[-1, 0] == pytest.approx(5e-6 / 7)


def test_a_start_that_fights_its_joint_is_jerked_and_says_so():
    bob = cs.Sphere(0.1, mass=1, position=[0, 0, -1], velocity=[0, 0, -2], name="bob")
    run = run_of(cs.World([bob], [cs.Joint("ball", "bob", anchor=[0, 0, 0])]))
    assert codes(run) == ["joints-jerked"]
    assert run.energy.lost_in_impacts[-1] == pytest.approx(2)


def test_the_log_names_the_bodies_and_adds_up_to_the_ledger(tmp_path):
    balls = [cs.Sphere(0.1, position=[i, 0, 0.6 - 0.3 * i]) for i in range(2)]
    world = cs.World([balls[0], cs.Plane(), balls[1]], restitution=0.5)
    run = run_of(world, 0.35, start_time=2)
    assert run.impacts[["contact", "first", "second"]].tolist() == [(0, 1, 2), (1, 0, 1)]
    assert run.impacts["t"] == pytest.approx(2 + np.sqrt([0.4 / 9.81, 1 / 9.81]))
    assert run.impacts["energy_lost"].sum() == pytest.approx(run.energy.lost_in_impacts[-1])
    run.impacts_to_csv(tmp_path / "log.csv")
    assert (tmp_path / "log.csv").read_text("utf-8").splitlines()[1].endswith(",2,3")


def test_a_runaway_stops_with_the_run_so_far():
    world = cs.World([cs.Sphere(0.1, world_torque=[0, 0, 1e9])])
    with pytest.raises(cs.SimulationError, match="blows up") as failure:
        run_of(world)
    assert np.isfinite(failure.value.run.q).all()


def test_a_deep_overlap_in_a_large_world_is_refused_when_the_run_starts():
    balls = [cs.Sphere(0.1, position=[min(i, 398.1), 0, 0]) for i in range(400)]
    with pytest.raises(cs.InputError, match="'sphere399' and sphere 'sphere400' overlap by 0.1 m"):
        run_of(cs.World(balls))
