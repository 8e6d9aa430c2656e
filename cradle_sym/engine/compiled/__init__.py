"""The part of the engine that Numba compiles. `loop.advance` is its one entry."""
