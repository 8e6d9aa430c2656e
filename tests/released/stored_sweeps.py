"""The sweeps whose tables release 0.1.0 wrote to sweeps/. Never write those files again."""

from pathlib import Path

import sympy as sp

import cradle_sym as cs

EXAMPLES = Path(__file__).parents[2] / "examples"
SHORT = {"duration": 0.6}


def ball():
    y, (m, g, e) = sp.Function("y")(sp.Symbol("t")), sp.symbols("m g e", positive=True)
    system = cs.System(
        [y], kinetic=m * y.diff() ** 2 / 2, potential=m * g * y, contacts=[cs.Contact(y, e)]
    )
    return system.compile({m: 0.1, g: 9.81, e: 0.7})


def box_run():
    box = cs.RigidBody.box(1.0, [0.3, 0.2, 0.1], restitution=0.4)
    return cs.simulate(box, *box.state(position=[0, 0, 0.5]), **SHORT)


SWEEPS = {
    "cradle-scenario": lambda **options: cs.sweep(
        cs.load(EXAMPLES / "desk.toml"),
        {"balls": "2:3", "angles": "-10,-20", "duration": [0.6]},
        outcomes=["first_peak", "final"],
        **options,
    ),
    "drum-scenario": lambda **options: cs.sweep(
        cs.load(EXAMPLES / "drum/uneven.toml"), {"ball_mass": [0.2, 0.3]}, **options
    ),
    "cradle": lambda **options: cs.sweep(
        cs.Cradle(3), {"length": [0.2, 0.3], "bob": ["sphere"]}, q0=[-0.5], **SHORT, **options
    ),
    "drum": lambda **options: cs.sweep(
        cs.Drum(),
        {"ball_height": [0.3, 0.4]},
        q0=cs.Drum().rest(),
        outcomes=["tilt", "final"],
        **SHORT,
        **options,
    ),
    "body": lambda **options: cs.sweep(
        box_run(), {"mass": [1, 2], "gravity": [9.0], "duration": [0.4]}, **options
    ),
    "system": lambda **options: cs.sweep(
        ball(), {"e": [0.5, 0.8], "q0": [[1.0]]}, q0=[0.5], **SHORT, **options
    ),
}
