"""Numbers drawn from models and their runs."""
