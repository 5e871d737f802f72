"""Searches that know every card: whether a deal can be won, and where it was lost. Pure."""
