"""Coulomb friction: a unit of its own, compiled only for the models that have some.

The main loop reaches it through `service`. `cones`, `equalities` and `lu` work on matrices alone.
"""
