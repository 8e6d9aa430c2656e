"""The cradle's parameter array: a header, columns of one entry for each ball, then those added."""

BALLS, GRAVITY, DAMPING, DRAG, DAMPED, HERTZ, ADDED, HEADER = range(8)
MASS, LENGTH, INERTIA, RADIUS, GAP, STIFFNESS, CONTACT_DAMPING, PIVOT_TORQUE, COLUMNS = range(9)
WATCHES = 2  # the string's tension, and how far the next ball is to the right
