"""Positions from seeded games: some careful play to get deep, some random play to get odd."""

from random import Random

from samedeal.rules import GAMES, legal_moves, play
from samedeal.rules.dealing import deal_seed


def walk(game_id, seed, steps):
    """Each position of one game, with the move that was played from it."""
    rng = Random(f"{game_id}:{seed}")
    table = deal_seed(GAMES[game_id], str(seed))
    for _ in range(steps):
        moves = legal_moves(table)
        if not moves:
            return
        best = max(moves, key=lambda move: (play(table, move).score, rng.random()))
        move = best if rng.random() < 0.7 else rng.choice(moves)
        yield table, move
        table = play(table, move)
