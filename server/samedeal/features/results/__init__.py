"""The ordered log of finished races, and the data that other features derive from it."""
