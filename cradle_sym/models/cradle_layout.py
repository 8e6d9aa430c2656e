"""The cradle's parameter array: a header, then columns that hold one entry for each ball."""

BALLS, GRAVITY, DAMPING, DRAG, HEADER = range(5)
MASS, LENGTH, INERTIA, RADIUS, GAP, COLUMNS = range(6)
WATCHES = 2  # the string's tension, and how far the next ball is to the right
