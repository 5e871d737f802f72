"""A tournament as pure functions of its log. It knows its races only by their results."""
