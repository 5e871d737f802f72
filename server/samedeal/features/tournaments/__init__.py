"""Tournaments: rounds of races under one link, and their table."""
