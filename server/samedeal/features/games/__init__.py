"""The games on offer, and their rules in words."""
