"""Players and solvers: everything that chooses moves. Pure."""
