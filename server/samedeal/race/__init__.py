"""A race is its log: `decide` makes events, `evolve` folds them. Pure."""
