"""The type of every request, answer and message. `schemas/` is generated from these."""
