"""Reads the deal that a request gives in place of a grade."""

from msgspec import UNSET

from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import NewRace
from samedeal.protocol.tournaments import NewRound
from samedeal.race.creation import Deal
from samedeal.rules.dealing import parse_deck
from samedeal.rules.errors import NotationError
from samedeal.rules.games import Game
from samedeal.rules.numbered import numbered_deck


def given_deal(game: Game, wanted: NewRace | NewRound) -> Deal | None:
    seed, number = wanted.seed, wanted.number
    deck = wanted.deck if isinstance(wanted, NewRace) else None
    if seed is not None and deck is not None:
        raise Refusal.of("seed_and_deck")
    if number is not None and (seed, deck) != (None, None):
        raise Refusal.of("number_and_cards")
    if (seed, deck, number) != (None, None, None) and wanted.deal not in (UNSET, "any"):
        raise Refusal.of("deal_given_twice")
    try:
        if number is not None:
            numbered_deck(game, number)
            return number
        return seed if deck is None else parse_deck(deck, game.packs)
    except NotationError as error:
        field = "deck" if number is None else "number"
        raise Refusal.of("invalid_field", field=field, problem=str(error)) from None
