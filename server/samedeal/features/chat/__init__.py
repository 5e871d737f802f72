"""One chat for a race and all its rematches."""
