"""The pages of a cradle's report."""
