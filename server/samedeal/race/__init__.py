"""A race is its log: `decide` turns a command into an event, and `evolve` folds events. Pure."""
