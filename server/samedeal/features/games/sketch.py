"""A game's deal as blank cards, small enough to tell games apart at a glance."""

from typing import Literal, NamedTuple

from samedeal.rules.dealing import deal_seed
from samedeal.rules.games import Game

_PITCH, _HEIGHT, _GAP, _FAN = 12, 14, 3, 3.5
_DEEPEST = 6 * _FAN

_Look = Literal["up", "down", "space"]


class Blank(NamedTuple):
    x: float
    y: float
    look: _Look


class Sketch(NamedTuple):
    width: float
    height: float
    blanks: list[Blank]


def sketch_of(game: Game) -> Sketch:
    """The stock or the cells are top left, the foundations top right, and a reserve at the side."""
    board = deal_seed(game, "example").board()
    corner = [Blank(_PITCH * place, 0, "space") for place in range(len(game.cells))]
    if game.has_stock:
        corner.append(Blank(0, 0, "down"))
        corner += [Blank(_PITCH + _FAN * place, 0, "up") for place in range(game.draws)]
    top = max((each.x + _PITCH for each in corner), default=0) + _PITCH * len(game.foundations)
    left = (_PITCH + _GAP) * len(game.reserves)
    width = max(top, left + _PITCH * len(game.tableau))
    blanks = corner + [
        Blank(width - _PITCH * place, 0, "up" if board[name] else "space")
        for place, name in enumerate(reversed(game.foundations), 1)
    ]
    for place, name in enumerate(game.reserves):
        blanks += _column(_PITCH * place, game.pile[name].faces)
    for place, name in enumerate(reversed(game.tableau), 1):
        blanks += _column(width - _PITCH * place, game.pile[name].faces)
    return Sketch(width, max(each.y for each in blanks) + _HEIGHT, blanks)


def _column(x: float, faces: str) -> list[Blank]:
    fan = min(_FAN, _DEEPEST / len(faces))
    return [
        Blank(x, round(_HEIGHT + _GAP + fan * row, 1), "down" if face == "d" else "up")
        for row, face in enumerate(faces)
    ]
