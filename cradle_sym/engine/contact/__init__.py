"""Impulses and forces at contacts and constraints."""
