"""Where the careful player and the solver meet live races: bots, hints and reviews."""
