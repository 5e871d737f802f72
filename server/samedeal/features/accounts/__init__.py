"""Becoming a player, and looking after that identity."""
