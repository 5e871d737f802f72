"""Signed records, positions and verdicts over HTTP."""
