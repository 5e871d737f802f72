"""Quick matches, ratings, boards, histories, dailies and ghosts: all from verified logs."""
