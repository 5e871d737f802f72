"""From a seed to a deck, and from a deck to a table."""

from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import TypeAlias

from samedeal.rules.cards import FACE_DOWN, KING, PACK, Card, card_text, parse_card, rank, suit
from samedeal.rules.errors import NotationError
from samedeal.rules.games import Game
from samedeal.rules.piles import STOCK, Pile
from samedeal.rules.table import Table

Deck: TypeAlias = bytes

_CARD_OF_NUMBER = bytes(number % len(PACK) for number in range(256))


def shuffle(seed: str, packs: int = 1) -> Deck:
    """The seed's deck. It rests on SHA-256 alone, so it is the same on every Python."""
    try:
        prefix = f"{seed}:".encode()
    except UnicodeEncodeError:
        raise NotationError("The seed is not valid Unicode text.") from None
    numbers = range(packs * len(PACK))
    order = sorted(numbers, key=lambda number: sha256(b"%b%d" % (prefix, number)).digest())
    return bytes(order).translate(_CARD_OF_NUMBER)


def parse_deck(cards: str | Iterable[str], packs: int = 1) -> Deck:
    """Read a whole deck: a list of cards, or text with white space or commas between them."""
    texts = cards.replace(",", " ").split() if isinstance(cards, str) else cards
    deck = bytes(map(parse_card, texts))
    if len(deck) != packs * len(PACK):
        raise NotationError(f"A deck has {packs * len(PACK)} cards, and this one has {len(deck)}.")
    if sorted(deck) != sorted([*PACK] * packs):
        counts = Counter(deck)
        ((repeated, _),) = counts.most_common(1)
        missing = min(PACK, key=counts.__getitem__)
        often, few = "once" if packs == 1 else f"{packs} times", counts[missing] or "no"
        raise NotationError(
            f"The deck has {card_text(repeated)} more than {often}, and {few} {card_text(missing)}."
        )
    return deck


def deck_text(deck: Deck) -> tuple[str, ...]:
    return tuple(map(card_text, deck))


def deal(game: Game, deck: Deck) -> Table:
    """Any Aces or the base go home first. Then each spec's piles are dealt in order, row by row."""
    if game.packs > 1 and len(deck) != game.cards:
        raise NotationError(
            f"{game.name} needs {game.cards} cards, not {len(deck)}: give packs={game.packs}."
        )
    undealt = list(deck)
    dealt = {name: game.pile[name].empty_takes for name in game.aces_home}
    if game.has_base:
        dealt[game.foundations[suit(deck[0])]] = deck[:1]
    for (card,) in dealt.values():
        undealt.remove(card)
    cards = iter(undealt)
    for spec in game.spec.piles:
        if spec.deal == "rest":
            dealt[STOCK] = bytes([card | FACE_DOWN for card in cards])[::-1]
        elif spec.deal and isinstance(spec.deal, tuple):
            dealt |= _deal_rows([pile for pile in game.pile.values() if pile.spec is spec], cards)
    return Table.of(game, dealt)


def deal_seed(game: Game, seed: str) -> Table:
    return deal(game, shuffle(seed, game.packs))


def _deal_rows(piles: list[Pile], cards: Iterator[Card]) -> dict[str, bytes]:
    columns: list[list[Card]] = [[] for _ in piles]
    for row in range(max(len(pile.faces) for pile in piles)):
        for pile, column in zip(piles, columns, strict=True):
            if row < len(pile.faces):
                column.append(next(cards))
    return {pile.name: _lay(pile, column) for pile, column in zip(piles, columns, strict=True)}


def _lay(pile: Pile, cards: list[Card]) -> bytes:
    if pile.spec.kings_sink:
        cards.sort(key=lambda card: rank(card) != KING)
    pairs = zip(cards, pile.faces, strict=True)
    return bytes([card | FACE_DOWN if face == "d" else card for card, face in pairs])
