"""Finding the next event within a step."""
