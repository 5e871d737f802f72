"""Moves old logs out of Redis."""
