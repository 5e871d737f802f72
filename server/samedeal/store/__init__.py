"""The only code that talks to Redis. `docs/log.md` lists what it keeps there."""
