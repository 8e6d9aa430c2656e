"""The worked derivation of a user's system."""
