"""Where the drum's kernels find things: a header, a row for each player, then what is added."""

PLAYERS, MASS, RADIUS, HEIGHT, SAG, GRAVITY, ACROSS, ALONG = range(8)
HOLDING, PERIOD, BALL_MASS, TOO_FEW, TOO_CLOSE, TOO_LATE = range(8, 14)
STIFFNESS, DAMPING, ROPE, ADDED, HEADER = range(14, 19)
BEARING, HAND_X, HAND_Y, HAND_Z, FORCE, START, LASTING, COLUMNS = range(8)
BALL_Q, BALL_V = 7, 6  # where the ball begins in q and in v
