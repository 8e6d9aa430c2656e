"""General symbolic mechanics, and the emitter that turns its results into code."""
