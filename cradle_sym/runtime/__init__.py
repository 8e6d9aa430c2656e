"""Compiling with Numba, and the cache of machine code."""
