"""Racing against a recorded run."""
