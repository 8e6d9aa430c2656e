"""The concentric drum."""
