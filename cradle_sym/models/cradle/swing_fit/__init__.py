"""Fits one pendulum to a recorded swing, with no first guess."""
