"""The solver's review of each run of a finished race."""
