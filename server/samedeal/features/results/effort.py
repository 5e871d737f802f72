"""Whether a racer really played.

Moves tell it better than points, since a sound run can end with no card home, and better than time,
since waiting is free.
"""

from samedeal.race.events import Moved
from samedeal.race.state import Seat
from samedeal.rules.games import Game
from samedeal.rules.moves import DRAW, written_move

TOKEN_MOVES, MOVES_OF_REAL_PLAY = 5, 15


def different_moves(seat: Seat) -> int:
    """Drawing counts for nothing, and moving a card to and fro counts only the first time.

    Piles that could stand in for each other count as one.
    """
    moves, history = set(), seat.history
    while history:
        if type(history.latest) is Moved:
            moves.add(written_move(history.latest.move))
        history = history.earlier
    alike = _first_alike(seat.table.game)
    return len({(alike[move.source], alike[move.target], move.count) for move in moves - {DRAW}})


def effort(moves: int) -> float:
    """From 0 for a few token moves to 1 for real play. `moves` is from `different_moves`."""
    return min(max((moves - TOKEN_MOVES) / (MOVES_OF_REAL_PLAY - TOKEN_MOVES), 0), 1)


def _first_alike(game: Game) -> dict[str, str]:
    """For each pile, itself, or else the first of the cells or of its suit's foundations."""
    suits = ([pile.name for pile in piles] for piles in game.foundations_of_suit)
    first = {name: group[0] for group in (game.cells, *suits) for name in group}
    return {name: first.get(name, name) for name in game.piles}
