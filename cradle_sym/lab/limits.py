"""How much one request may ask for. docs/lab.md states these."""

MOST_BYTES = 500_000  # of a request
MOST_CHARACTERS = 100_000  # of a scenario
MOST_CHANGES = 100  # of keys, in one request
LONGEST_VALUE = 20_000  # characters in a field
MOST_SECONDS = 600.0  # of computing
MOST_CONNECTIONS = 100
MOST_ROWS = 12_000  # of the run that the page shows: a minute, at the usual sample
MOST_SHOWN = 3_000_000  # its rows times its columns
MOST_SAVED = 10_000_000  # the same, for a download
