"""Turns the objects of sympy.physics.mechanics into a system."""
