"""Matchmaking, ratings, dailies and ghosts: what is derived from finished races."""
