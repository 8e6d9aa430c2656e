"""The commands that only a cradle has."""
