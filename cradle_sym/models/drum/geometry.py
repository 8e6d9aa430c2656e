"""Where a drum, its ropes and its ball are."""

import numpy as np

from cradle_sym.models import pose
from cradle_sym.models.drum.formulas import formulas
from cradle_sym.models.drum.parameters import Team
from cradle_sym.models.polyhedra import cylinder_corners, hull_of
from cradle_sym.quantities import Array
from cradle_sym.shapes import Balls, Lines, Shape, Solid

SIDES = 32
BALL_SIZE = 0.25  # of the drum's radius


def shapes(drum: Team, q: Array) -> list[Shape]:
    """The model's ball is a point. It is drawn with that point as its lowest."""
    centres, turns, bearings = q[:, :3], pose.turns(q), drum.bearings()
    outline = hull_of(cylinder_corners(drum.radius, drum.height, SIDES))
    rim = drum.radius * np.column_stack((np.cos(bearings), np.sin(bearings), 0 * bearings))
    knots = centres[:, np.newaxis] + rim @ turns.transpose(0, 2, 1)
    hands = np.column_stack(formulas.of(drum).hand(phi=bearings))
    drawn: list[Shape] = [
        Solid(outline, centres, turns, shows_axes=False),
        Lines(knots, np.broadcast_to(hands, knots.shape), "string"),
    ]
    if drum.ball:
        radius = BALL_SIZE * drum.radius
        places = q[:, np.newaxis, -3:] + (0, 0, radius)
        drawn.append(Balls(places, np.array([radius]), np.array([True])))
    return drawn
