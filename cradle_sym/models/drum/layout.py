"""Where the ball begins in a drum's q and v."""

BALL_Q, BALL_V = 7, 6
