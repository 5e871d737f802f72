"""A game that is not offered, to show that nothing counts on 52 cards or four foundations."""

from msgspec.structs import replace

from samedeal.rules import GAMES, Game
from samedeal.rules.specs import GameSpec

_tableau, _foundations, *_talon = GAMES["athena"].spec.piles

TWO_PACKS = Game(
    "two-packs",
    "Two packs",
    "Athena with ten piles and two packs.",
    GameSpec((replace(_tableau, count=10), replace(_foundations, count=8), *_talon)),
)
EVERY_GAME = GAMES | {TWO_PACKS.id: TWO_PACKS}
