"""Moves, and how they are read and written."""

import re
from functools import lru_cache
from string import digits

from msgspec import Struct

from samedeal.rules.errors import NotationError, quoted
from samedeal.rules.games import GAMES
from samedeal.rules.piles import LETTERS, STOCK, WASTE

ANY_FOUNDATION = LETTERS["foundation"]
ANY_COUNT = 0

_LONGEST_TEXT = 32
_PILE = "|".join(sorted({name for game in GAMES.values() for name in game.piles}))
_MOVE = re.compile(rf"({_PILE})-({_PILE}|{ANY_FOUNDATION})(?::([1-9][0-9]?))?")


class Move(Struct, frozen=True, gc=False):
    """`count` cards from one pile to another.

    As read from text, a move may leave its foundation or its count open, for `resolve` to fill in.
    """

    source: str
    target: str
    count: int = 1

    def __str__(self) -> str:
        if self.source == STOCK and self == DRAW:
            return "draw"
        run = f":{self.count}" if self.count > 1 else ""
        return f"{self.source}-{self.target}{run}"

    def describes(self, played: "Move") -> bool:
        """Whether this move, with what it leaves open, is a way to write `played`."""
        if played.source == STOCK:
            return self == played
        return (
            self.source == played.source
            and self.target in (played.target, played.target.rstrip(digits))
            and self.count in (played.count, ANY_COUNT)
        )


# No text but "draw" gives this count, so "s-w" is an impossible move and not a second spelling.
DRAW = Move(STOCK, WASTE, -1)


@lru_cache(maxsize=4096)
def parse_move(text: str) -> Move:
    """Read `t3-t5`, `t3-t5:4`, `w-f2`, `t3-f` or `draw`, in any letter case."""
    plain = text.strip().lower() if len(text) <= _LONGEST_TEXT else ""
    if plain == "draw":
        return DRAW
    match = _MOVE.fullmatch(plain)
    if match is None:
        raise NotationError(
            f"{quoted(text)} is not a move. Write moves like t3-t5, t3-t5:4, w-f2 or draw."
        )
    source, target, count = match.groups()
    return Move(source, target, int(count or ANY_COUNT))


@lru_cache(maxsize=4096)
def written_move(text: str) -> Move:
    """Read a move as the product writes it, which leaves nothing open: no count means one card."""
    move = parse_move(text)
    return Move(move.source, move.target, move.count or 1)
