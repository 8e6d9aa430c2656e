"""Newton's cradle."""
