"""The races that can still change. A node owns none: its memory is a cache of their logs."""
