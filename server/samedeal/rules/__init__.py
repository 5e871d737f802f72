"""The games: cards, deals, notation and play. Pure.

The names in `__all__` are public.
"""

from samedeal.rules.dealing import deal, parse_deck, shuffle
from samedeal.rules.errors import IllegalMove, NotationError
from samedeal.rules.games import GAMES, Game
from samedeal.rules.legality import legal_moves
from samedeal.rules.moves import Move
from samedeal.rules.playing import can_finish, play
from samedeal.rules.table import Table

__all__ = [
    "GAMES",
    "Game",
    "IllegalMove",
    "Move",
    "NotationError",
    "Table",
    "can_finish",
    "deal",
    "legal_moves",
    "parse_deck",
    "play",
    "shuffle",
]
