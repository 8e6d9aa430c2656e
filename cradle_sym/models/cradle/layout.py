"""The cradle's parameter array: a header, then columns that hold one entry for each ball."""

BALLS, GRAVITY, DAMPING, DRAG, HERTZ, HEADER = range(6)
MASS, LENGTH, INERTIA, RADIUS, GAP, STIFFNESS, CONTACT_DAMPING, COLUMNS = range(8)
WATCHES = 2  # the string's tension, and how far the next ball is to the right
