"""Every game, as data for the one engine. The browser plays from the same data."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from msgspec import Struct

from samedeal.rules.errors import NotationError, quoted

FOUNDATIONS = ("f1", "f2", "f3", "f4")
RESERVE, STOCK, WASTE = "r", "s", "w"


class Rules(Struct, frozen=True, kw_only=True):
    """How a game is dealt and played.

    `tableau` and `reserve` spell each pile from the bottom: `d` is a card dealt face down, `u` one
    dealt face up. `stock_passes` is 0 for a game with no stock, and null for any number.
    """

    tableau: tuple[str, ...]
    builds: Literal["alternating", "any_suit"] = "alternating"
    runs_move: bool = True
    empty_pile: Literal["nothing", "king", "single_card"]
    aces_home: bool = False
    kings_sink: bool = False
    reserve: str = ""
    stock_passes: int | None = 0
    take_back: bool = True


@dataclass(frozen=True, eq=False)
class Game:
    id: str
    name: str
    summary: str
    rules: Rules

    @cached_property
    def tableau(self) -> tuple[str, ...]:
        return tuple(f"t{number + 1}" for number in range(len(self.rules.tableau)))

    @cached_property
    def has_stock(self) -> bool:
        return self.rules.stock_passes != 0

    @cached_property
    def piles(self) -> tuple[str, ...]:
        """The name of every pile, in the order in which boards list them."""
        reserve = (RESERVE,) if self.rules.reserve else ()
        stock = (STOCK, WASTE) if self.has_stock else ()
        return (*self.tableau, *FOUNDATIONS, *reserve, *stock)

    @cached_property
    def dealt_face_down(self) -> int:
        """How many tableau cards start face down."""
        return "".join(self.rules.tableau).count("d")


_CHECKERED = ("dudu",)

GAMES = {
    game.id: game
    for game in (
        Game(
            "martha",
            "Martha",
            "Twelve piles and no stock. An emptied pile stays empty, so every move counts.",
            Rules(tableau=_CHECKERED * 12, empty_pile="nothing", aces_home=True),
        ),
        Game(
            "munger",
            "Munger",
            "Seven piles, an open reserve, and a single pass through the stock.",
            Rules(tableau=_CHECKERED * 7, empty_pile="king", reserve="u" * 7, stock_passes=1),
        ),
        Game(
            "martha-classic",
            "Martha classic",
            "Martha at her kindest: any single card may fill an empty pile.",
            Rules(tableau=_CHECKERED * 12, empty_pile="single_card", aces_home=True),
        ),
        Game(
            "stewart",
            "Stewart",
            "Martha classic, one card at a time.",
            Rules(
                tableau=_CHECKERED * 12, runs_move=False, empty_pile="single_card", aces_home=True
            ),
        ),
        Game(
            "minerva",
            "Minerva",
            "Munger with a deep, closed reserve and two passes through the stock.",
            Rules(
                tableau=_CHECKERED * 7, empty_pile="king", reserve="d" * 10 + "u", stock_passes=2
            ),
        ),
        Game(
            "athena",
            "Athena",
            "Klondike on a checkered deal, where half of the tableau shows from the start.",
            Rules(tableau=_CHECKERED * 7, empty_pile="king", stock_passes=None),
        ),
        Game(
            "klondike",
            "Klondike",
            "The one that everybody knows, drawing one card at a time.",
            Rules(
                tableau=tuple("d" * depth + "u" for depth in range(7)),
                empty_pile="king",
                stock_passes=None,
            ),
        ),
        Game(
            "bakers-dozen",
            "Baker's Dozen",
            "Thirteen open piles, built down in any suit. Nothing is hidden.",
            Rules(
                tableau=("uuuu",) * 13,
                builds="any_suit",
                runs_move=False,
                empty_pile="nothing",
                kings_sink=True,
            ),
        ),
        Game(
            "beleaguered-castle",
            "Beleaguered Castle",
            "Eight open piles, and no way back from the foundations. A game of pure planning.",
            Rules(
                tableau=("uuuuuu",) * 8,
                builds="any_suit",
                runs_move=False,
                empty_pile="single_card",
                aces_home=True,
                take_back=False,
            ),
        ),
    )
}


def find_game(game_id: str) -> Game:
    game = GAMES.get(game_id.strip().lower())
    if game is None:
        raise NotationError(f"There is no game {quoted(game_id)}. Choose from {', '.join(GAMES)}.")
    return game
