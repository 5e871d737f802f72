"""The ordered log of finished races, and the tables that other features derive from it."""
