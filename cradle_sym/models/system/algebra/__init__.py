"""Algebra with a bound on its effort, for results that a person reads."""
