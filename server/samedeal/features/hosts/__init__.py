"""What the host of a race may do."""
