"""Rematches, and the series that they make."""
