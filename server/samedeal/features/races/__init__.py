"""Friendly races, and the pages that every race has."""
