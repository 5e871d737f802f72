"""Running an installation: its processes, its private Redis, backups and repairs."""
