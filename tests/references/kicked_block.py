"""A block that starts at 2 m/s and loses 1 m/s each second. At 1.2 m it is put back to 0."""

from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

RETURN, REST = 2 - 1.6**0.5, 2.0  # s


def kicked_block():
    x = dynamicsymbols("x")
    block = cs.System(
        [x],
        kinetic=x.diff() ** 2 / 2,
        potential=0,
        frictions=[cs.Friction(x.diff(), 1)],
        events=[cs.Event(x - 1.2, direction=1, reset={x: 0})],
        points={"block": (x, 0)},
    )
    return cs.simulate(block.compile(), [0], [2], duration=2.5)
