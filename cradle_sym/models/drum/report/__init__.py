"""The documents of a drum: of a run, and of the two design questions."""
