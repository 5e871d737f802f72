"""How the games are grouped wherever one is chosen, and what a page remarks on each."""

from typing import NamedTuple

from msgspec import Struct

from samedeal.protocol.settings import usual_time_limit_s
from samedeal.rules.games import Game
from samedeal.rules.numbered import HIGHEST_NUMBER, NUMBERED_GAME
from samedeal.web.offer import Offer

_FEATURED = 2
# Every game is in one group. The two that a site features are taken out of theirs.
GROUPS = {
    "The classics": ("klondike", "klondike-3", "freecell", "canfield"),
    "With a stock": ("munger", "minerva", "double-minerva", "athena"),
    "Without a stock": (
        "martha",
        "martha-classic",
        "stewart",
        "bakers-dozen",
        "beleaguered-castle",
    ),
}
REMARKS = {
    "double-minerva": "Sources disagree on this game. These are solitaire.gg's rules.",
}


class Group(NamedTuple):
    title: str
    games: list[Game]


class MenuEntry(Struct):
    """What a form needs to know of a game. `highest_number` is null without numbered deals."""

    id: str
    name: str
    group: str
    time_limit_s: int
    highest_number: int | None


def featured(offer: Offer) -> list[Game]:
    return list(offer.games.values())[:_FEATURED]


def groups(offer: Offer) -> list[Group]:
    """The games on offer that are not featured."""
    rest = {game.id: game for game in list(offer.games.values())[_FEATURED:]}
    every = (
        Group(title, [rest[each] for each in ids if each in rest]) for title, ids in GROUPS.items()
    )
    return [group for group in every if group.games]


def menu(offer: Offer) -> list[MenuEntry]:
    """The games on offer, in the order in which pages list them. The first have no group."""
    every = (Group("", featured(offer)), *groups(offer))
    return [
        MenuEntry(game.id, game.name, title, usual_time_limit_s(game), highest_number(game))
        for title, games in every
        for game in games
    ]


def highest_number(game: Game) -> int | None:
    return HIGHEST_NUMBER if game.id == NUMBERED_GAME else None
