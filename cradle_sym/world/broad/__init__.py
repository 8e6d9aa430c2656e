"""The broad phase: which bounding boxes overlap. Each method finds the very same pairs."""
