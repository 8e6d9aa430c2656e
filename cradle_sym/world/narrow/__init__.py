"""The narrow phase: where two shapes touch, or soon may."""
