"""Graded, secret deals for new races."""
