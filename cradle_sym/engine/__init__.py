"""Stepping, events, impact laws and lasting contact, for any mechanical model."""
