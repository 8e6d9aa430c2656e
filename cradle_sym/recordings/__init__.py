"""Recordings: measured motion, as instruments and spreadsheets save it."""
