"""The table of a deal that somebody names in one of three ways."""

from collections.abc import Iterable

from samedeal.rules.dealing import deal, deal_seed, parse_deck
from samedeal.rules.games import Game
from samedeal.rules.numbered import numbered_deck
from samedeal.rules.table import Table


def deal_given(
    game: Game, seed: str | None, deck: str | Iterable[str] | None, number: int | None
) -> Table | None:
    """None unless just one of the three is given. Raises `NotationError`."""
    match seed, deck, number:
        case str(seed), None, None:
            return deal_seed(game, seed)
        case None, cards, None if cards is not None:
            return deal(game, parse_deck(cards, game.packs))
        case None, None, int(number):
            return deal(game, numbered_deck(game, number))
    return None
