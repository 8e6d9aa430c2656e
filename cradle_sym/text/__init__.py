"""Text as people save and type it: encodings, numbers, units and lists."""
