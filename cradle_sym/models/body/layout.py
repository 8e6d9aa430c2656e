"""Where a rigid body's numbers lie in its parameter array."""

MASS, GRAVITY, POINTS, FAILED, ANSWERED = range(5)
MOMENTS, AXES, INERTIA = 5, 8, 12  # principal moments, the quaternion of their axes, the matrix
LOADS = 21  # four vectors, in the order of LOAD_NAMES
CALLBACKS, COMPILED = 33, 37  # for each load, the address of its function in each form, or zero
STATE = 41  # the t, q and v at which a load is asked for
ADDED = 55  # where the added parameters begin, after the rows
ROWS, ROW_SIZE = 56, 7  # for each contact, a point of the body, and a plane's normal and offset

LOAD_NAMES = ("world_force", "body_force", "world_torque", "body_torque")
WORLD_FORCE, BODY_FORCE, WORLD_TORQUE, BODY_TORQUE = range(4)
