"""From a seed to a deck, and from a deck to a table."""

from collections import Counter
from collections.abc import Iterable
from hashlib import sha256
from typing import TypeAlias

from samedeal.rules.cards import (
    ACE,
    FACE_DOWN,
    KING,
    PACK,
    Card,
    card_text,
    parse_card,
    rank,
    suit,
)
from samedeal.rules.errors import NotationError
from samedeal.rules.games import FOUNDATIONS, RESERVE, STOCK, Game
from samedeal.rules.table import Table

Deck: TypeAlias = bytes


def shuffle(seed: str) -> Deck:
    """The seed's deck. It rests on SHA-256 alone, so it is the same on every Python."""
    try:
        prefix = f"{seed}:".encode()
    except UnicodeEncodeError:
        raise NotationError("The seed is not valid Unicode text.") from None
    return bytes(sorted(PACK, key=lambda card: sha256(b"%b%d" % (prefix, card)).digest()))


def parse_deck(cards: str | Iterable[str]) -> Deck:
    """Read a whole pack: a list of cards, or text with white space or commas between them."""
    texts = cards.replace(",", " ").split() if isinstance(cards, str) else cards
    deck = bytes(map(parse_card, texts))
    if len(deck) != len(PACK):
        raise NotationError(f"A deck has {len(PACK)} cards, and this one has {len(deck)}.")
    if missing := [card for card in PACK if card not in deck]:
        ((repeated, _),) = Counter(deck).most_common(1)
        raise NotationError(
            f"The deck has {card_text(repeated)} more than once, and no {card_text(missing[0])}."
        )
    return deck


def deck_text(deck: Deck) -> tuple[str, ...]:
    return tuple(map(card_text, deck))


def deal(game: Game, deck: Deck) -> Table:
    rules = game.rules
    aces = [card for card in deck if rules.aces_home and rank(card) == ACE]
    undealt = (card for card in deck if card not in aces)

    columns: list[list[Card]] = [[] for _ in rules.tableau]
    for row in range(max(map(len, rules.tableau))):
        for column, faces in zip(columns, rules.tableau, strict=True):
            if row < len(faces):
                column.append(next(undealt))
    if rules.kings_sink:
        for column in columns:
            column.sort(key=lambda card: rank(card) != KING)

    piles = dict(zip(game.tableau, map(_lay, columns, rules.tableau), strict=True))
    piles |= {FOUNDATIONS[suit(ace)]: bytes([ace]) for ace in aces}
    piles[RESERVE] = _lay([next(undealt) for _ in rules.reserve], rules.reserve)
    piles[STOCK] = bytes(card | FACE_DOWN for card in undealt)[::-1]
    return Table.of(game, piles)


def _lay(cards: list[Card], faces: str) -> bytes:
    pairs = zip(cards, faces, strict=True)
    return bytes(card | FACE_DOWN if face == "d" else card for card, face in pairs)
