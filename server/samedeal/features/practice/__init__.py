"""Playing a finished race's deal again, alone."""
