"""Tables written out by hand, and other things that these tests share."""

from itertools import count

from samedeal.rules import GAMES, Table, play
from samedeal.rules.cards import FACE_DOWN, KING, PACK, parse_card
from samedeal.rules.dealing import deal_seed


def dealt(game_id, seed):
    return deal_seed(GAMES[game_id], seed)


def endgame(game_id, **piles):
    """Piles bottom first, with face-down cards in brackets. All other cards are at home."""
    laid = {name: bytes(map(_card, cards.split())) for name, cards in piles.items()}
    at_home = set(PACK) - {card & ~FACE_DOWN for pile in laid.values() for card in pile}
    for suit, name in enumerate(GAMES[game_id].foundations):
        laid[name] = bytes(card for card in sorted(at_home) if card // KING == suit)
        assert laid[name] == bytes(range(KING * suit, KING * suit + len(laid[name])))
    return Table.of(GAMES[game_id], laid)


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
