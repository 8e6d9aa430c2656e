"""Where a rigid body's numbers lie in its parameter array."""

MASS, GRAVITY, POINTS, FAILED, ANSWERED = range(5)
MOMENTS, AXES, INERTIA = 5, 8, 12  # principal moments, the quaternion of their axes, the matrix
LOADS = 21  # four vectors, in the order of LOAD_NAMES
CALLBACKS, COMPILED = 33, 37  # for each load, the address of its function in each form, or zero
STATE = 41  # the t, q and v at which a load is asked for
ADDED = 55  # where the added parameters begin, after the rows
GRIP, TANGENTS = 56, 58  # the sliding and the static coefficient; two directions along the plane
ROWS, ROW_SIZE = 64, 8
CENTRE, NORMAL, OFFSET, RADIUS = 0, 3, 6, 7  # in a row: a sphere's centre stays above this plane

LOAD_NAMES = ("world_force", "body_force", "world_torque", "body_torque")
WORLD_FORCE, BODY_FORCE, WORLD_TORQUE, BODY_TORQUE = range(4)
