"""The cards on the table, what they score, and how they look to a player."""

from collections.abc import Mapping, Sequence
from typing import Self, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from samedeal.rules.cards import (
    ACE,
    HIDDEN_TEXT,
    UNKNOWN,
    card_text,
    is_face_down,
    parse_card,
    rank,
    turn_up,
)
from samedeal.rules.games import Game

Board: TypeAlias = dict[str, list[str]]

POINTS_FOR_HOME = 10
POINTS_FOR_TURNING = 5

_CONCEAL = bytes(UNKNOWN if is_face_down(card) else card for card in range(256))


class Table(Struct, frozen=True):
    """Each pile's cards, bottom first, and how often the waste has gone back to the stock.

    `home` counts the cards on the foundations, and `turned` the tableau cards that have been turned
    face up. Both follow from the piles, and are kept because every move needs them.
    """

    game: Game
    piles: Mapping[str, bytes]
    redeals: int
    home: int
    turned: int

    @classmethod
    def of(cls, game: Game, piles: Mapping[str, bytes], redeals: int = 0) -> Self:
        """A table with these piles, and the game's other piles empty."""
        every_pile = {name: piles.get(name, b"") for name in game.piles}
        home = sum(len(every_pile[name]) for name in game.foundations)
        tableau = b"".join([every_pile[name] for name in game.tableau])
        face_down = tableau.translate(_CONCEAL).count(UNKNOWN)
        return cls(game, every_pile, redeals, home, game.dealt_face_down - face_down)

    @classmethod
    def from_board(cls, game: Game, board: Mapping[str, Sequence[str]], redeals: int = 0) -> Self:
        """The table that a board shows. Its face-down cards are unknown."""
        piles = {
            name: bytes(UNKNOWN if text == HIDDEN_TEXT else parse_card(text) for text in cards)
            for name, cards in board.items()
        }
        return cls.of(game, piles, redeals)

    @property
    def won(self) -> bool:
        return self.home == self.game.cards

    @property
    def base(self) -> int:
        """The rank that starts a foundation."""
        if not self.game.has_base:
            return ACE
        return next(rank(self.piles[name][0]) for name in self.game.foundations if self.piles[name])

    @property
    def earned_home(self) -> int:
        """How many cards are home that were not dealt there."""
        earned = self.home - self.game.has_base
        for name in self.game.aces_home:
            if self.piles[name]:
                earned -= 1
        return earned

    @property
    def score(self) -> int:
        return POINTS_FOR_HOME * self.earned_home + POINTS_FOR_TURNING * self.turned

    def visible(self) -> Self:
        """This table as its player knows it: every face-down card is unknown."""
        piles = {name: pile.translate(_CONCEAL) for name, pile in self.piles.items()}
        return replace(self, piles=piles)

    def board(self) -> Board:
        """Each pile's cards as text, with `##` for those that are face down."""
        return {name: list(map(card_text, pile)) for name, pile in self.piles.items()}

    def open_board(self) -> Board:
        """The board with its face-down cards named too."""
        return {
            name: [card_text(turn_up(card)) for card in pile] for name, pile in self.piles.items()
        }
