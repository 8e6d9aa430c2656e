"""Steps through time between events."""
