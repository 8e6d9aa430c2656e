"""A world of many solids, which the time-stepping engine runs."""
