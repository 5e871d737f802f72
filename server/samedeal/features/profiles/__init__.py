"""A player's totals and history."""
