"""Players' identities: creation, names, device links and erasure."""
