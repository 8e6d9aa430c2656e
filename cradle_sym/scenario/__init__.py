"""Scenario files: what to simulate, as people write it."""
