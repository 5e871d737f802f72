"""A finished tournament as one signed file with all its races, and how anybody checks one."""
