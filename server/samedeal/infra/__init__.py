"""What every feature shares: Redis, the event log, jobs, the clock and metrics."""
