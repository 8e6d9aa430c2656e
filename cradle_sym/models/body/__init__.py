"""One rigid body."""
