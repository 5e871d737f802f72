"""Tables written out by hand, and other things that these tests share."""

from collections import Counter
from functools import cache
from itertools import count, takewhile

from msgspec.structs import replace

from samedeal.rules import GAMES, Game, Table, play
from samedeal.rules.cards import FACE_DOWN, KING, PACK, RANKS, parse_card
from samedeal.rules.dealing import deal_seed
from samedeal.rules.specs import GameSpec


def dealt(game_id, seed):
    return deal_seed(GAMES[game_id], seed)


def endgame(game_id, base="A", width=None, **piles):
    """Piles bottom first, with face-down cards in brackets. All other cards are at home."""
    game = narrowed(GAMES[game_id], width) if width else GAMES[game_id]
    laid = {name: bytes(map(_card, cards.split())) for name, cards in piles.items()}
    at_home = Counter([*PACK] * game.packs)
    at_home.subtract(card & ~FACE_DOWN for pile in laid.values() for card in pile)
    for name in game.foundations:
        suit = suit_from(game.pile[name].suit, RANKS.index(base))
        laid[name] = bytes(takewhile(at_home.get, suit))
        at_home.subtract(laid[name])
    assert not any(at_home.values())
    return Table.of(game, laid)


def suit_from(suit, first):
    """A suit's cards in the order in which they go home. `first` is 0 for the Ace."""
    return [KING * suit + (first + rank) % KING for rank in range(KING)]


@cache
def narrowed(game, width):
    """The game on fewer columns, and with two cells if it has any."""
    changes = {"tableau": {"count": width, "deal": ("u",)}, "cell": {"count": 2}}
    piles = tuple(replace(spec, **changes.get(spec.role, {})) for spec in game.spec.piles)
    return Game(game.id, game.name, "", GameSpec(piles))


def _card(text):
    return parse_card(text.strip("()")) | (FACE_DOWN if text[0] == "(" else 0)


def after(table, moves):
    """By way of each move's text, so that the rules check what a client would send."""
    for move in moves:
        table = play(table, str(move))
    return table


def never():
    return False


def steps(allowed):
    """A `should_stop` that does not depend on the speed of the machine."""
    asked = count()
    return lambda: next(asked) >= allowed
