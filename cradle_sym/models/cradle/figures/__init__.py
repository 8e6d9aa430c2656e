"""The figures of a cradle and of its analyses."""
