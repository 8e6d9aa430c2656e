"""Scenes with a known answer."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from scipy.special import ellipk

import cradle_sym as cs

pytestmark = pytest.mark.slow
G = 9.81


def simulate(bodies, duration, joints=(), sample=None, **options):
    world = cs.World(bodies, joints, **{"sleep": False} | options)
    run = cs.simulate(world, *world.state(), duration=duration, sample=sample)
    scale = abs(run.energy.total).max() + np.ptp(run.energy.potential)
    assert abs(run.energy.residual).max() <= 1e-10 * scale
    return run


def cube(*position, **others):
    return cs.Box([1, 1, 1], position=position, **{"mass": 1} | others)


def moves(run):
    return (run.q - run.q[0]).reshape(len(run.t), -1, 7)[..., :3]


def on_slope(make, height, duration, **options):
    slope = Rotation.from_euler("ZY", [25, -30], degrees=True)
    normal = slope.apply([0, 0, 1])
    return simulate([cs.Plane(normal), make(height * normal, slope)], duration, **options)


def block(position, slope):
    return cube(*position, orientation=slope)


def test_a_block_does_not_creep():
    assert abs(moves(on_slope(block, 0.5, 10, friction=0.7))).max() < 1e-9


def test_a_block_slides_and_friction_takes_its_share():
    run, rubbing = on_slope(block, 0.5, 2, friction=0.3), 0.3 * G * 0.75**0.5
    distance = (G / 2 - rubbing) * run.t**2 / 2
    assert np.linalg.norm(moves(run)[:, 0], axis=1) == pytest.approx(distance, rel=1e-6)
    assert run.energy.lost_to_friction == pytest.approx(rubbing * distance, rel=1e-6)
    assert run.warnings == []


@pytest.mark.parametrize(("shape", "gyration"), [(cs.Cylinder, 1 / 2), (cs.Capsule, 23 / 50)])
def test_a_round_body_rolls_down_a_slope(shape, gyration):
    """A capsule as long as it is wide has 3/5 of its mass in the cylinder, and 2/5 in a sphere."""

    def lying(position, slope):
        turn = slope * Rotation.from_euler("x", 90, degrees=True)
        return shape(0.1, 0.2, position=position, orientation=turn)

    speed = np.linalg.norm(on_slope(lying, 0.1, 1).v[-1, :3])
    assert speed == pytest.approx(G / 2 / (1 + gyration), rel=1e-6)


def test_a_sliding_sphere_keeps_five_sevenths():
    run = simulate([cs.Plane(), cs.Sphere(0.1, position=[0, 0, 0.1], velocity=[1.2, 1.6, 0])], 2)
    assert run.v[-1, :2] == pytest.approx([1.2 * 5 / 7, 1.6 * 5 / 7], rel=1e-6)


def test_the_fifth_apex_and_then_rest():
    run = simulate([cs.Plane(), cs.Sphere(0.1, position=[0, 0, 1.1])], 5, restitution=0.8)
    fall = np.sqrt(2 / G)
    top = fall * (1 + 2 * sum(0.8**k for k in range(1, 5)) + 0.8**5)
    again = cs.simulate(run.model, run.q[0], duration=top)
    assert again.q[-1, 2] - 0.1 == pytest.approx(0.8**10, rel=1e-6)
    assert run.q[-1, 2] == pytest.approx(0.1, abs=1e-9)
    assert run.energy.lost_in_impacts[-1] == pytest.approx(run.model.bodies[1].mass * G, rel=1e-6)


@pytest.mark.parametrize("speed", [1e-6, 1.0, 500.0])
@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({"restitution": 1}, [0, 0, 0, 0, 0, 1]),
        ({"restitution": 1, "contact": "simultaneous"}, [-0.6, 0.4, 0.4, 0.4, 0.4]),
        ({"restitution": 0.5}, [0.203125, 0.234375, 0.5625]),
        ({"restitution": 0}, [0.25] * 4),
    ],
)
def test_one_ball_strikes_a_row(options, wanted, speed):
    striker = cs.Sphere(0.1, position=[-0.2 - 0.7 * speed, 0, 0], velocity=[speed, 0, 0])
    row = [cs.Sphere(0.1, position=[0.2 * i, 0, 0]) for i in range(len(wanted) - 1)]
    run = simulate([striker, *row], 1, gravity=0, sleep=True, **options)
    assert run.v[-1, ::6] / speed == pytest.approx(wanted, abs=1e-9)


def test_a_block_glides_over_the_seams_of_a_floor():
    tiles = [cube(i, 0, -0.5, fixed=True) for i in range(5)]
    block = cs.Box([0.2] * 3, position=[0, 0, 0.1], velocity=[2, 0, 0])
    assert simulate([*tiles, block], 2, friction=0).v[-1] == pytest.approx(
        np.eye(6)[0] * 2, abs=1e-6
    )


def test_bodies_of_every_flat_shape_stack():
    hull = np.argwhere(np.ones((2, 2, 2))) - 0.5
    bodies = [
        cs.Hull(hull, position=[0, 0, 0.5], orientation=Rotation.from_euler("z", 0.3)),
        cs.Cylinder(0.5, 1, position=[0.05, 0, 1.5]),
        cs.Cylinder(0.4, 1, position=[0.1, 0, 2.5]),
        cube(0.1, 0.1, 3.5),
        cs.Capsule(0.1, 0.5, position=[0, 0, 4.1], orientation=Rotation.from_euler("y", np.pi / 2)),
    ]
    assert abs(moves(simulate([cs.Plane(), *bodies], 2))).max() < 1e-5


def test_a_tower_stands():
    top = moves(simulate([cs.Plane(), *(cube(0, 0, 0.5 + i) for i in range(20))], 10))[:, -1]
    assert np.hypot(*top.T[:2]).max() < 4e-3
    assert abs(top[:, 2]).max() < 0.5e-3


def test_a_light_cube_bears_a_heavy_one():
    run = simulate([cs.Plane(), cube(0, 0, 0.5), cube(0, 0, 1.5, mass=1000)], 5)
    assert abs(moves(run)).max() < 1e-4


def test_a_pyramid_stands():
    cubes = [cube(1.05 * (i + k / 2), 0, k + 0.5) for k in range(20) for i in range(20 - k)]
    assert np.linalg.norm(moves(simulate([cs.Plane(), *cubes], 5, sample=0.1)), axis=2).max() < 1e-3


def test_a_thousand_bodies_settle_in_a_bin_and_the_run_says_what_it_could_not_do():
    random = np.random.default_rng(0)
    walls = [cs.Plane(n, -1.5 * n) for n in np.vstack((np.eye(3)[:2], -np.eye(3)[:2]))]
    places = 0.28 * np.argwhere(np.ones((10, 10, 10))) + (-1.26, -1.26, 0.3)
    bodies = [
        cs.Sphere(0.1, position=x) if random.random() < 0.5 else cs.Box([0.16] * 3, position=x)
        for x in places + random.uniform(-0.03, 0.03, places.shape)
    ]
    run = simulate([cs.Plane(), *walls, *bodies], 3, sample=0.1)
    centres = run.q.reshape(len(run.t), -1, 7)[..., :3]
    assert run.accuracy.worst_overlap < 0.5e-3
    assert centres[-1, :, 2].min() > 0.0795
    assert abs(centres[-1, :, :2]).max() < 1.4205
    assert run.energy.lost_to_solver[-1] < 0.02 * run.energy.lost_in_impacts[-1]
    assert {"impacts-not-located", "solver-stopped-short"} <= {one.code for one in run.warnings}


@pytest.mark.parametrize("plate", [{"fixed": True}, {"velocity": [-200, 0, 0], "mass": 1e12}])
def test_a_bullet_rebounds_from_a_plate(plate):
    ball = cs.Sphere(0.005, position=[-2, 0.1, 0], velocity=[300, 0, 0])
    run = simulate([ball, cs.Box([0.001, 1, 1], **plate)], 0.02, gravity=0, restitution=0.5)
    speed = plate.get("velocity", [0])[0]
    assert run.v[-1, 0] == pytest.approx(speed - 0.5 * (300 - speed), rel=1e-9)


def test_a_bullet_that_just_misses_flies_on():
    ball = cs.Sphere(0.005, position=[-2, 0.506, 0], velocity=[300, 0, 0])
    run = simulate([ball, cs.Box([0.001, 1, 1], fixed=True)], 0.02, gravity=0)
    assert run.v[-1].tolist() == pytest.approx([300, 0, 0, 0, 0, 0], abs=1e-12)


def test_a_spinning_blade_does_not_pass_through_a_bead():
    """It turns five radians in a step."""
    blade = cs.Box([1, 0.002, 0.1], mass=1e9, angular_velocity=[0, 0, 1200])
    bead = cs.Sphere(0.003, position=[0, 0.4, 0])
    run = simulate([blade, bead], 0.002, gravity=0, restitution=1, friction=0)
    assert run.impacts["t"][0] == pytest.approx(np.arccos(0.004 / 0.4) / 1200, rel=1e-5)
    assert np.linalg.norm(run.v[-1, 6:9]) == pytest.approx(2 * 1200 * 0.4, rel=1e-4)


@pytest.mark.parametrize("inertia", [None, [[3, 0.5, 0.2], [0.5, 4, 0.1], [0.2, 0.1, 5]]])
def test_a_tumbling_box_keeps_its_energy_and_momentum(inertia):
    box = cs.Box([0.3, 0.2, 0.1], inertia=inertia, angular_velocity=[0.01, 10, 0.01])
    run = simulate([box], 20, gravity=0)
    momentum = run.model.angular_momentum(run)
    assert np.ptp(run.energy.total) < 1e-9 * run.energy.total[0]
    assert abs(momentum - momentum[0]).max() < 1e-9 * abs(momentum).max()
    assert run.v[:, 4].min() < 9


def test_loads_act_as_on_a_rigid_body():
    loads = {"world_force": [1, 0, 2], "body_force": [0, 3, 0]}
    loads |= {"world_torque": [0.2, 0, 0.1], "body_torque": [0, 0.3, 0.1]}
    inertia = [[0.3, 0.05, 0.02], [0.05, 0.4, 0.01], [0.02, 0.01, 0.5]]
    start = {"orientation": Rotation.from_rotvec([1, 2, 0]), "angular_velocity": [1, 2, 3]}
    body = cs.RigidBody(2, inertia, **loads)
    exact = cs.simulate(body, *body.state(**start), duration=1)
    run = simulate([cs.Sphere(1, mass=2, inertia=inertia, **loads, **start)], 1, step=1e-4)
    assert np.hstack((run.q, run.v)) == pytest.approx(np.hstack((exact.q, exact.v)), abs=1e-6)
    assert run.energy.work == pytest.approx(exact.energy.work, abs=1e-6)


@pytest.mark.parametrize("kind", ["ball", "hinge"])
def test_a_pendulum_has_its_period(kind):
    length, angle = 0.5, 1.0
    place = length * np.array([np.sin(angle), 0, -np.cos(angle)])
    period = 4 * ellipk(np.sin(angle / 2) ** 2) * np.sqrt((length**2 + 0.4 * 0.1**2) / G / length)
    joint = cs.Joint(kind, "bob", anchor=[0, 0, 0], axis=[0, 1, 0])
    run = simulate([cs.Sphere(0.1, position=place, name="bob")], 3.25 * period, [joint], step=1e-3)
    assert run.q[-1, :3] == pytest.approx([0, 0, -length], abs=1e-4)
    assert run.model.path(run, "bob", -place) == pytest.approx(np.zeros((len(run.t), 3)), abs=1e-6)


def test_a_slider_and_a_fixed_joint_carry_two_bodies_as_one():
    bodies = [cube(0, 0, 0, name="car"), cs.Sphere(0.2, position=[1, 2, 0], name="load")]
    joints = [
        cs.Joint("slider", "car", anchor=[0, 0, 0.5], axis=[3, 0, 4]),
        cs.Joint("fixed", "car", "load", anchor=[0.5, 0, 0]),
    ]
    run = simulate(bodies, 1, joints)
    assert moves(run)[-1] == pytest.approx(np.array([[0.6, 0, 0.8]] * 2) * -0.8 * G / 2, abs=1e-5)
    assert run.model.orientation(run, "load").magnitude().max() < 1e-5


def test_a_cradle_of_jointed_spheres_converges_to_the_event_driven_one():
    cradle = cs.Cradle(3, length=0.25, radius=0.02, bob="sphere", restitution=0.9, gap=1e-3)
    exact = cs.simulate(cradle, [-0.5, 0, 0], duration=1.2)
    pivots = [np.array([0.041 * i, 0, 0]) for i in range(3)]
    balls = [
        cs.Sphere(0.02, position=pivot + 0.25 * np.array([np.sin(a), 0, -np.cos(a)]), name=str(i))
        for i, (pivot, a) in enumerate(zip(pivots, exact.q[0], strict=True))
    ]
    joints = [cs.Joint("hinge", str(i), anchor=x, axis=[0, 1, 0]) for i, x in enumerate(pivots)]
    errors = []
    for step in (4e-3, 1e-3, 2.5e-4):
        run = simulate(balls, 1.2, joints, restitution=0.9, friction=0, step=step)
        angles = np.arcsin((run.q[-1, ::7] - 0.041 * np.arange(3)) / 0.25)
        errors.append(abs(angles - exact.q[-1]).max())
    assert errors[2] < errors[1] / 8 < errors[0] / 64
    assert errors[2] < 1e-5


def test_a_box_on_a_plane_converges_to_the_event_driven_one():
    start = {"position": [0, 0, 0.4], "orientation": Rotation.from_rotvec([0.5, 0.3, 0])}
    body = cs.RigidBody.box(1, [0.3, 0.2, 0.1], restitution=0.5)
    exact = cs.simulate(body, *body.state(**start), duration=0.5)
    errors = []
    for step in (4e-3, 1e-3, 2.5e-4):
        box = cs.Box([0.3, 0.2, 0.1], mass=1, **start)
        run = simulate([cs.Plane(), box], 0.5, friction=0, restitution=0.5, step=step)
        errors.append(abs(run.q[-1] - exact.q[-1]).max())
    assert exact.impact_count > 2
    assert errors[2] < errors[1] / 8 < errors[0] / 64
    assert errors[2] < 1e-5


@pytest.mark.parametrize(
    "stack",
    [
        [cs.Cylinder(0.012, 0.002, position=[0, 0, 0.001 + 0.002 * i]) for i in range(20)],
        [cs.Box([0.1] * 3, position=[0, 0, 0.05 + 0.1 * i]) for i in range(30)],
        [cube(0.05 * i, 0, 0.5 + i, mass=30.0**i) for i in range(5)],
    ],
    ids=["coins", "tall", "top-heavy"],
)
def test_a_stiff_stack_stands_still(stack):
    run = simulate([cs.Plane(), *stack], 3)
    assert abs(moves(run)).max() < 1e-8
    assert run.warnings == []


@pytest.mark.parametrize("shape", ["hull", "cylinder"])
def test_other_flat_shapes_glide_over_the_seams_between_hulls(shape):
    corners, start = (
        np.argwhere(np.ones((2, 2, 2))),
        {"position": [0, 0, 0.1], "velocity": [2, 0, 0]},
    )
    tiles = [cs.Hull(corners, position=[i, 0, -0.5], fixed=True) for i in range(5)]
    body = cs.Hull(0.2 * corners, **start) if shape == "hull" else cs.Cylinder(0.1, 0.2, **start)
    run = simulate([*tiles, body], 2, friction=0)
    assert run.v[-1] == pytest.approx(np.eye(6)[0] * 2, abs=1e-9)


def test_a_door_on_two_hinges_turns_freely():
    door = cs.Box(
        [1, 0.05, 2],
        position=[0.5, 0, 1],
        name="door",
        velocity=[0, 0.5, 0],
        angular_velocity=[0, 0, 1],
    )
    hinges = [cs.Joint("hinge", "door", anchor=[0, 0, z], axis=[0, 0, 1]) for z in (0.2, 1.8)]
    run = simulate([door], 3, hinges)
    assert run.v[:, 5] == pytest.approx(1, abs=1e-4)
    assert run.warnings == []


def test_a_cart_is_slowed_by_the_inertia_of_its_wheels():
    turn = Rotation.from_euler("x", np.pi / 2)
    wheels = [
        cs.Cylinder(0.1, 0.05, position=[x, y, 0.1], orientation=turn, mass=1, name=f"{x},{y}")
        for x in (-0.4, 0.4)
        for y in (-0.3, 0.3)
    ]
    cart = cs.Box(
        [1, 0.5, 0.1], position=[0, 0, 0.15], mass=10, name="cart", world_force=[16, 0, 0]
    )
    axles = [cs.Joint("hinge", x.name, "cart", anchor=x.position, axis=[0, 1, 0]) for x in wheels]
    run = simulate([cs.Plane(), cart, *wheels], 2, axles)
    assert run.v[-1, 0] == pytest.approx(2 * 16 / (10 + 4 * 1.5), rel=1e-9)


@pytest.mark.parametrize(
    ("links", "duration", "share"), [(5, 4, 0.02), (10, 4, 0.02), (250, 2.5, 1e-3)]
)
def test_a_chain_that_falls_from_level_keeps_its_energy(links, duration, share):
    beads = [
        cs.Sphere(0.04, mass=1, position=[0.1 * i + 0.05, 0, 0], name=f"{i}") for i in range(links)
    ]
    joints = [
        cs.Joint("ball", f"{i}", f"{i - 1}" if i else None, anchor=[0.1 * i, 0, 0])
        for i in range(links)
    ]
    run = simulate(beads, duration, joints, sample=0.05)
    assert abs(run.energy.lost_to_solver).max() < share * run.energy.kinetic.max()
    assert run.warnings == []
