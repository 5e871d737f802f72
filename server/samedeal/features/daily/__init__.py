"""The daily deal: one secret deal a game for each UTC day."""
