"""One chat for a race and all its rematches, or for a tournament and all its races."""
