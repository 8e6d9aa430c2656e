"""The solver: from the chosen rows to their impulses, four rows at a time."""
