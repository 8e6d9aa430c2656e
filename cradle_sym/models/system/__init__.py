"""Users' own systems: checking, compiling and linearising them."""
