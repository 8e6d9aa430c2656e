"""Worked steps as data, and their printing."""
