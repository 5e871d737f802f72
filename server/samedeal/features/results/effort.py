"""Whether a racer really played.

Moves tell it better than points, since a sound run can end with no card home, and better than time,
since waiting is free.
"""

from samedeal.race.events import Moved
from samedeal.race.state import Seat
from samedeal.rules.moves import DRAW

TOKEN_MOVES, MOVES_OF_REAL_PLAY = 5, 15


def different_moves(seat: Seat) -> int:
    """Drawing counts for nothing, and moving a card to and fro counts only the first time."""
    moves, history = set(), seat.history
    while history:
        if type(history.latest) is Moved:
            moves.add(history.latest.move)
        history = history.earlier
    return len(moves - {str(DRAW)})


def effort(moves: int) -> float:
    """From 0 for a few token moves to 1 for real play. `moves` is from `different_moves`."""
    return min(max((moves - TOKEN_MOVES) / (MOVES_OF_REAL_PLAY - TOKEN_MOVES), 0), 1)
