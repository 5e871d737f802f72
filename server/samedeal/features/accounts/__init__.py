"""Players' identities: creation, names, devices, recovery codes, erasure and pruning."""
