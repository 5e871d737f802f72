"""Programs that play with a racer's knowledge, and the grading of deals by them. Pure."""
