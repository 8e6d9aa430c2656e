"""Many runs of one model over a grid of values."""
